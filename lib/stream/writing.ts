// How data moves through the writable side: one write in progress, the rest queued, and then the finish.
//
// A write that completes at once and has no callback costs no allocation and no tick.
import { Buffer } from '../buffer/buffer.ts';
import { isEncoding } from '../buffer/encodings.ts';
import { ERR_UNKNOWN_ENCODING } from '../core/errors.ts';
import { Queue } from '../core/queue.ts';
import { tracking } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import { asBuffer, invalidChunk } from './chunks.ts';
import {
  ERR_MULTIPLE_CALLBACK,
  ERR_STREAM_ALREADY_FINISHED,
  ERR_STREAM_DESTROYED,
  ERR_STREAM_NULL_VALUES,
  ERR_STREAM_WRITE_AFTER_END,
} from './errors.ts';
import { errorOrDestroy, recordError } from './lifecycle.ts';
import type { Readable } from './readable.ts';
import {
  AUTO_DESTROY,
  BROKEN,
  CLOSE_EMITTED,
  CONSTRUCTING,
  DESTROYED,
  ERROR_EMITTED,
  ERRORED,
  OBJECT_MODE,
  SYNC,
} from './state.ts';
import type { Callback } from './stream.ts';
import type { Writable } from './writable.ts';
import {
  CORKED,
  type Completions,
  DECODE_STRINGS,
  ENDED,
  ENDING,
  FINAL_CALLED,
  FINISHED,
  FLUSHING,
  NEED_DRAIN,
  NO_WRITES,
  PREFINISHED,
  type QueuedWrite,
  SETTLE_SCHEDULED,
  WRITING,
  type WritableState,
} from './writable-state.ts';

export function ignore(): void {}

const sizeOf = (state: WritableState, chunk: unknown): number =>
  state.flags & OBJECT_MODE ? 1 : (chunk as Buffer).length;

function beginWrite(state: WritableState, size: number, callback: Callback): void {
  state.writelen = size;
  state.writecb = callback;
  state.flags |= WRITING | SYNC;
}

function writeOne(
  stream: Writable,
  state: WritableState,
  chunk: unknown,
  size: number,
  encoding: string,
  callback: Callback,
): void {
  beginWrite(state, size, callback);
  stream._write(chunk, encoding, state.onwrite);
  state.flags &= ~SYNC;
}

function writeAllQueued(stream: Writable, state: WritableState): void {
  const batch: QueuedWrite[] & { allBuffers?: boolean } = [];
  let allBuffers = true;
  let hasCallbacks = false;
  while (state.queue.length > 0) {
    const write = state.queue.shift();
    allBuffers &&= write.encoding === 'buffer';
    hasCallbacks ||= write.callback !== ignore;
    batch.push(write);
  }
  // `_writev` may edit the batch.
  const callbacks = hasCallbacks ? batch.map(({ callback }) => callback) : undefined;
  batch.allBuffers = allBuffers;
  state.pendingcb -= batch.length - 1;
  beginWrite(state, state.length, callbacks === undefined ? ignore : callingAll(callbacks));
  stream._writev?.(batch, state.onwrite);
  state.flags &= ~SYNC;
}

const callingAll =
  (callbacks: Callback[]): Callback =>
  (error) => {
    for (const callback of callbacks) callback(error);
  };

export function flushQueue(stream: Writable, state: WritableState): void {
  const { queue } = state;
  if (queue.length === 0 || state.flags & (WRITING | FLUSHING | CORKED | DESTROYED | CONSTRUCTING)) return;
  state.flags |= FLUSHING;
  if (queue.length > 1 && stream._writev) writeAllQueued(stream, state);
  while (queue.length > 0 && (state.flags & (WRITING | CORKED | BROKEN)) === 0) {
    const { chunk, encoding, callback } = queue.shift();
    writeOne(stream, state, chunk, sizeOf(state, chunk), encoding, callback);
  }
  state.flags &= ~FLUSHING;
}

/** Tells every queued write, and whoever called `end`, that it will not happen. */
export function failQueue(state: WritableState): void {
  if (state.flags & WRITING) return;
  while (state.queue.length > 0) {
    const { chunk, callback } = state.queue.shift();
    state.length -= sizeOf(state, chunk);
    if (callback !== ignore) callback(state.failure ?? ERR_STREAM_DESTROYED('write'));
  }
  if (state.endCallbacks !== null) callEndCallbacks(state, state.failure ?? ERR_STREAM_DESTROYED('end'));
}

