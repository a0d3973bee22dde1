import { load } from 'eddy:library';
import { StringDecoder } from '../buffer/string-decoder.ts';
import { ERR_METHOD_NOT_IMPLEMENTED } from '../core/errors.ts';
import { adoptShape } from '../core/legacy.ts';
import { validateObject } from '../core/validate.ts';
import { captureRejectionSymbol, EventEmitter, type EventName, type Listener } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { beginLife, destroyStream, dispose, revive } from './lifecycle.ts';
import { pipe, unpipe } from './pipe.ts';
import {
  DATA_EMITTED,
  END_EMITTED,
  ENDED,
  FLOWING,
  HELD,
  NEED_READABLE,
  PAUSE_ASKED,
  READABLE_LISTENING,
  READABLE_SCHEDULED,
  READING,
  RESUME_ASKED,
  RESUME_SCHEDULED,
  ReadableState,
  store,
} from './readable-state.ts';
import { push, read, scheduleReadAhead, scheduleReadable, startFlowing, unshift } from './reading.ts';
import {
  applyOptions,
  BROKEN,
  CLOSED,
  DESTROYED,
  DISABLED,
  ERROR_EMITTED,
  OBJECT_MODE,
  type SideOptions,
  type StreamOptions,
  setFlag,
} from './state.ts';
import { type Callback, type Destination, initStream, Stream } from './stream.ts';

export interface ReadableOptions<S = Readable> extends StreamOptions<S> {
  encoding?: string | null;
  read?(this: S, size: number): void;
}

/** Gives `stream` its readable side. */
export function initReadable(stream: Readable, options: ReadableOptions<never> | undefined, side?: SideOptions): void {
  const state = new ReadableState();
  stream._readableState = state;
  if (!options) return;
  applyOptions(state, options, side);
  if (options.encoding) decodeAs(state, options.encoding);
  if (typeof options.read === 'function') stream._read = options.read;
}

export function onReadableConstructed(stream: Readable): void {
  if (stream._readableState.flags & NEED_READABLE) scheduleReadAhead(stream, stream._readableState);
}

function decodeAs(state: ReadableState, encoding: string | null | undefined): void {
  const decoder = new StringDecoder(encoding);
  state.decoder = decoder;
  state.encoding = decoder.encoding;
  if (state.length === 0) return;
  const text = state.buffer.map((chunk) => decoder.write(chunk as Uint8Array)).join('');
  state.chunks.clear();
  state.length = 0;
  if (text !== '') store(state, text, state.flags & OBJECT_MODE ? 1 : text.length, false);
}

const prime = (stream: Readable): unknown => stream.read(0);

function onReadableListener(stream: Readable, state: ReadableState): void {
  if (state.flags & (END_EMITTED | READABLE_LISTENING)) return;
  state.flags = (state.flags & ~(FLOWING | READABLE_SCHEDULED)) | HELD | READABLE_LISTENING | NEED_READABLE;
  if (state.length > 0) scheduleReadable(stream, state);
  else if ((state.flags & READING) === 0) nextTick(prime, stream);
}

/** Runs a tick after a 'readable' listener goes, so that `once('readable')` can be renewed without data flowing. */
function reconsiderMode(stream: Readable): void {
  const state = stream._readableState;
  setFlag(state, READABLE_LISTENING, stream.listenerCount('readable') > 0);
  if (state.flags & RESUME_SCHEDULED && state.flags & RESUME_ASKED) state.flowing = true;
  else if (stream.listenerCount('data') > 0) stream.resume();
  else if ((state.flags & READABLE_LISTENING) === 0) state.flowing = null;
}

/** Zero on a prototype, or on an object that never ran the constructor. */
const flagsOf = (stream: Readable): number => stream._readableState?.flags ?? 0;

class Shape extends Stream {
  declare _readableState: ReadableState;
  _construct?(callback: Callback): void;

  declare static construct: (self: never, options?: ReadableOptions) => void;
  static ReadableState = ReadableState;

  static from(source: unknown, options?: ReadableOptions): Readable {
    return load('stream/from').streamFrom<Readable>(Readable, source, options);
  }

  static fromWeb(stream: unknown, options?: object): Readable {
    return load('webstreams/to-node').readableFromWeb(stream, options);
  }

  static toWeb(stream: Readable, options?: object): object {
    return load('webstreams/from-node').readableToWeb(stream, options);
  }

  static wrap(source: EventEmitter, options?: ReadableOptions): Readable {
    return load('stream/wrap').wrapInNew(source, options);
  }

  _read(_size: number): void {
    throw ERR_METHOD_NOT_IMPLEMENTED('_read()');
  }

  _destroy(error: Error | null, callback: Callback): void {
    callback(error);
  }

  destroy(error?: Error | null, callback?: Callback): this {
    destroyStream(this, error, callback);
    return this;
  }

  _undestroy(): void {
    const state = this._readableState;
    revive(state);
    state.flags &= ~READING;
    setFlag(state, ENDED | END_EMITTED, state.flags & DISABLED);
  }

  push(chunk: unknown, encoding?: string): boolean {
    return push(this, this._readableState, chunk, encoding);
  }

  unshift(chunk: unknown, encoding?: string): boolean {
    return unshift(this, this._readableState, chunk, encoding);
  }

  read(size?: number): unknown {
    return read(this, this._readableState, size);
  }

  setEncoding(encoding?: string | null): this {
    decodeAs(this._readableState, encoding);
    return this;
  }

  isPaused(): boolean {
    return (this._readableState.flags & (PAUSE_ASKED | HELD)) !== 0;
  }

