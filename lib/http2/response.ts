// The compatibility API's response, shaped like HTTP/1's ServerResponse.
import { validateFunction, validateObject } from '../core/validate.ts';
import { linkHeader } from '../http/link-header.ts';
import { nextTick } from '../loop/ticks.ts';
import { ERR_STREAM_WRITE_AFTER_END } from '../stream/errors.ts';
import { Stream } from '../stream/stream.ts';
import * as errors from './errors.ts';
import type { Callback } from './exchange.ts';
import { copyHeaders, emptyHeaders, type Headers } from './headers.ts';
import { type Http2ServerRequest, requestOf, socketOf } from './request.ts';
import { appendField, keyOf, setField, setFields, warnUnsupported } from './response-fields.ts';
import { forbidsBody, type ServerHttp2Stream } from './server-stream.ts';
import { kExchange } from './stream.ts';
import type { Transport } from './transport.ts';

const kState = Symbol('state');
const kResponse = Symbol('response');

type Sink = ServerHttp2Stream & { [kResponse]: Http2ServerResponse };
type Chunk = string | Uint8Array;

interface State {
  stream: ServerHttp2Stream;
  headers: Headers;
  trailers: Headers | undefined;
  status: number;
  sendsDate: boolean;
  isEnding: boolean;
  isClosed: boolean;
  isDestroyed: boolean;
}

const warnOfStatusMessage = (): void => warnUnsupported('Status message is not supported by HTTP/2 (RFC7540 8.1.2.4)');

function onDrain(this: Sink): void {
  this[kResponse].emit('drain');
}

function onTimeout(this: Sink): void {
  this[kResponse].emit('timeout');
}

function onWantTrailers(this: Sink): void {
  this.sendTrailers(this[kResponse][kState].trailers);
}

function onClose(this: Sink): void {
  // The stream of a HEAD request closes with its headers, but the response lasts until the program ends it.
  if (!this.headRequest || !this.headersSent || this[kResponse][kState].isEnding) finish(this[kResponse]);
}

function finish(response: Http2ServerResponse): void {
  if (response[kState].isClosed) return;
  response[kState].isClosed = true;
  response.emit('finish');
  response.emit('close');
}

function sendHead(state: State): void {
  const { stream, headers, sendsDate } = state;

  headers[':status'] = state.status;
  stream.respond(headers, { waitForTrailers: true, sendDate: sendsDate });
}

function unsentHeaders(response: Http2ServerResponse): Headers {
  if (response[kState].stream.headersSent) throw errors.HEADERS_SENT();
  return response[kState].headers;
}

export class Http2ServerResponse extends Stream {
  declare readonly [kState]: State;
  declare writable: boolean;
  declare req: Http2ServerRequest | undefined;

  constructor(stream: ServerHttp2Stream, options?: object) {
    super(options);
    this[kState] = {
      stream,
      headers: emptyHeaders(),
      trailers: undefined,
      status: 200,
      sendsDate: true,
      isEnding: false,
      isClosed: false,
      isDestroyed: false,
    };
    this.writable = true;
    this.req = requestOf(stream);
    (stream as Sink)[kResponse] = this;
    stream.on('drain', onDrain).on('close', onClose).on('wantTrailers', onWantTrailers).on('timeout', onTimeout);
  }

  get stream(): ServerHttp2Stream {
    return this[kState].stream;
  }

  get socket(): Transport | undefined {
    return this[kState].isClosed ? undefined : socketOf(this[kState].stream);
  }

  get connection(): Transport | undefined {
    return this.socket;
  }

  get headersSent(): boolean {
    return this[kState].stream.headersSent;
  }

  get _header(): boolean {
    return this.headersSent;
  }

  get finished(): boolean {
    return this[kState].isEnding;
  }

  get writableEnded(): boolean {
    return this[kState].isEnding;
  }

  get sendDate(): boolean {
    return this[kState].sendsDate;
  }

  set sendDate(value: boolean) {
    this[kState].sendsDate = Boolean(value);
  }

  get statusCode(): number {
    return this[kState].status;
  }

  set statusCode(code: number) {
    const status = code | 0;
    if (status >= 100 && status < 200) throw errors.INFO_STATUS_NOT_ALLOWED();
    if (status < 100 || status > 599) throw errors.STATUS_INVALID(status);
    this[kState].status = status;
  }

  get statusMessage(): string {
    warnOfStatusMessage();
    return '';
  }

  set statusMessage(_message: string) {
    warnOfStatusMessage();
  }

  getHeader(name: string): unknown {
    return this[kState].headers[keyOf(name)];
  }

  getHeaderNames(): string[] {
    return Object.keys(this[kState].headers);
  }

  getHeaders(): Headers {
    return copyHeaders(this[kState].headers);
  }

  hasHeader(name: string): boolean {
    return keyOf(name) in this[kState].headers;
  }