function callEndCallbacks(state: WritableState, error: Error | null): void {
  const callbacks = state.endCallbacks;
  state.endCallbacks = null;
  if (callbacks !== null) for (const callback of callbacks) callback(error);
}

function reportWriteError(stream: Writable, callback: Callback, error: Error): void {
  const state = stream._writableState;
  state.pendingcb--;
  callback(error);
  failQueue(state);
  errorOrDestroy(stream, error);
}

/** What follows `count` successful writes: 'drain', their callbacks, and perhaps the finish. */
function settle(stream: Writable, callback: Callback, count: number): void {
  const state = stream._writableState;
  state.flags &= ~SETTLE_SCHEDULED;
  if ((state.flags & (NEED_DRAIN | ENDING | DESTROYED)) === NEED_DRAIN && state.length === 0) {
    state.flags &= ~NEED_DRAIN;
    stream.emit('drain');
  }
  for (let i = 0; i < count; i++) {
    state.pendingcb--;
    callback(null);
  }
  if (state.flags & DESTROYED) failQueue(state);
  if (state.flags & ENDING) finishIfDone(stream, state, true);
}

function settleCompletions(stream: Writable, completions: Completions): void {
  const state = stream._writableState;
  if (state.completions === completions) state.completions = null;
  settle(stream, completions.callback, completions.count);
}

/** A caller must not see its callback, or 'drain', before its `write` returns. */
function settleLater(stream: Writable, state: WritableState, callback: Callback): void {
  if (callback !== ignore) {
    if (state.completions?.callback === callback) {
      state.completions.count++;
    } else {
      state.completions = { callback, count: 1 };
      state.flags |= SETTLE_SCHEDULED;
      nextTick(settleCompletions, stream, state.completions);
    }
  } else if (
    (state.flags & SETTLE_SCHEDULED) === 0 &&
    (state.flags & DESTROYED || (state.flags & NEED_DRAIN && state.length === 0))
  ) {
    state.flags |= SETTLE_SCHEDULED;
    nextTick(settle, stream, ignore, 1);
  } else {
    state.pendingcb--;
    if (state.flags & ENDING) finishIfDone(stream, state, true);
  }
}

export function onWritten(stream: Writable, state: WritableState, error: Error | null | undefined): void {
  const { flags, writecb: callback } = state;
  if (callback === null) {
    errorOrDestroy(stream, ERR_MULTIPLE_CALLBACK());
    return;
  }
  state.flags = flags & ~WRITING;
  state.writecb = null;
  state.length -= state.writelen;
  state.writelen = 0;
  if (error) {
    recordError(stream, error);
    if (flags & SYNC) nextTick(reportWriteError, stream, callback, error);
    else reportWriteError(stream, callback, error);
    return;
  }
  if (state.queue.length > 0) flushQueue(stream, state);
  if (flags & SYNC) settleLater(stream, state, callback);
  else settle(stream, callback, 1);
}

function refuseWrite(stream: Writable, state: WritableState, callback: Callback): Error | false {
  const { flags } = state;
  // An error that nobody would see is not worth its stack trace.
  if (flags & DESTROYED && callback === ignore) return false;
  const error = flags & ENDING ? ERR_STREAM_WRITE_AFTER_END() : ERR_STREAM_DESTROYED('write');
  nextTick(callback, error);
  errorOrDestroy(stream, error, true);
  return error;
}

function encodingFor(state: WritableState, given: string | undefined): string {
  if (given && given !== 'buffer' && !isEncoding(given)) throw ERR_UNKNOWN_ENCODING(given);
  return given || state.defaultEncoding;
}

function toBytes(input: unknown, encoding: string): Buffer {
  const bytes = typeof input === 'string' ? Buffer.from(input, encoding) : asBuffer(input);
  if (bytes === undefined) throw invalidChunk(input);
  return bytes;
}

