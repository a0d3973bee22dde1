import { load } from 'eddy:library';
import { isEncoding } from '../buffer/encodings.ts';
import { ERR_METHOD_NOT_IMPLEMENTED, ERR_UNKNOWN_ENCODING } from '../core/errors.ts';
import { adoptShape } from '../core/legacy.ts';
import { captureRejectionSymbol } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { ERR_STREAM_CANNOT_PIPE } from './errors.ts';
import { beginLife, destroyStream, dispose, errorOrDestroy, revive } from './lifecycle.ts';
import {
  applyOptions,
  BROKEN,
  CLOSED,
  DESTROYED,
  DISABLED,
  OBJECT_MODE,
  type SideOptions,
  type StreamOptions,
  setFlag,
} from './state.ts';
import { type Callback, type Destination, initStream, Stream } from './stream.ts';
import {
  CORKED,
  DECODE_STRINGS,
  ENDED,
  ENDING,
  FINAL_CALLED,
  FINISHED,
  NEED_DRAIN,
  PREFINISHED,
  type QueuedWrite,
  WritableState,
} from './writable-state.ts';
import { end, failQueue, finishIfDone, flushQueue, ignore, onWritten, write } from './writing.ts';

export type { QueuedWrite };

export interface WritableOptions<S = Writable> extends StreamOptions<S> {
  decodeStrings?: boolean;
  write?(this: S, chunk: never, encoding: string, callback: Callback): void;
  writev?(this: S, writes: QueuedWrite[], callback: Callback): void;
  final?(this: S, callback: Callback): void;
}

/** Gives `stream` its writable side. */
export function initWritable(stream: Writable, options: WritableOptions<never> | undefined, side?: SideOptions): void {
  const state: WritableState = new WritableState((error) => onWritten(stream, state, error));
  stream._writableState = state;
  if (!options) return;
  applyOptions(state, options, side);
  if (options.decodeStrings === false) state.flags &= ~DECODE_STRINGS;
  if (typeof options.write === 'function') stream._write = options.write as Writable['_write'];
  if (typeof options.writev === 'function') stream._writev = options.writev;
  if (typeof options.final === 'function') stream._final = options.final;
}

export function onWritableConstructed(stream: Writable): void {
  flushQueue(stream, stream._writableState);
  finishIfDone(stream, stream._writableState, false);
}

export function reviveWritable(state: WritableState): void {
  revive(state);
  state.flags &= ~(FINAL_CALLED | PREFINISHED);
  setFlag(state, ENDING | ENDED | FINISHED, state.flags & DISABLED);
}

/** Zero on a prototype, or on an object that never ran the constructor. */
const flagsOf = (stream: Writable): number => stream._writableState?.flags ?? 0;

class Shape extends Stream {
  declare _writableState: WritableState;
  _construct?(callback: Callback): void;
  _writev?(writes: QueuedWrite[], callback: Callback): void;
  _final?(callback: Callback): void;

  declare static construct: (self: never, options?: WritableOptions) => void;
  static WritableState = WritableState;

  static fromWeb(stream: unknown, options?: object): Writable {
    return load('webstreams/to-node').writableFromWeb(stream, options);
  }

  static toWeb(stream: Writable): object {
    return load('webstreams/from-node').writableToWeb(stream);
  }

  _write(chunk: unknown, encoding: string, callback: Callback): void {
    if (!this._writev) throw ERR_METHOD_NOT_IMPLEMENTED('_write()');
    this._writev([{ chunk, encoding } as QueuedWrite], callback);
  }

  _destroy(error: Error | null, callback: Callback): void {
    callback(error);
  }

  destroy(error?: Error | null, callback?: Callback): this {
    const state = this._writableState;
    if (state && (state.flags & DESTROYED) === 0 && (state.queue.length > 0 || state.endCallbacks !== null)) {
      nextTick(failQueue, state);
    }
    destroyStream(this, error, callback);
    return this;
  }

  _undestroy(): void {
    reviveWritable(this._writableState);
  }

  write(chunk: unknown, encoding?: string | null | Callback, callback?: Callback): boolean {
    if (typeof encoding === 'function') return write(this, chunk, undefined, encoding) === true;
    return write(this, chunk, encoding as string, typeof callback === 'function' ? callback : ignore) === true;
  }

