import { load } from 'eddy:library';
import { adoptShape } from '../core/legacy.ts';
import type { AbortController, AbortSignal } from '../events/abort.ts';
import { nextTick } from '../loop/ticks.ts';
import type { Socket } from '../net/socket.ts';
import { finished } from '../stream/finished.ts';
import { initReadable, Readable } from '../stream/readable.ts';
import { END_EMITTED, ENDED, FLOWING, HELD, READ_AHEAD_SCHEDULED } from '../stream/readable-state.ts';
import { CLOSE_EMITTED, CLOSED, DESTROYED } from '../stream/state.ts';
import { initStream } from '../stream/stream.ts';
import type { ClientRequest } from './client.ts';
import { addLine, type Headers, toDistinct, toHeaders, toNamesAndValues } from './received-fields.ts';

export const kFields: unique symbol = Symbol('fields');
export const kTrailerFields: unique symbol = Symbol('trailerFields');
const kHeaders = Symbol('headers');
const kSeldom = Symbol('seldom');

/** What most messages are never asked for. */
interface Seldom {
  trailers?: Headers;
  headersDistinct?: Record<string, string[]>;
  trailersDistinct?: Record<string, string[]>;
  controller?: AbortController;
  isAbandoned?: boolean;
}

function seldom(message: IncomingMessage): Seldom {
  message[kSeldom] ??= {};
  return message[kSeldom];
}

class Shape extends Readable {
  declare socket: Socket;
  declare httpVersionMajor: number | null;
  declare httpVersionMinor: number | null;
  declare httpVersion: string | null;
  declare complete: boolean;
  declare joinDuplicateHeaders: boolean;
  declare aborted: boolean;
  declare upgrade: boolean;
  declare url: string;
  declare method: string | null;
  declare statusCode: number | null;
  declare statusMessage: string | null;
  declare client: Socket;
  declare req?: ClientRequest;
  declare _consuming: boolean;
  declare _dumped: boolean;
  declare [kFields]: string | string[];
  declare [kTrailerFields]: string | string[];
  declare [kHeaders]: Headers | null;
  declare [kSeldom]: Seldom | undefined;

  declare static construct: (self: never, socket?: Socket) => void;

  get connection(): Socket {
    return this.socket;
  }
  set connection(socket: Socket) {
    this.socket = socket;
  }

  get headers(): Headers {
    this[kHeaders] ||= toHeaders(this[kFields] ?? '', this.joinDuplicateHeaders);
    return this[kHeaders];
  }
  set headers(headers: Headers) {
    this[kHeaders] = headers;
  }

  get rawHeaders(): string[] {
    this[kFields] = toNamesAndValues(this[kFields] ?? '');
    return this[kFields];
  }
  set rawHeaders(flat: string[]) {
    this[kFields] = flat;
  }

  get rawTrailers(): string[] {
    this[kTrailerFields] = toNamesAndValues(this[kTrailerFields] ?? '');
    return this[kTrailerFields];
  }
  set rawTrailers(flat: string[]) {
    this[kTrailerFields] = flat;
  }

  get trailers(): Headers {
    const kept = seldom(this);
    kept.trailers ??= toHeaders(this.rawTrailers, this.joinDuplicateHeaders);
    return kept.trailers;
  }
  set trailers(trailers: Headers) {
    seldom(this).trailers = trailers;
  }

  get headersDistinct(): Record<string, string[]> {
    const kept = seldom(this);
    kept.headersDistinct ??= toDistinct(this.rawHeaders);
    return kept.headersDistinct;
  }
  set headersDistinct(lists: Record<string, string[]>) {
    seldom(this).headersDistinct = lists;
  }

  get trailersDistinct(): Record<string, string[]> {
    const kept = seldom(this);
    kept.trailersDistinct ??= toDistinct(this.rawTrailers);
    return kept.trailersDistinct;
  }
  set trailersDistinct(lists: Record<string, string[]>) {
    seldom(this).trailersDistinct = lists;
  }

  get signal(): AbortSignal {
    const kept = seldom(this);
    kept.controller ??= new (load('events/abort').AbortController)();
    if (kept.isAbandoned) kept.controller.abort();
    return kept.controller.signal;
  }
  // Frameworks gave requests a `signal` of their own before Node did.
  set signal(value: AbortSignal) {
    Object.defineProperty(this, 'signal', { value, writable: true, enumerable: true, configurable: true });
  }

