import { load } from 'eddy:library';
import { streamState } from 'native:http2';
import { kInspect } from '../core/properties.ts';
import { validateFunction, validateInteger } from '../core/validate.ts';
import { warnDeprecated } from '../process/warnings.ts';
import { Duplex } from '../stream/duplex.ts';
import type { QueuedWrite } from '../stream/writable.ts';
import * as errors from './errors.ts';
import { type Callback, Exchange, type Piece } from './exchange.ts';
import { copyHeaders, type Headers } from './headers.ts';
import { setIdleTimer } from './idle-timer.ts';
import type { Link } from './link.ts';
import { bodyChunkSent, bodySent } from './probes.ts';
import { codes, numbers } from './protocol.ts';
import type { Http2Session } from './session.ts';

export const kExchange: unique symbol = Symbol('exchange');

const DUPLEX_OPTIONS = { allowHalfOpen: true, decodeStrings: false, autoDestroy: false };

function settle(this: Http2Stream): void {
  this[kExchange].settle();
}

/** The end can share a frame with the last piece, if it is known before that is framed. */
function endEarly(stream: Http2Stream): void {
  const exchange = stream[kExchange];
  const isLast = stream.writableEnded && stream.writableLength === stream._writableState.writelen;
  if (isLast && exchange.isWriting && !exchange.sendsFile) exchange.endOutput();
}

function send(stream: Http2Stream, pieces: Piece[], callback: Callback): void {
  const exchange = stream[kExchange];
  if (exchange.id === 0) {
    exchange.afterQueued(true, callback); // In case it never opens.
    exchange.whenOpen(() => send(stream, pieces, callback));
    return;
  }
  if (!exchange.headersSent && !exchange.isClosed) stream.respond?.();
  let isWaiting = false;
  for (const { chunk, encoding } of pieces) isWaiting = exchange.queue(chunk, encoding) || isWaiting;
  exchange.afterQueued(isWaiting, callback);
  endEarly(stream);
}

export interface Http2Stream {
  respond?(): void;
}

export class Http2Stream extends Duplex {
  declare readonly [kExchange]: Exchange;

  constructor(link: Link, options?: object) {
    super(options === undefined ? DUPLEX_OPTIONS : { ...options, ...DUPLEX_OPTIONS, signal: undefined });
    this[kExchange] = new Exchange(link, this);
    this.on('finish', settle).on('end', settle);
  }

  get id(): number | undefined {
    return this[kExchange].id || undefined;
  }

  get pending(): boolean {
    return this[kExchange].id === 0;
  }

  get session(): Http2Session | undefined {
    return this.destroyed ? undefined : this[kExchange].link.session;
  }

  get bufferSize(): number {
    return this.writableLength;
  }

  get endAfterHeaders(): boolean {
    return this[kExchange].endsAfterHeaders;
  }

  get headersSent(): boolean {
    return this[kExchange].headersSent;
  }

  get sentHeaders(): Headers | undefined {
    return this[kExchange].sent?.toObject();
  }

  get sentInfoHeaders(): Headers[] | undefined {
    return this[kExchange].sentInfo;
  }

  get sentTrailers(): Headers | undefined {
    return this[kExchange].sentTrailers;
  }

  get aborted(): boolean {
    return this[kExchange].isAborted;
  }

  get headRequest(): boolean {
    return this[kExchange].isHead;
  }

  get rstCode(): number {
    return this[kExchange].rstCode;
  }

  override get closed(): boolean {
    return this[kExchange].isClosed;
  }

  get state(): Partial<ReturnType<typeof streamState>> {
    const { link, id } = this[kExchange];
    if (this.destroyed) return {};
    return id === 0 ? { state: numbers.NGHTTP2_STREAM_STATE_IDLE } : streamState(link, id);
  }

  override _write(chunk: string | Uint8Array, encoding: string, callback: Callback): void {
    send(this, [{ chunk, encoding }], callback);
    if (bodyChunkSent.hasSubscribers && !this[kExchange].link.isServer) {
      bodyChunkSent.publish({ stream: this, writev: false, data: chunk, encoding });
    }
  }

  override _writev(queued: QueuedWrite[], callback: Callback): void {
    const pieces = queued as Piece[];
    send(this, pieces, callback);
    if (bodyChunkSent.hasSubscribers && !this[kExchange].link.isServer) {
      const hasText = pieces.some(({ chunk }) => typeof chunk === 'string');
      const data = hasText ? pieces : pieces.map(({ chunk }) => chunk);
      bodyChunkSent.publish({ stream: this, writev: true, data, encoding: '' });
    }
  }

  override end(...args: unknown[]): this {
    Reflect.apply(super.end, this, args);
    endEarly(this);
    return this;
  }

  override _final(callback: Callback): void {
    const exchange = this[kExchange];
    if (exchange.id === 0) {
      exchange.whenOpen(() => this._final(callback));
      return;
    }
    if (!exchange.sendsFile) exchange.endOutput();
    if (bodySent.hasSubscribers && !exchange.link.isServer) bodySent.publish({ stream: this });
    callback();
  }

  override _read(): void {
    this[kExchange].readOn();
  }

  override _destroy(error: Error | null, callback: Callback): void {
    callback(this[kExchange].destroy(error ?? null));
  }

  sendTrailers(headers?: Headers): void {
    const exchange = this[kExchange];
    if (this.destroyed || exchange.isClosed) throw errors.INVALID_STREAM();
    if (exchange.sentTrailers !== undefined) throw errors.TRAILERS_ALREADY_SENT();
    if (exchange.trailers !== 'wanted') throw errors.TRAILERS_NOT_READY();
    exchange.sendTrailers(copyHeaders(headers));
  }

  close(code = codes.NGHTTP2_NO_ERROR, callback?: () => void): void {
    validateInteger(code, 'code', 0, 2 ** 32 - 1);
    if (callback !== undefined) validateFunction(callback, 'callback');
    if (this.closed) return;
    if (callback !== undefined) this.once('close', callback);
    this[kExchange].close(code);
  }

  priority(): void {
    warnDeprecated(
      'http2Stream.priority is longer supported after priority signalling was deprecated in RFC 9113',
      'DEP0194',
    );
    if (this.destroyed) throw errors.INVALID_STREAM();
  }

  setTimeout(msecs: number, callback?: () => void): this {
    if (!this.destroyed) setIdleTimer(this[kExchange], this, msecs, callback);
    return this;
  }

  [kInspect](depth: number | null, options: object): string | this {
    if (depth !== null && depth < 0) return this;
    const { id = '<pending>', closed, destroyed, state, _readableState, _writableState } = this;
    const fields = { id, closed, destroyed, state, readableState: _readableState, writableState: _writableState };
    return `Http2Stream ${load('util/inspect').inspect(fields, options)}`;
  }
}
