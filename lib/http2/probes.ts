// The diagnostics channels that follow each stream.
import { channel } from '../diagnostics/channel.ts';

function probesOf(side: string) {
  const named = (event: string) => channel(`http2.${side}.stream.${event}`);
  return {
    created: named('created'),
    start: named('start'),
    error: named('error'),
    finish: named('finish'),
    close: named('close'),
  };
}

export const serverProbes = probesOf('server');
export const clientProbes = probesOf('client');
export const bodyChunkSent = channel('http2.client.stream.bodyChunkSent');
export const bodySent = channel('http2.client.stream.bodySent');
