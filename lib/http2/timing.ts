// The performance entries of sessions and streams. Only those that start while someone observes 'http2' are timed.
import { load } from 'eddy:library';
import { traffic } from 'native:http2';
import { now } from 'native:timing';
import type { Exchange } from './exchange.ts';
import type { Link } from './link.ts';

export const recording = { isOn: false };

function publish(name: string, start: number, detail: object): void {
  const entry = new (load('perf/entry').PerformanceNodeEntry)(name, 'http2', start, now() - start, detail);
  load('perf/timeline').publishEntry(entry);
}

export class SessionTiming {
  readonly start = now();
  pingRTT = 0;
  streamCount = 0;
  streamTime = 0;
  maxConcurrentStreams = 0;

  end(link: Link): void {
    const { framesReceived, framesSent } = traffic(link);
    const { bytesRead = 0, bytesWritten = 0 } = link.transport.socket ?? {};
    const { maxConcurrentStreams, pingRTT, streamCount } = this;
    const streamAverageDuration = this.streamTime / streamCount || 0;
    const type = link.isServer ? 'server' : 'client';
    const detail = {
      bytesRead,
      bytesWritten,
      framesReceived,
      framesSent,
      maxConcurrentStreams,
      pingRTT,
      streamAverageDuration,
      streamCount,
      type,
    };
    publish('Http2Session', this.start, detail);
  }
}

export class StreamTiming {
  readonly #start = now();
  readonly #firsts = { timeToFirstByte: 0, timeToFirstByteSent: 0, timeToFirstHeader: 0 };

  constructor({ timing, exchanges }: Link) {
    if (timing === undefined) return;
    timing.streamCount++;
    timing.maxConcurrentStreams = Math.max(timing.maxConcurrentStreams, exchanges.size);
  }

  mark(first: 'timeToFirstByte' | 'timeToFirstByteSent' | 'timeToFirstHeader'): void {
    this.#firsts[first] ||= now() - this.#start;
  }

  end({ bytesRead, bytesWritten, id, link }: Exchange): void {
    if (link.timing !== undefined) link.timing.streamTime += now() - this.#start;
    publish('Http2Stream', this.#start, { bytesRead, bytesWritten, id, ...this.#firsts });
  }
}
