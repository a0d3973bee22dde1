import { load } from 'eddy:library';
import { adoptShape } from '../core/legacy.ts';
import { beginLife } from './lifecycle.ts';
import { initReadable, onReadableConstructed, Readable, type ReadableOptions } from './readable.ts';
import { END_EMITTED, ENDED as SOURCE_ENDED } from './readable-state.ts';
import { DESTROYED, DISABLED, setFlag } from './state.ts';
import { type Callback, initStream } from './stream.ts';
import {
  initWritable,
  onWritableConstructed,
  type QueuedWrite,
  reviveWritable,
  Writable,
  type WritableOptions,
} from './writable.ts';
import { ENDED, ENDING, FINISHED, type WritableState } from './writable-state.ts';

export interface DuplexOptions<S = Duplex> extends ReadableOptions<S>, WritableOptions<S> {
  allowHalfOpen?: boolean;
  readable?: boolean;
  writable?: boolean;
  readableObjectMode?: boolean;
  writableObjectMode?: boolean;
  readableHighWaterMark?: number | null;
  writableHighWaterMark?: number | null;
}

/** The members that come from Writable. */
export interface Shape {
  _writableState: WritableState;
  _write(chunk: unknown, encoding: string, callback: Callback): void;
  _writev?(writes: QueuedWrite[], callback: Callback): void;
  _final?(callback: Callback): void;
  write(chunk: unknown, encoding?: string | null | Callback, callback?: Callback): boolean;
  end(chunk?: unknown, encoding?: string | null | Callback, callback?: Callback): this;
  cork(): void;
  uncork(): void;
  setDefaultEncoding(encoding: string): this;
  get writable(): boolean;
  set writable(value: boolean);
  get writableEnded(): boolean;
  get writableFinished(): boolean;
  get writableAborted(): boolean;
  get writableNeedDrain(): boolean;
  get writableObjectMode(): boolean;
  get writableBuffer(): QueuedWrite[];
  get writableHighWaterMark(): number;
  get writableCorked(): number;
  get writableLength(): number;
}

export class Shape extends Readable {
  declare allowHalfOpen: boolean;

  declare static construct: (self: never, options?: DuplexOptions) => void;

  static override from(body: unknown): Duplex {
    return load('stream/duplex-from').duplexFrom(body, 'body');
  }

  static override fromWeb(pair: unknown, options?: object): Duplex {
    return load('webstreams/to-node').duplexFromWeb(pair, options);
  }

  static override toWeb(stream: Readable, options?: object): object {
    return load('webstreams/from-node').duplexToWeb(stream as Duplex, options);
  }

  override _undestroy(): void {
    super._undestroy();
    reviveWritable(this._writableState);
  }

  override get destroyed(): boolean {
    return ((this._readableState?.flags ?? 0) & (this._writableState?.flags ?? 0) & DESTROYED) !== 0;
  }

  override set destroyed(value: boolean) {
    if (!this._readableState || !this._writableState) return;
    setFlag(this._readableState, DESTROYED, value);
    setFlag(this._writableState, DESTROYED, value);
  }
}
Object.defineProperty(Shape, 'name', { value: 'Duplex' });
for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype))) {
  if (key === 'destroy' || !(key in Shape.prototype)) Object.defineProperty(Shape.prototype, key, descriptor);
}

function onConstructed(stream: Duplex): void {
  onReadableConstructed(stream);
  onWritableConstructed(stream);
}

export function initDuplex(stream: Duplex, options: DuplexOptions<never> | undefined): void {
  initStream(stream, options);
  initReadable(
    stream,
    options,
    options && {
      objectMode: options.readableObjectMode,
      highWaterMark: options.readableHighWaterMark,
      name: 'readableHighWaterMark',
    },
  );
  initWritable(
    stream,
    options,
    options && {
      objectMode: options.writableObjectMode,
      highWaterMark: options.writableHighWaterMark,
      name: 'writableHighWaterMark',
    },
  );
  stream.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) stream._readableState.flags |= DISABLED | SOURCE_ENDED | END_EMITTED;
  if (options?.writable === false) stream._writableState.flags |= DISABLED | ENDING | ENDED | FINISHED;
  beginLife(stream, options, onConstructed);
}

function construct(this: Duplex, options?: DuplexOptions): Duplex | undefined {
  if (!(this instanceof construct)) return new Duplex(options);
  initDuplex(this, options);
  return undefined;
}

export type Duplex = Shape;
export const Duplex = adoptShape(construct, Shape);