  end(chunk?: unknown, encoding?: string | null | Callback, callback?: Callback): this {
    let done = typeof encoding === 'function' ? encoding : callback;
    let outcome: boolean | Error = true;
    if (typeof chunk === 'function') done = chunk as Callback;
    else if (chunk !== undefined && chunk !== null) {
      // Unlike `ignore`, a callback of its own makes a refusal return its error.
      const isRefused = (this._writableState.flags & (ENDING | DESTROYED)) !== 0;
      outcome = write(
        this,
        chunk,
        typeof encoding === 'function' ? undefined : (encoding as string),
        isRefused ? () => {} : ignore,
      );
    }
    end(this, typeof outcome === 'boolean' ? undefined : outcome, typeof done === 'function' ? done : undefined);
    return this;
  }

  cork(): void {
    this._writableState.corked++;
    this._writableState.flags |= CORKED;
  }

  uncork(): void {
    const state = this._writableState;
    if (state.corked === 0 || --state.corked > 0) return;
    state.flags &= ~CORKED;
    flushQueue(this, state);
  }

  setDefaultEncoding(encoding: string): this {
    if (!isEncoding(encoding)) throw ERR_UNKNOWN_ENCODING(encoding);
    this._writableState.defaultEncoding = encoding.toLowerCase();
    return this;
  }

  override pipe<D extends Destination>(destination: D, _options?: { end?: boolean }): D {
    errorOrDestroy(this, ERR_STREAM_CANNOT_PIPE());
    return destination;
  }

  [captureRejectionSymbol](error: Error): void {
    this.destroy(error);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await dispose(this, this.writableFinished);
  }

  get writable(): boolean {
    return Boolean(this._writableState) && (flagsOf(this) & (DISABLED | ENDING | ENDED | BROKEN)) === 0;
  }

  set writable(value: boolean) {
    if (this._writableState) setFlag(this._writableState, DISABLED, !value);
  }

  get writableEnded(): boolean {
    return (flagsOf(this) & ENDING) !== 0;
  }

  get writableFinished(): boolean {
    return (flagsOf(this) & FINISHED) !== 0;
  }

  get writableAborted(): boolean {
    return (flagsOf(this) & BROKEN) !== 0 && (flagsOf(this) & (DISABLED | FINISHED)) === 0;
  }

  get writableNeedDrain(): boolean {
    return (flagsOf(this) & (NEED_DRAIN | ENDING | DESTROYED)) === NEED_DRAIN;
  }

  get writableObjectMode(): boolean {
    return (flagsOf(this) & OBJECT_MODE) !== 0;
  }

  get writableBuffer(): QueuedWrite[] {
    return this._writableState?.getBuffer();
  }

  get writableHighWaterMark(): number {
    return this._writableState?.highWaterMark;
  }

  get writableCorked(): number {
    return this._writableState?.corked ?? 0;
  }

  get writableLength(): number {
    return this._writableState?.length;
  }

  get errored(): Error | null {
    return this._writableState?.failure ?? null;
  }

  get closed(): boolean {
    return (flagsOf(this) & CLOSED) !== 0;
  }

  get destroyed(): boolean {
    return (flagsOf(this) & DESTROYED) !== 0;
  }

  set destroyed(value: boolean) {
    if (this._writableState) setFlag(this._writableState, DESTROYED, value);
  }
}
Object.defineProperty(Shape, 'name', { value: 'Writable' });
Object.assign(Shape.prototype, { _writev: null });

function construct(this: Writable, options?: WritableOptions): Writable | undefined {
  if (!(this instanceof construct)) return new Writable(options);
  initStream(this, options);
  initWritable(this, options);
  beginLife(this, options, onWritableConstructed);
  return undefined;
}

export type Writable = Shape;
export const Writable = adoptShape(construct, Shape);

// A Duplex is a Writable too, though it inherits from Readable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(this: unknown, value: Partial<Writable> | undefined): boolean {
    if (Function.prototype[Symbol.hasInstance].call(this, value)) return true;
    return this === Writable && value?._writableState instanceof WritableState;
  },
});