  setHeader(name: string, value: unknown): this {
    setField(unsentHeaders(this), name, value);
    return this;
  }

  appendHeader(name: string, value: unknown): this {
    appendField(unsentHeaders(this), name, value);
    return this;
  }

  removeHeader(name: string): void {
    const key = keyOf(name);
    delete unsentHeaders(this)[key];
    if (key === 'date') this[kState].sendsDate = false;
  }

  setTrailer(name: string, value: unknown): void {
    this[kState].trailers ??= emptyHeaders();
    setField(this[kState].trailers, name, value);
  }

  addTrailers(trailers: Headers): void {
    for (const name of Object.keys(trailers)) this.setTrailer(name, trailers[name]);
  }

  flushHeaders(): void {
    if (!this[kState].isClosed && !this.headersSent) this.writeHead(this[kState].status);
  }

  writeHead(statusCode: number, message?: string | Headers | unknown[], headers?: Headers | unknown[]): this {
    const state = this[kState];
    if (state.isClosed || state.stream.closed) return this;
    const fields = unsentHeaders(this);
    if (typeof message === 'string') warnOfStatusMessage();
    const given = headers ?? message;
    if (typeof given === 'object' && given !== null) setFields(fields, given);
    state.status = statusCode;
    sendHead(state);
    return this;
  }

  write(chunk: Chunk, encoding?: string | Callback, callback?: Callback): boolean {
    if (typeof encoding === 'function') [encoding, callback] = [undefined, encoding];
    const { stream, status, isEnding, isClosed, isDestroyed } = this[kState];
    if (isEnding || isClosed) {
      const error = isEnding ? ERR_STREAM_WRITE_AFTER_END() : errors.INVALID_STREAM();
      if (typeof callback === 'function') nextTick(callback, error);
      this.destroy(error);
      return false;
    }
    if (isDestroyed) return false;
    if (!stream.headersSent) this.writeHead(status);
    return stream.write(chunk, encoding, callback);
  }

  end(chunk?: Chunk | Callback | null, encoding?: string | Callback, callback?: Callback): this {
    if (typeof chunk === 'function') [chunk, callback] = [undefined, chunk];
    if (typeof encoding === 'function') [encoding, callback] = [undefined, encoding];
    const state = this[kState];
    const { stream } = state;
    if (state.isEnding || state.isClosed) {
      if (typeof callback === 'function') nextTick(callback);
      return this;
    }
    state.isEnding = true;
    if (!stream.headersSent) this.writeHead(state.status);
    // With no trailers to come, the last of the body can end the stream.
    if (state.trailers === undefined && stream.listenerCount('wantTrailers') === 1) stream[kExchange].trailers = 'none';
    if (typeof callback === 'function') this.once('finish', callback);
    if (stream.destroyed) finish(this);
    else if (!stream.writableEnded && !forbidsBody(state.status)) stream.end(chunk ?? undefined, encoding);
    return this;
  }

  destroy(error?: Error): void {
    if (this[kState].isDestroyed) return;
    this[kState].isDestroyed = true;
    this[kState].stream.destroy(error);
  }

  cork(): void {
    this[kState].stream.cork();
  }

  uncork(): void {
    this[kState].stream.uncork();
  }

  setTimeout(msecs: number, callback?: () => void): this {
    if (!this[kState].isClosed) this[kState].stream.setTimeout(msecs, callback);
    return this;
  }

  createPushResponse(headers: Headers, callback: (error: Error | null, response?: Http2ServerResponse) => void): void {
    validateFunction(callback, 'callback');
    const { stream, isClosed } = this[kState];
    if (isClosed) nextTick(callback, errors.INVALID_STREAM());
    else stream.pushStream(headers, (error, pushed) => callback(error, pushed && new Http2ServerResponse(pushed)));
  }

  writeInformation(statusCode: number, headers?: Headers): boolean {
    const { stream } = this[kState];
    if (!(statusCode >= 100 && statusCode < 200) || statusCode === 101) throw errors.STATUS_INVALID(statusCode);
    if (stream.headersSent || stream.closed) return false;
    stream.additionalHeaders({ ...headers, ':status': statusCode });
    return true;
  }

  writeContinue(): boolean {
    return this.writeInformation(100);
  }

  writeEarlyHints(hints: Headers): boolean {
    validateObject(hints, 'hints');
    const link = linkHeader(hints.link);
    return link !== '' && this.writeInformation(103, { ...hints, link });
  }
}

for (const name of ['Corked', 'HighWaterMark', 'ObjectMode', 'Finished', 'Length', 'NeedDrain'] as const) {
  Object.defineProperty(Http2ServerResponse.prototype, `writable${name}`, {
    configurable: true,
    get(this: Http2ServerResponse) {
      return this[kState].stream[`writable${name}`];
    },
  });
}