/** Returns whether more may be written, or the error if the stream takes no more writes. */
export function write(
  stream: Writable,
  input: unknown,
  inputEncoding: string | undefined,
  callback: Callback,
): boolean | Error {
  const state = stream._writableState;
  if (input === null) throw ERR_STREAM_NULL_VALUES();
  let chunk: unknown = input;
  let encoding = inputEncoding as string;
  if ((state.flags & OBJECT_MODE) === 0) {
    if (encoding === undefined && input instanceof Buffer) {
      encoding = 'buffer';
    } else {
      encoding = encodingFor(state, encoding);
      if (typeof input !== 'string' || state.flags & DECODE_STRINGS) {
        chunk = toBytes(input, encoding);
        encoding = 'buffer';
      }
    }
  }
  if (state.flags & (ENDING | DESTROYED)) return refuseWrite(stream, state, callback);

  state.pendingcb++;
  const size = sizeOf(state, chunk);
  state.length += size;
  if (state.flags & (WRITING | CORKED | ERRORED | CONSTRUCTING)) {
    if (state.queue === NO_WRITES) state.queue = new Queue();
    state.queue.push({ chunk, encoding, callback });
  } else {
    writeOne(stream, state, chunk, size, encoding, callback);
  }
  if (state.length < state.highWaterMark || state.length === 0) return (state.flags & BROKEN) === 0;
  if (state.flags & NEED_DRAIN) tracking.noteOverflow?.(stream, state.length, state.highWaterMark);
  state.flags |= NEED_DRAIN;
  return false;
}

export function end(stream: Writable, writeError: Error | undefined, callback: Callback | undefined): void {
  const state = stream._writableState;
  if (state.flags & CORKED) {
    state.corked = 1;
    stream.uncork();
  }
  const { flags } = state;
  if (writeError === undefined && (flags & (ENDING | ERRORED)) === 0) {
    state.flags |= ENDING;
    finishIfDone(stream, state, true);
    state.flags |= ENDED;
  }
  if (callback === undefined) return;
  let error = writeError;
  if (error === undefined && flags & (ENDING | ERRORED)) {
    if (flags & FINISHED) error = ERR_STREAM_ALREADY_FINISHED('end');
    else if (flags & DESTROYED) error = ERR_STREAM_DESTROYED('end');
  }
  error ??= state.failure ?? undefined;
  if (error !== undefined || state.flags & FINISHED) nextTick(callback, error ?? null);
  else state.endCallbacks = [...(state.endCallbacks ?? []), callback];
}

const isDrainedForGood = ({ flags, length, queue }: WritableState): boolean =>
  (flags & (ENDING | BROKEN | CONSTRUCTING | FINISHED | WRITING | ERROR_EMITTED | CLOSE_EMITTED)) === ENDING &&
  length === 0 &&
  queue.length === 0;

function finish(stream: Writable): void {
  const state = stream._writableState;
  state.pendingcb--;
  state.flags |= FINISHED;
  callEndCallbacks(state, null);
  stream.emit('finish');
  if ((state.flags & AUTO_DESTROY) === 0) return;
  const other = (stream as unknown as Partial<Readable>)._readableState;
  if (!other || (other.autoDestroy && (other.endEmitted || other.readable === false))) stream.destroy();
}

function finishIfStillDone(stream: Writable): void {
  if (isDrainedForGood(stream._writableState)) finish(stream);
  else stream._writableState.pendingcb--;
}

function runFinal(stream: Writable, state: WritableState): void {
  let isDone = false;
  function onFinal(error?: Error | null): void {
    if (isDone) {
      errorOrDestroy(stream, error ?? ERR_MULTIPLE_CALLBACK());
      return;
    }
    isDone = true;
    state.pendingcb--;
    if (error) {
      callEndCallbacks(state, error);
      errorOrDestroy(stream, error, (state.flags & SYNC) !== 0);
    } else if (isDrainedForGood(state)) {
      state.flags |= PREFINISHED;
      stream.emit('prefinish');
      state.pendingcb++;
      nextTick(finish, stream);
    }
  }
  state.pendingcb++;
  state.flags |= FINAL_CALLED | SYNC;
  try {
    stream._final?.(onFinal);
  } catch (error) {
    onFinal(error as Error);
  }
  state.flags &= ~SYNC;
}

export function finishIfDone(stream: Writable, state: WritableState, later: boolean): void {
  if (!isDrainedForGood(state)) return;
  if ((state.flags & (PREFINISHED | FINAL_CALLED)) === 0) {
    if (typeof stream._final === 'function') {
      runFinal(stream, state);
    } else {
      state.flags |= PREFINISHED | FINAL_CALLED;
      stream.emit('prefinish');
    }
  }
  if (state.pendingcb !== 0) return;
  state.pendingcb++;
  if (later) nextTick(finishIfStillDone, stream);
  else finishIfStillDone(stream);
}