  setTimeout(delay: number, callback?: () => void): this {
    if (callback) this.on('timeout', callback);
    this.socket.setTimeout(delay);
    return this;
  }

  override _read(): void {
    if (!this._consuming) {
      this._consuming = true;
      this._readableState.flags &= ~READ_AHEAD_SCHEDULED;
    }
    const { socket } = this;
    if (socket?.readable) socket.parser ? socket.parser.wantMore() : socket.resume();
  }

  override _destroy(error: Error | null, callback: (error?: Error | null) => void): void {
    const done = (cause?: Error | null): void => callback(this.listenerCount('error') > 0 ? cause : null);
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      abandon(this);
      this.emit('aborted');
    }
    const { socket } = this;
    if (!this.aborted || !socket || socket.destroyed) {
      nextTick(done, error);
      return;
    }
    socket.destroy(error);
    const stopWatching = finished(socket, (cause?: (Error & { code?: string }) | null) => {
      stopWatching();
      nextTick(done, cause && cause.code !== 'ERR_STREAM_PREMATURE_CLOSE' ? cause : error);
    });
  }

  _addHeaderLine(name: string, value: string, headers: Headers): void {
    addLine(headers, name, value, this.joinDuplicateHeaders);
  }

  _addHeaderLines(flat: string[] | undefined): void {
    if (this.complete) setTrailers(this, flat ?? '');
    else if (flat?.length) Object.assign(this, { [kFields]: flat, [kHeaders]: null });
  }

  /** Throws the rest of the body away. */
  _dump(): void {
    if (this._dumped) return;
    this._dumped = true;
    this.removeAllListeners('data');
    this.resume();
  }
}

function Incoming(this: IncomingMessage, socket?: Socket): void {
  initStream(this, undefined);
  initReadable(this, undefined);
  const state = this._readableState;
  state.highWaterMark = socket?.readableHighWaterMark ?? state.highWaterMark;
  state.flags |= READ_AHEAD_SCHEDULED; // Nothing is read ahead until the program asks for the body.
  this.socket = socket as Socket;
  this.httpVersionMajor = null;
  this.httpVersionMinor = null;
  this.httpVersion = null;
  this.complete = false;
  this.url = '';
  this.method = null;
  this.client = socket as Socket;
  this._consuming = false;
  this._dumped = false;
  this[kFields] = '';
  this[kHeaders] = null;
}

// Express changes the prototype of each message, which costs V8 time for every field that the message owns.
Object.assign(Shape.prototype, {
  joinDuplicateHeaders: false,
  aborted: false,
  upgrade: false,
  statusCode: null,
  statusMessage: null,
});
Object.defineProperty(Shape, 'name', { value: 'IncomingMessage' });
export type IncomingMessage = Shape;
export const IncomingMessage = adoptShape(Incoming, Shape);

function setTrailers(message: IncomingMessage, fields: string | string[]): void {
  message[kTrailerFields] = fields;
  const kept = message[kSeldom];
  if (kept !== undefined) kept.trailers = kept.trailersDistinct = undefined;
}

/** The connection went before the exchange was over. */
export function abandon(message: IncomingMessage): void {
  const kept = seldom(message);
  kept.isAbandoned = true;
  kept.controller?.abort();
}

/** No listener, and no read: so no one could see the events of its ending. */
const isUnwatched = (message: IncomingMessage): boolean =>
  message._eventsCount === 0 && !message._consuming && !(message._readableState.flags & (FLOWING | HELD));

export function completeMessage(message: IncomingMessage, trailers: string): void {
  message.complete = true;
  if (trailers !== '') setTrailers(message, trailers);
  if (isUnwatched(message) && !message._readableState.decoder) message._readableState.flags |= ENDED;
  else message.push(null);
}

export const canCloseUnseen = (message: IncomingMessage): boolean =>
  message.complete && isUnwatched(message) && message._readableState.length === 0;

/** Leaves the message as if it had been read to its end, without the ticks and events of that. */
export function closeUnseen(message: IncomingMessage): void {
  message._dumped = true;
  message._readableState.flags |= ENDED | END_EMITTED | DESTROYED | CLOSED | CLOSE_EMITTED;
}
