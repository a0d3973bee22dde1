// The compatibility API's request: a Readable over a stream, shaped like HTTP/1's IncomingMessage.
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateString } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { Readable } from '../stream/readable.ts';
import type { Headers } from './headers.ts';
import type { ServerHttp2Stream } from './server-stream.ts';
import { streamSocket } from './socket-views.ts';
import { kExchange } from './stream.ts';
import type { Transport } from './transport.ts';

const kState = Symbol('state');
const kRequest = Symbol('request');
const kSocket = Symbol('socket');

type Source = ServerHttp2Stream & { [kRequest]: Http2ServerRequest; [kSocket]?: Transport };

interface State {
  stream: ServerHttp2Stream;
  headers: Headers;
  rawHeaders: string[];
  trailers: Headers | undefined;
  rawTrailers: string[] | undefined;
  isReading: boolean;
  isAborted: boolean;
  isClosed: boolean;
}

const READABLE_OPTIONS = { autoDestroy: false };

export const requestOf = (stream: ServerHttp2Stream): Http2ServerRequest | undefined => (stream as Source)[kRequest];

export function socketOf(stream: ServerHttp2Stream & { [kSocket]?: Transport }): Transport {
  stream[kSocket] ??= streamSocket(stream, stream[kExchange].link);
  return stream[kSocket];
}

function onData(this: Source, chunk: Uint8Array): void {
  if (!this[kRequest].push(chunk)) this.pause();
}

function onTrailers(this: Source, trailers: Headers, _flags: number, rawTrailers: string[]): void {
  Object.assign(this[kRequest].trailers, trailers);
  this[kRequest].rawTrailers.push(...rawTrailers);
}

function onEnd(this: Source): void {
  this[kRequest].push(null);
}

function onAborted(this: Source): void {
  this[kRequest][kState].isAborted = true;
  this[kRequest].emit('aborted');
}

function onClose(this: Source): void {
  const request = this[kRequest];
  const state = request[kState];
  state.isClosed = true;
  request.push(null);
  if (!state.isReading) request.resume();
  request.emit('close');
}

function onTimeout(this: Source): void {
  this[kRequest].emit('timeout');
}

/** As with HTTP/1, a program hears of a broken exchange through 'aborted' and 'close'. */
function ignoreError(): void {}

export class Http2ServerRequest extends Readable {
  declare readonly [kState]: State;

  constructor(stream: ServerHttp2Stream, headers: Headers, options: object | undefined, rawHeaders: string[]) {
    super(options === undefined ? READABLE_OPTIONS : { ...READABLE_OPTIONS, ...options });
    this[kState] = {
      stream,
      headers,
      rawHeaders,
      trailers: undefined,
      rawTrailers: undefined,
      isReading: false,
      isAborted: false,
      isClosed: false,
    };
    (stream as Source)[kRequest] = this;
    if (!stream.endAfterHeaders) stream.on('trailers', onTrailers);
    stream
      .on('end', onEnd)
      .on('error', ignoreError)
      .on('aborted', onAborted)
      .on('close', onClose)
      .on('timeout', onTimeout);
  }

  override _read(): void {
    const state = this[kState];
    if (state.isReading) nextTick(() => state.stream.resume());
    else state.stream.on('data', onData);
    state.isReading = true;
  }

  get aborted(): boolean {
    return this[kState].isAborted;
  }

  get complete(): boolean {
    const { isAborted, isClosed, stream } = this[kState];
    return isAborted || isClosed || this.readableEnded || stream.destroyed;
  }

  get stream(): ServerHttp2Stream {
    return this[kState].stream;
  }

  get headers(): Headers {
    return this[kState].headers;
  }

  get rawHeaders(): string[] {
    return this[kState].rawHeaders;
  }

  get trailers(): Headers {
    this[kState].trailers ??= {};
    return this[kState].trailers;
  }

  get rawTrailers(): string[] {
    this[kState].rawTrailers ??= [];
    return this[kState].rawTrailers;
  }

  get httpVersionMajor(): number {
    return 2;
  }

  get httpVersionMinor(): number {
    return 0;
  }

  get httpVersion(): string {
    return '2.0';
  }

  get socket(): Transport {
    return socketOf(this[kState].stream);
  }

  get connection(): Transport {
    return this.socket;
  }

  get method(): string {
    return this[kState].headers[':method'] as string;
  }

  set method(method: string) {
    validateString(method, 'method');
    if (method.trim() === '') throw ERR_INVALID_ARG_VALUE('method', method);
    this[kState].headers[':method'] = method;
  }

  get authority(): string | undefined {
    const { headers } = this[kState];
    return (headers[':authority'] ?? headers.host) as string | undefined;
  }

  get scheme(): string | undefined {
    return this[kState].headers[':scheme'] as string | undefined;
  }

  get url(): string {
    return this[kState].headers[':path'] as string;
  }

  set url(url: string) {
    this[kState].headers[':path'] = url;
  }

  setTimeout(msecs: number, callback?: () => void): this {
    if (!this[kState].isClosed) this[kState].stream.setTimeout(msecs, callback);
    return this;
  }
}
