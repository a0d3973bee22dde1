import { Queue } from '../core/queue.ts';
import {
  AUTO_DESTROY,
  DISABLED,
  EMIT_CLOSE,
  exposeFlags,
  getDefaultHighWaterMark,
  SideState,
  SYNC,
  setFlag,
} from './state.ts';
import type { Callback } from './stream.ts';

/** `end` was called. */
export const ENDING = 1 << 11;
/** `end` returned. */
export const ENDED = 1 << 12;
export const FINAL_CALLED = 1 << 13;
export const PREFINISHED = 1 << 14;
export const FINISHED = 1 << 15;
export const NEED_DRAIN = 1 << 16;
export const DECODE_STRINGS = 1 << 17;
/** `_write` or `_writev` has yet to call back. */
export const WRITING = 1 << 18;
/** The loop that empties the queue is on the stack. */
export const FLUSHING = 1 << 19;
export const CORKED = 1 << 20;
/** A tick is due that will emit 'drain' if it is owed. */
export const SETTLE_SCHEDULED = 1 << 21;

export interface QueuedWrite {
  chunk: unknown;
  encoding: string;
  callback: Callback;
}

/** Writes that finished at once with the same callback, and so share a tick. */
export interface Completions {
  callback: Callback;
  count: number;
}

export const NO_WRITES = new Queue<QueuedWrite>();

export interface WritableState extends SideState {
  ending: boolean;
  ended: boolean;
  finalCalled: boolean;
  prefinished: boolean;
  finished: boolean;
  needDrain: boolean;
  decodeStrings: boolean;
  writing: boolean;
  bufferProcessing: boolean;
}

// It inherits by `setPrototypeOf`, since V8 constructs a base class faster than a derived one.
export class WritableState {
  declare queue: Queue<QueuedWrite>;
  declare corked: number;
  /** Callbacks still owed, which hold 'finish' back. */
  declare pendingcb: number;
  /** The callback that `_write` is given. */
  declare onwrite: Callback;
  /** The callback and size of the write in progress. */
  declare writecb: Callback | null;
  declare writelen: number;
  declare completions: Completions | null;
  declare endCallbacks: Callback[] | null;

  constructor(onwrite: Callback) {
    this.flags = EMIT_CLOSE | AUTO_DESTROY | SYNC | DECODE_STRINGS;
    this.length = 0;
    this.highWaterMark = getDefaultHighWaterMark(false);
    this.defaultEncoding = 'utf8';
    this.failure = null;
    this.queue = NO_WRITES;
    this.corked = 0;
    this.pendingcb = 0;
    this.onwrite = onwrite;
    this.writecb = null;
    this.writelen = 0;
    this.completions = null;
    this.endCallbacks = null;
  }

  getBuffer(): QueuedWrite[] {
    return this.queue.toArray();
  }

  get buffered(): QueuedWrite[] {
    return this.queue.toArray();
  }

  get bufferedRequestCount(): number {
    return this.queue.length;
  }

  get writable(): false | undefined {
    return this.flags & DISABLED ? false : undefined;
  }

  set writable(value: boolean | undefined) {
    setFlag(this, DISABLED, value === false);
  }
}

Object.setPrototypeOf(WritableState.prototype, SideState.prototype);
exposeFlags(WritableState.prototype, {
  ending: ENDING,
  ended: ENDED,
  finalCalled: FINAL_CALLED,
  prefinished: PREFINISHED,
  finished: FINISHED,
  needDrain: NEED_DRAIN,
  decodeStrings: DECODE_STRINGS,
  writing: WRITING,
  bufferProcessing: FLUSHING,
});
