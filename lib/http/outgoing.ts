import { ERR_INVALID_ARG_TYPE, ERR_METHOD_NOT_IMPLEMENTED } from '../core/errors.ts';
import { adoptShape } from '../core/legacy.ts';
import { validateString } from '../core/validate.ts';
import { captureRejectionSymbol } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import type { Socket } from '../net/socket.ts';
import {
  ERR_STREAM_ALREADY_FINISHED,
  ERR_STREAM_CANNOT_PIPE,
  ERR_STREAM_DESTROYED,
  ERR_STREAM_NULL_VALUES,
  ERR_STREAM_WRITE_AFTER_END,
} from '../stream/errors.ts';
import { getDefaultHighWaterMark } from '../stream/state.ts';
import { initStream, Stream } from '../stream/stream.ts';
import { isUint8Array } from '../util/types.ts';
import type { Agent } from './agent.ts';
import { ERR_HTTP_BODY_NOT_ALLOWED, ERR_HTTP_CONTENT_LENGTH_MISMATCH, ERR_HTTP_HEADERS_SENT } from './errors.ts';
import { checkValue, DATE, type FieldName, fieldName, keyOf, roleOf, TRANSFER_ENCODING } from './field-rules.ts';
import { type GivenHeaders, type HeaderValue, plainLines, storeHead } from './head.ts';
import {
  byteLength,
  type Chunk,
  type HeldWrite,
  kState,
  SendState,
  sendBody,
  sendHead,
  type WriteCallback,
  writeRaw,
} from './sender.ts';

export interface OutgoingOptions {
  highWaterMark?: number;
  rejectNonStandardBodyWrites?: boolean;
}

/** Where the name stands in `state.fields`, or -1. */
function indexOfKey({ fields }: SendState, key: string): number {
  for (let i = 0; fields !== undefined && i < fields.length; i += 2) if ((fields[i] as FieldName).key === key) return i;
  return -1;
}

function findHeader(message: OutgoingMessage, name: unknown): number {
  validateString(name, 'name');
  return indexOfKey(message[kState], keyOf(name));
}

function putHeader(message: OutgoingMessage, name: string, value: HeaderValue, verb: 'set' | 'append'): void {
  if (message._header) throw ERR_HTTP_HEADERS_SENT(verb);
  const state = message[kState];
  const field = fieldName(name);
  checkValue(field, value, state.isLenient);
  const { fields } = state;
  const index = indexOfKey(state, field.key);
  if (fields === undefined) {
    state.fields = [field, value];
  } else if (index < 0) {
    fields.push(field, value);
  } else if (verb === 'set') {
    fields[index] = field;
    fields[index + 1] = value;
  } else {
    fields[index + 1] = [fields[index + 1] as HeaderValue, value].flat();
  }
}

export function headerEntries(message: OutgoingMessage): [FieldName, HeaderValue][] {
  const { fields = [] } = message[kState];
  return Array.from({ length: fields.length / 2 }, (_, i) => [
    fields[2 * i] as FieldName,
    fields[2 * i + 1] as HeaderValue,
  ]);
}

function reportMisuse(message: OutgoingMessage, error: Error, callback: WriteCallback | undefined): void {
  const wasOpen = !message.destroyed;
  nextTick(() => {
    callback?.(error);
    if (wasOpen && !message.destroyed) message.emit('error', error);
  });
}