  pause(): this {
    const state = this._readableState;
    if (state.flags & DESTROYED) return this;
    if ((state.flags & HELD) === 0) {
      state.flags = (state.flags & ~FLOWING) | HELD;
      this.emit('pause');
    }
    state.flags = (state.flags & ~RESUME_ASKED) | PAUSE_ASKED;
    return this;
  }

  resume(): this {
    const state = this._readableState;
    let flags = state.flags;
    if (flags & DESTROYED) return this;
    if ((flags & FLOWING) === 0) {
      // A 'readable' listener keeps control of the flow.
      flags = flags & READABLE_LISTENING ? flags | HELD : (flags & ~HELD) | FLOWING;
      if ((flags & RESUME_SCHEDULED) === 0) nextTick(startFlowing, this);
      flags |= RESUME_SCHEDULED;
    }
    state.flags = (flags & ~PAUSE_ASKED) | RESUME_ASKED;
    return this;
  }

  override pipe<D extends Destination>(destination: D, options?: { end?: boolean }): D {
    pipe(this, destination, options?.end !== false);
    return destination;
  }

  unpipe(destination?: Destination): this {
    unpipe(this, destination);
    return this;
  }

  override on(name: EventName, listener: Listener): this {
    EventEmitter.prototype.on.call(this, name, listener);
    if (name === 'data') {
      const state = this._readableState;
      if (this._events.readable !== undefined) state.flags |= READABLE_LISTENING;
      if ((state.flags & HELD) === 0) this.resume();
    } else if (name === 'readable') {
      onReadableListener(this, this._readableState);
    }
    return this;
  }

  override removeListener(name: EventName, listener: Listener): this {
    EventEmitter.prototype.removeListener.call(this, name, listener);
    if (name === 'readable') nextTick(reconsiderMode, this);
    return this;
  }

  override removeAllListeners(...names: [name?: EventName]): this {
    EventEmitter.prototype.removeAllListeners.apply(this, names);
    if (names[0] === 'readable' || names[0] === undefined) nextTick(reconsiderMode, this);
    return this;
  }

  wrap(source: EventEmitter): this {
    load('stream/wrap').wrap(this, source);
    return this;
  }

  iterator(options: { destroyOnReturn?: boolean } = {}): AsyncIterableIterator<unknown> {
    validateObject(options, 'options');
    return load('stream/iterate').iterate(this, options.destroyOnReturn !== false);
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<unknown> {
    return load('stream/iterate').iterate(this, true);
  }

  [captureRejectionSymbol](error: Error): void {
    this.destroy(error);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await dispose(this, this.readableEnded);
  }

  get readable(): boolean {
    return Boolean(this._readableState) && (flagsOf(this) & (DISABLED | DESTROYED | ERROR_EMITTED | END_EMITTED)) === 0;
  }

  set readable(value: boolean) {
    if (this._readableState) setFlag(this._readableState, DISABLED, !value);
  }

  get readableDidRead(): boolean {
    return (flagsOf(this) & DATA_EMITTED) !== 0;
  }

  get readableAborted(): boolean {
    return (flagsOf(this) & BROKEN) !== 0 && (flagsOf(this) & (DISABLED | END_EMITTED)) === 0;
  }

  get readableHighWaterMark(): number {
    return this._readableState?.highWaterMark;
  }

  get readableBuffer(): unknown[] {
    return this._readableState?.buffer;
  }

  get readableFlowing(): boolean | null {
    return this._readableState?.flowing;
  }

  set readableFlowing(value: boolean | null) {
    if (this._readableState) this._readableState.flowing = value;
  }

  get readableLength(): number {
    return this._readableState?.length;
  }

  get readableObjectMode(): boolean {
    return (flagsOf(this) & OBJECT_MODE) !== 0;
  }

  get readableEncoding(): string | null {
    return this._readableState?.encoding ?? null;
  }

  get readableEnded(): boolean {
    return (flagsOf(this) & END_EMITTED) !== 0;
  }

  get errored(): Error | null {
    return this._readableState?.failure ?? null;
  }

  get closed(): boolean {
    return (flagsOf(this) & CLOSED) !== 0;
  }

  get destroyed(): boolean {
    return (flagsOf(this) & DESTROYED) !== 0;
  }

  set destroyed(value: boolean) {
    if (this._readableState) setFlag(this._readableState, DESTROYED, value);
  }
}
Object.defineProperty(Shape, 'name', { value: 'Readable' });
Object.assign(Shape.prototype, { addListener: Shape.prototype.on, off: Shape.prototype.removeListener });

function construct(this: Readable, options?: ReadableOptions): Readable | undefined {
  if (!(this instanceof construct)) return new Readable(options);
  initStream(this, options);
  initReadable(this, options);
  beginLife(this, options, onReadableConstructed);
  return undefined;
}

export type Readable = Shape;
export const Readable = adoptShape(construct, Shape);

// The operators load on first use.
for (const [name, length] of Object.entries({
  compose: 2,
  drop: 1,
  filter: 2,
  flatMap: 2,
  map: 2,
  take: 1,
  every: 1,
  forEach: 2,
  reduce: 3,
  toArray: 1,
  some: 1,
  find: 2,
})) {
  const { [name]: value } = {
    [name](this: Readable, ...args: unknown[]): unknown {
      return Reflect.apply(Reflect.get(load('stream/operators'), name), undefined, [this, ...args]);
    },
  };
  Object.defineProperty(value, 'length', { value: length });
  Object.defineProperty(Shape.prototype, name, { value, writable: true, configurable: true });
}
