// undici's diagnostics channels, through which tracing libraries watch fetch and add headers to it.
import { Buffer } from '../buffer/buffer.ts';
import { channel } from '../diagnostics/channel.ts';
import { splitLines } from './header-list.ts';
import { toHeaderName, toHeaderValue } from './headers.ts';
import type { WireRequest } from './wire.ts';

export const channels = {
  create: channel('undici:request:create'),
  bodyChunkSent: channel('undici:request:bodyChunkSent'),
  bodySent: channel('undici:request:bodySent'),
  headers: channel('undici:request:headers'),
  bodyChunkReceived: channel('undici:request:bodyChunkReceived'),
  trailers: channel('undici:request:trailers'),
  error: channel('undici:request:error'),
  sendHeaders: channel('undici:client:sendHeaders'),
  beforeConnect: channel('undici:client:beforeConnect'),
  connected: channel('undici:client:connected'),
  connectError: channel('undici:client:connectError'),
};

export const rawFields = (lines: string): Buffer[] => splitLines(lines).map((text) => Buffer.from(text, 'latin1'));

/** A request as subscribers see it. */
export class TracedRequest {
  readonly method: string;
  readonly origin: string;
  readonly protocol: string;
  readonly path: string;
  readonly headers: string[];
  readonly body: unknown;
  readonly contentLength: number | null;
  readonly contentType: string | null;
  readonly upgrade: string | null;
  completed = false;
  aborted = false;

  constructor({ method, url, headers, body, length, upgrade }: WireRequest) {
    const typeAt = headers.findIndex((name, index) => index % 2 === 0 && name.toLowerCase() === 'content-type');
    this.method = method;
    this.origin = url.origin;
    this.protocol = url.protocol;
    this.path = url.pathname + url.search;
    this.headers = headers;
    this.body = body ?? null;
    this.contentLength = length ?? null;
    this.contentType = typeAt < 0 ? null : headers[typeAt + 1];
    this.upgrade = upgrade ?? null;
  }

  addHeader(name: string, value: string): this {
    this.headers.push(toHeaderName(name, 'addHeader'), toHeaderValue(value, 'addHeader'));
    return this;
  }
}
