// What the two sides of a stream have in common. Each side keeps its booleans in one word, `flags`: the low bits
// are named here, and the rest in the side's own file. Packages read them by name, through `exposeFlags`.
import { isEncoding } from '../buffer/encodings.ts';
import { ERR_INVALID_ARG_VALUE, ERR_UNKNOWN_ENCODING } from '../core/errors.ts';
import { validateInteger } from '../core/validate.ts';
import type { AbortSignal } from '../events/abort.ts';
import type { EmitterOptions } from '../events/emitter.ts';
import type { Callback } from './stream.ts';

export const OBJECT_MODE = 1 << 0;
export const EMIT_CLOSE = 1 << 1;
export const AUTO_DESTROY = 1 << 2;
/** `_construct` has yet to call back. */
export const CONSTRUCTING = 1 << 3;
export const DESTROYED = 1 << 4;
export const ERRORED = 1 << 5;
export const ERROR_EMITTED = 1 << 6;
export const CLOSED = 1 << 7;
export const CLOSE_EMITTED = 1 << 8;
/** A call to `_read` or `_write` is on the stack, so events that it causes must wait. */
export const SYNC = 1 << 9;
/** Someone set `readable` or `writable` to false. */
export const DISABLED = 1 << 10;
export const BROKEN = DESTROYED | ERRORED;

export interface StreamOptions<S = never> extends EmitterOptions {
  highWaterMark?: number | null;
  objectMode?: boolean;
  defaultEncoding?: string;
  emitClose?: boolean;
  autoDestroy?: boolean;
  signal?: AbortSignal;
  construct?(this: S, callback: Callback): void;
  destroy?(this: S, error: Error | null, callback: Callback): void;
}

let defaultBytes = 64 * 1024;
let defaultObjects = 16;

export function getDefaultHighWaterMark(objectMode?: boolean): number {
  return objectMode ? defaultObjects : defaultBytes;
}

export function setDefaultHighWaterMark(objectMode: boolean, value: number): void {
  validateInteger(value, 'value', 0);
  if (objectMode) defaultObjects = value;
  else defaultBytes = value;
}

/** The options of a Duplex that apply to one side only. */
export interface SideOptions {
  objectMode: boolean | undefined;
  highWaterMark: number | null | undefined;
  name: string;
}

export class SideState {
  declare flags: number;
  /** Bytes, characters or objects held. */
  declare length: number;
  declare highWaterMark: number;
  declare defaultEncoding: string;
  declare failure: Error | null;

  declare objectMode: boolean;
  declare emitClose: boolean;
  declare autoDestroy: boolean;
  declare destroyed: boolean;
  declare errorEmitted: boolean;
  declare closed: boolean;
  declare closeEmitted: boolean;
  declare sync: boolean;

  get constructed(): boolean {
    return (this.flags & CONSTRUCTING) === 0;
  }

  set constructed(value: boolean) {
    setFlag(this, CONSTRUCTING, !value);
  }

  get errored(): Error | null {
    return this.failure;
  }

  set errored(error: Error | null) {
    this.failure = error || null;
    setFlag(this, ERRORED, error);
  }
}

export function applyOptions(state: SideState, options: StreamOptions, side: SideOptions | undefined): void {
  const objectMode = options.objectMode || side?.objectMode;
  if (objectMode) state.flags |= OBJECT_MODE;
  if (options.emitClose === false) state.flags &= ~EMIT_CLOSE;
  if (options.autoDestroy === false) state.flags &= ~AUTO_DESTROY;
  const shared = options.highWaterMark;
  const mark = shared ?? side?.highWaterMark ?? getDefaultHighWaterMark(objectMode);
  if (!Number.isInteger(mark) || mark < 0) {
    throw ERR_INVALID_ARG_VALUE(`options.${side === undefined ? 'highWaterMark' : side.name}`, mark);
  }
  state.highWaterMark = mark;
  const encoding = options.defaultEncoding;
  if (encoding === undefined || encoding === null || encoding === 'utf-8') return;
  if (!isEncoding(encoding)) throw ERR_UNKNOWN_ENCODING(encoding);
  state.defaultEncoding = encoding;
}

export function setFlag(state: SideState, flag: number, value: unknown): void {
  state.flags = value ? state.flags | flag : state.flags & ~flag;
}

export function exposeFlags(prototype: SideState, flags: Record<string, number>): void {
  for (const [name, flag] of Object.entries(flags)) {
    Object.defineProperty(prototype, name, {
      configurable: true,
      get(this: SideState) {
        return (this.flags & flag) !== 0;
      },
      set(this: SideState, value: unknown) {
        this.flags = value ? this.flags | flag : this.flags & ~flag;
      },
    });
  }
}

exposeFlags(SideState.prototype, {
  objectMode: OBJECT_MODE,
  emitClose: EMIT_CLOSE,
  autoDestroy: AUTO_DESTROY,
  destroyed: DESTROYED,
  errorEmitted: ERROR_EMITTED,
  closed: CLOSED,
  closeEmitted: CLOSE_EMITTED,
  sync: SYNC,
});