function validateChunk(chunk: unknown): asserts chunk is Chunk {
  if (typeof chunk === 'string' || isUint8Array(chunk)) return;
  throw chunk === null
    ? ERR_STREAM_NULL_VALUES()
    : ERR_INVALID_ARG_TYPE('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
}

function checkLength(message: OutgoingMessage, state: SendState, added: number, isLast: boolean): void {
  const total = state.writtenLength + added;
  const declared = state.declaredLength;
  const isCounted =
    declared >= 0 && message._hasBody && !message.chunkedEncoding && !(state.present & TRANSFER_ENCODING);
  if (isCounted && (isLast ? total !== declared : total > declared))
    throw ERR_HTTP_CONTENT_LENGTH_MISMATCH(total, declared);
  state.writtenLength = total;
}

/** Makes the head if there is none yet. Returns whether a body may follow. */
function prepareBody(
  message: OutgoingMessage,
  state: SendState,
  chunk: Chunk,
  encoding: string | undefined,
  isLast: boolean,
): boolean {
  if (!message._header) {
    if (isLast) state.declaredLength = chunk.length === 0 ? 0 : byteLength(chunk, encoding);
    message._implicitHeader();
  }
  if (message.strictContentLength) checkLength(message, state, byteLength(chunk, encoding), isLast);
  if (message._hasBody) return true;
  if (state.rejectsStrayBody && !(isLast && chunk === '')) throw ERR_HTTP_BODY_NOT_ALLOWED();
  return false;
}

function onFlushed(message: OutgoingMessage, state: SendState, error: Error | null | undefined): void {
  const { onEnded } = state;
  state.onEnded = undefined;
  state.isFlushed = !error;
  if (onEnded !== undefined) for (const callback of onEnded) error ? callback(error) : callback();
  if (error || state.socket?._hadError) return;
  state.owner?.onSent(message);
  message.emit('finish');
}

function whenFlushed(state: SendState, callback: WriteCallback): void {
  if (state.onEnded === undefined) state.onEnded = [callback];
  else state.onEnded.push(callback);
}

class Shape extends Stream {
  declare writable: boolean;
  declare destroyed: boolean;
  declare finished: boolean;
  declare chunkedEncoding: boolean;
  declare shouldKeepAlive: boolean;
  declare useChunkedEncodingByDefault: boolean;
  declare sendDate: boolean;
  declare strictContentLength: boolean;
  declare statusCode?: number;
  declare agent?: Agent;
  declare _header: string | null;
  declare _headerSent: boolean;
  declare _hasBody: boolean;
  /** The connection ends after this message. */
  declare _last: boolean;
  declare _closed: boolean;
  declare [kState]: SendState;

  declare static construct: (self: never, options?: OutgoingOptions) => void;

  get socket(): Socket | null {
    return this[kState]?.socket;
  }
  set socket(socket: Socket | null) {
    const state = this[kState];
    for (let i = 0; i < state.corks; i++) {
      socket?.cork();
      state.socket?.uncork();
    }
    state.socket = socket;
  }

  get connection(): Socket | null {
    return this.socket;
  }
  set connection(socket: Socket | null) {
    this.socket = socket;
  }

  get headersSent(): boolean {
    return Boolean(this._header);
  }
  get errored(): Error | null {
    return this[kState].errored;
  }
  get closed(): boolean {
    return this._closed;
  }
  get writableEnded(): boolean {
    return this.finished;
  }
  get writableFinished(): boolean {
    return this[kState].isFlushed;
  }
  get writableObjectMode(): boolean {
    return false;
  }
  get writableCorked(): number {
    return this[kState].corks;
  }
  get writableLength(): number {
    return this[kState].heldSize + (this.socket?.writableLength ?? 0);
  }
  get writableHighWaterMark(): number {
    return this.socket?.writableHighWaterMark ?? this[kState].highWaterMark;
  }
  get writableNeedDrain(): boolean {
    return !this.destroyed && !this.finished && this[kState].needsDrain;
  }
  get outputData(): HeldWrite[] {
    return this[kState].held ?? [];
  }
  get outputSize(): number {
    return this[kState].heldSize;
  }
  get _contentLength(): number | null {
    const { declaredLength } = this[kState];
    return declaredLength < 0 ? null : declaredLength;
  }
  set _contentLength(length: number | null) {
    this[kState].declaredLength = length ?? -1;
  }

  setHeader(name: string, value: HeaderValue): this {
    putHeader(this, name, value, 'set');
    return this;
  }

  appendHeader(name: string, value: HeaderValue): this {
    putHeader(this, name, value, 'append');
    return this;
  }

  setHeaders(headers: Map<string, HeaderValue>): this {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('set');
    if (Array.isArray(headers) || typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
      throw ERR_INVALID_ARG_TYPE('headers', ['Headers', 'Map'], headers);
    }
    const cookies: HeaderValue[] = [];
    for (const [name, value] of headers) name === 'set-cookie' ? cookies.push(value) : this.setHeader(name, value);
    if (cookies.length > 0) this.setHeader('set-cookie', cookies.flat());
    return this;
  }

  getHeader(name: string): HeaderValue | undefined {
    const index = findHeader(this, name);
    return index < 0 ? undefined : (this[kState].fields?.[index + 1] as HeaderValue);
  }

  hasHeader(name: string): boolean {
    return findHeader(this, name) >= 0;
  }

  getHeaderNames(): string[] {
    return headerEntries(this).map(([field]) => field.key);
  }

  getRawHeaderNames(): string[] {
    return headerEntries(this).map(([field]) => field.name);
  }

  getHeaders(): Record<string, HeaderValue> {
    const { fields = [] } = this[kState];
    const headers: Record<string, HeaderValue> = Object.create(null);
    for (let i = 0; i < fields.length; i += 2) headers[(fields[i] as FieldName).key] = fields[i + 1] as HeaderValue;
    return headers;
  }

  removeHeader(name: string): void {
    const index = findHeader(this, name);
    if (this._header) throw ERR_HTTP_HEADERS_SENT('remove');
    const state = this[kState];
    const role = roleOf(keyOf(name));
    state.removed |= role;
    if (role === DATE) this.sendDate = false;
    if (index >= 0) state.fields?.splice(index, 2);
  }

  addTrailers(trailers: GivenHeaders): void {
    this[kState].trailers = plainLines(this[kState], trailers, 'Trailer');
  }

  flushHeaders(): void {
    if (!this._header) this._implicitHeader();
    sendHead(this, this[kState]);
  }

  write(chunk: Chunk, encoding?: string | WriteCallback | null, callback?: WriteCallback): boolean {
    const charset = typeof encoding === 'string' ? encoding : undefined;
    const given = typeof encoding === 'function' ? encoding : callback;
    const done = typeof given === 'function' ? given : undefined;
    const state = this[kState];
    validateChunk(chunk);
    let hasRoom = false;
    if (this.finished || this.destroyed) {
      reportMisuse(this, this.finished ? ERR_STREAM_WRITE_AFTER_END() : ERR_STREAM_DESTROYED('write'), done);
    } else if (prepareBody(this, state, chunk, charset, false)) {
      hasRoom = sendBody(this, state, chunk, charset, false, done);
    } else {
      if (done) nextTick(done);
      hasRoom = true;
    }
    if (!hasRoom) state.needsDrain = true;
    return hasRoom;
  }

  end(chunk?: Chunk | WriteCallback | null, encoding?: string | WriteCallback | null, callback?: WriteCallback): this {
    const last = typeof chunk === 'function' ? '' : chunk || '';
    const charset = typeof encoding === 'string' ? encoding : undefined;
    const given = typeof chunk === 'function' ? chunk : typeof encoding === 'function' ? encoding : callback;
    const done = typeof given === 'function' ? given : undefined;
    const state = this[kState];
    if (this.finished) {
      if (last !== '') reportMisuse(this, ERR_STREAM_WRITE_AFTER_END(), done);
      else if (state.isFlushed) done?.(ERR_STREAM_ALREADY_FINISHED('end'));
      else if (done) whenFlushed(state, done);
      return this;
    }
    validateChunk(last);
    const hasBody = prepareBody(this, state, last, charset, true);
    if (done) whenFlushed(state, done);
    sendBody(this, state, hasBody ? last : '', charset, true, (error) => onFlushed(this, state, error));
    const { socket } = state;
    for (let corks = socket?.writableCorked ?? 0; corks > 0; corks--) socket?.uncork();
    state.corks = 0;
    this.finished = true;
    if (state.held === undefined && socket?._httpMessage === this) this._finish();
    return this;
  }

  cork(): void {
    this[kState].corks++;
    this.socket?.cork();
  }

  uncork(): void {
    if (this[kState].corks === 0) return;
    this[kState].corks--;
    this.socket?.uncork();
  }

  setTimeout(delay: number, callback?: () => void): this {
    if (callback) this.on('timeout', callback);
    withSocket(this, (socket) => socket.setTimeout(delay));
    return this;
  }

  destroy(error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[kState].errored = error as Error;
    if (this.socket) this.socket.destroy(error);
    else nextTick(closeMessage, this);
    return this;
  }

  override pipe<T>(destination: T): T {
    this.emit('error', ERR_STREAM_CANNOT_PIPE());
    return destination;
  }

  [captureRejectionSymbol](error: Error): void {
    this.destroy(error);
  }

  _implicitHeader(): void {
    throw ERR_METHOD_NOT_IMPLEMENTED('_implicitHeader()');
  }

  _finish(): void {
    this.emit('prefinish');
  }

  _storeHeader(firstLine: string, headers?: GivenHeaders): void {
    storeHead(this, firstLine, headers ?? undefined);
  }

  _writeRaw(data: Chunk, encoding?: string | WriteCallback, callback?: WriteCallback): boolean {
    if (typeof encoding === 'function') return writeRaw(this, this[kState], data, undefined, encoding);
    return writeRaw(this, this[kState], data, encoding, callback);
  }

  _send(data: Chunk, encoding?: string, callback?: WriteCallback): boolean {
    if (this._header && !this._headerSent) sendHead(this, this[kState]);
    return this._writeRaw(data, encoding, callback);
  }

  _renderHeaders(): Record<string, HeaderValue> {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('render');
    return Object.fromEntries(headerEntries(this).map(([field, value]) => [field.name, value]));
  }
}

function withSocket(message: OutgoingMessage, use: (socket: Socket) => void): void {
  if (message.socket) use(message.socket);
  else message.once('socket', use);
}

export function closeMessage(message: OutgoingMessage): void {
  if (message._closed) return;
  message.destroyed = true;
  message._closed = true;
  message.emit('close');
}

function Outgoing(this: OutgoingMessage, options?: OutgoingOptions): void {
  initStream(this, undefined);
  this.destroyed = false;
  this.finished = false;
  this.chunkedEncoding = false;
  this.shouldKeepAlive = true;
  this.sendDate = false;
  this._header = null;
  this._headerSent = false;
  this._hasBody = true;
  this._last = false;
  this._closed = false;
  const state = new SendState();
  state.highWaterMark = options?.highWaterMark ?? getDefaultHighWaterMark(false);
  state.rejectsStrayBody = options?.rejectNonStandardBodyWrites ?? false;
  this[kState] = state;
}

Object.assign(Shape.prototype, { writable: true, useChunkedEncodingByDefault: true, strictContentLength: false });
Object.defineProperty(Shape, 'name', { value: 'OutgoingMessage' });
export type OutgoingMessage = Shape;
export const OutgoingMessage = adoptShape(Outgoing, Shape);
