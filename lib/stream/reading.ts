// How data moves through the readable side: in by `push`, out by `read` or by flowing.
//
// Events never fire from inside `_read` (the SYNC flag), so what a source pushes at once is stored and the
// caller of `read` takes it. What it pushes later goes straight to the 'data' listeners when nothing is stored.
import { Buffer } from '../buffer/buffer.ts';
import { ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { emitFound } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { asBuffer, invalidChunk } from './chunks.ts';
import { ERR_STREAM_PUSH_AFTER_EOF, ERR_STREAM_UNSHIFT_AFTER_END_EVENT } from './errors.ts';
import { errorOrDestroy } from './lifecycle.ts';
import type { Readable } from './readable.ts';
import {
  DATA_EMITTED,
  END_EMITTED,
  ENDED,
  FLOWING,
  forgetAwaitedDrains,
  NEED_READABLE,
  READ_AHEAD_SCHEDULED,
  READABLE_SCHEDULED,
  READING,
  RESUME_SCHEDULED,
  type ReadableState,
  store,
  take,
} from './readable-state.ts';
import {
  AUTO_DESTROY,
  BROKEN,
  CLOSE_EMITTED,
  CONSTRUCTING,
  ERROR_EMITTED,
  ERRORED,
  OBJECT_MODE,
  SYNC,
} from './state.ts';
import type { Writable } from './writable.ts';

const MAX_READ = 2 ** 30;

const hasRoom = (state: ReadableState): boolean =>
  (state.flags & ENDED) === 0 && (state.length < state.highWaterMark || state.length === 0);

export function flow(stream: Readable, state: ReadableState): void {
  while (state.flags & FLOWING && stream.read() !== null);
}

function emitReadable(stream: Readable): void {
  const state = stream._readableState;
  if ((state.flags & BROKEN) === 0 && (state.length > 0 || state.flags & ENDED)) {
    stream.emit('readable');
    state.flags &= ~READABLE_SCHEDULED;
  }
  if ((state.flags & (FLOWING | ENDED)) === 0 && state.length <= state.highWaterMark) state.flags |= NEED_READABLE;
  flow(stream, state);
}

export function scheduleReadable(stream: Readable, state: ReadableState): void {
  const { flags } = state;
  state.flags = (flags & ~NEED_READABLE) | READABLE_SCHEDULED;
  if ((flags & READABLE_SCHEDULED) === 0) nextTick(emitReadable, stream);
}

function readAhead(stream: Readable): void {
  const state = stream._readableState;
  let before = -1;
  while (
    state.length !== before &&
    (state.flags & (ENDED | READING)) === 0 &&
    (state.length < state.highWaterMark || (state.flags & FLOWING && state.length === 0))
  ) {
    before = state.length;
    stream.read(0);
  }
  state.flags &= ~READ_AHEAD_SCHEDULED;
}

export function scheduleReadAhead(stream: Readable, state: ReadableState): void {
  if (state.flags & (READ_AHEAD_SCHEDULED | READING | CONSTRUCTING)) return;
  state.flags |= READ_AHEAD_SCHEDULED;
  nextTick(readAhead, stream);
}

export function startFlowing(stream: Readable): void {
  const state = stream._readableState;
  if ((state.flags & READING) === 0) stream.read(0);
  state.flags &= ~RESUME_SCHEDULED;
  stream.emit('resume');
  flow(stream, state);
  if ((state.flags & (FLOWING | READING)) === FLOWING) stream.read(0);
}

function endWritableSide(stream: Writable): void {
  if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
}

function emitEnd(stream: Readable): void {
  const state = stream._readableState;
  // Someone may have put data back since this was scheduled.
  if (state.flags & (ERRORED | CLOSE_EMITTED | END_EMITTED) || state.length > 0) return;
  state.flags |= END_EMITTED;
  stream.emit('end');
  const duplex = stream as unknown as Writable & { allowHalfOpen?: boolean };
  const other = duplex._writableState;
  if (duplex.allowHalfOpen === false && duplex.writable) {
    nextTick(endWritableSide, duplex);
  } else if (
    state.flags & AUTO_DESTROY &&
    (!other || (other.autoDestroy && (other.finished || other.writable === false)))
  ) {
    stream.destroy();
  }
}

function scheduleEnd(stream: Readable, state: ReadableState): void {
  if ((state.flags & END_EMITTED) === 0) nextTick(emitEnd, stream);
}

function emitData(stream: Readable, state: ReadableState, chunk: unknown): void {
  forgetAwaitedDrains(state);
  state.flags |= DATA_EMITTED;
  emitFound(stream, stream._events.data, 'data', chunk);
}

function accept(stream: Readable, state: ReadableState, chunk: unknown, size: number, atFront: boolean): void {
  if ((state.flags & (FLOWING | SYNC)) === FLOWING && state.length === 0 && stream._events.data !== undefined) {
    emitData(stream, state, chunk);
  } else {
    store(state, chunk, size, atFront);
    if (state.flags & NEED_READABLE) scheduleReadable(stream, state);
  }
  scheduleReadAhead(stream, state);
}

function endOfSource(stream: Readable, state: ReadableState): false {
  state.flags &= ~READING;
  if (state.flags & ENDED) return false;
  const rest = state.decoder?.end();
  if (rest) store(state, rest, state.flags & OBJECT_MODE ? 1 : rest.length, false);
  state.flags |= ENDED;
  if (state.flags & SYNC) {
    scheduleReadable(stream, state);
  } else {
    state.flags = (state.flags & ~NEED_READABLE) | READABLE_SCHEDULED;
    emitReadable(stream);
  }
  return false;
}

function refuse(stream: Readable, error: Error): false {
  errorOrDestroy(stream, error);
  return false;
}

/** An empty push answers `_read` too. */
function acceptNothing(stream: Readable, state: ReadableState): boolean {
  state.flags &= ~READING;
  scheduleReadAhead(stream, state);
  return hasRoom(state);
}

/** What a byte stream stores for `input`: a Buffer, or text if it has a decoder. */
function toStored(state: ReadableState, input: unknown, encoding: string | undefined): string | Buffer | undefined {
  const from = encoding || state.defaultEncoding;
  if (typeof input === 'string' && from === state.encoding) return input;
  const bytes = typeof input === 'string' ? Buffer.from(input, from) : asBuffer(input);
  const isStored = bytes !== undefined && (state.flags & (ENDED | BROKEN)) === 0;
  return isStored && state.decoder !== null ? state.decoder.write(bytes) : bytes;
}

export function push(stream: Readable, state: ReadableState, input: unknown, encoding: string | undefined): boolean {
  if (input === null) return endOfSource(stream, state);
  let chunk: unknown = input;
  let size = 1;
  if ((state.flags & OBJECT_MODE) === 0) {
    if (state.decoder !== null || !(input instanceof Buffer)) {
      chunk = input === undefined ? '' : toStored(state, input, encoding);
      if (chunk === undefined) return refuse(stream, invalidChunk(input));
    }
    size = (chunk as Buffer).length;
    if (size === 0) return acceptNothing(stream, state);
  } else if (state.decoder !== null && !encoding) {
    chunk = state.decoder.write(input as Buffer);
  }
  const { flags } = state;
  if (flags & (ENDED | BROKEN)) return (flags & ENDED) !== 0 && refuse(stream, ERR_STREAM_PUSH_AFTER_EOF());
  state.flags = flags & ~READING;
  accept(stream, state, chunk, size, false);
  return hasRoom(state);
}

export function unshift(stream: Readable, state: ReadableState, input: unknown, encoding: string | undefined): boolean {
  if (input === null) return endOfSource(stream, state);
  let chunk: unknown = input;
  if ((state.flags & OBJECT_MODE) === 0) {
    if (input === undefined) return hasRoom(state);
    const from = encoding || state.defaultEncoding;
    if (typeof input !== 'string') chunk = asBuffer(input);
    else if (from !== state.encoding) chunk = Buffer.from(input, from);
    if (chunk === undefined) return refuse(stream, invalidChunk(input));
    if (typeof input === 'string' && state.encoding !== null) chunk = (chunk as Buffer).toString(state.encoding);
    if ((chunk as Buffer).length === 0) return hasRoom(state);
  }
  if (state.flags & END_EMITTED) return refuse(stream, ERR_STREAM_UNSHIFT_AFTER_END_EVENT());
  if (state.flags & BROKEN) return false;
  accept(stream, state, chunk, state.flags & OBJECT_MODE ? 1 : (chunk as Buffer).length, true);
  return hasRoom(state);
}

/** How much of what is stored answers a request for `wanted` units, or for whatever there is if that is negative. */
function available(state: ReadableState, wanted: number): number {
  const { flags, length } = state;
  if (wanted === 0 || length === 0) return 0;
  if (flags & OBJECT_MODE) return 1;
  if (wanted < 0) return state.decoder === null || flags & FLOWING ? (state.chunks.at(0) as Buffer).length : length;
  if (wanted <= length) return wanted;
  return flags & ENDED ? length : 0;
}

/** A request beyond the high-water mark raises it, or it could never be met. */
function readWantedSize(state: ReadableState, size: unknown): number {
  const wanted = Number.isInteger(size) ? (size as number) : Number.parseInt(size as string, 10);
  if (Number.isNaN(wanted)) return -1;
  if (wanted > state.highWaterMark) {
    if (wanted > MAX_READ) throw ERR_OUT_OF_RANGE('size', '<= 1GiB', wanted);
    state.highWaterMark = 2 ** (32 - Math.clz32(wanted - 1));
  }
  return Math.max(wanted, 0);
}

function askSource(stream: Readable, state: ReadableState): void {
  state.flags |= state.length === 0 ? READING | SYNC | NEED_READABLE : READING | SYNC;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    errorOrDestroy(stream, error as Error);
  }
  state.flags &= ~SYNC;
}

export function read(stream: Readable, state: ReadableState, size: unknown): unknown {
  const wanted = size === undefined ? -1 : size === 0 ? 0 : readWantedSize(state, size);
  if (wanted !== 0) state.flags &= ~READABLE_SCHEDULED;
  if (state.flags & ENDED && state.length === 0) {
    scheduleEnd(stream, state);
    return null;
  }
  if (wanted === 0 && state.flags & NEED_READABLE && !hasRoom(state)) {
    scheduleReadable(stream, state);
    return null;
  }

  const { flags, length, highWaterMark } = state;
  if (
    (flags & (READING | ENDED | BROKEN | CONSTRUCTING)) === 0 &&
    (flags & NEED_READABLE ||
      length < highWaterMark ||
      length === 0 ||
      length - available(state, wanted) < highWaterMark)
  ) {
    askSource(stream, state);
  }

  const amount = available(state, wanted);
  const chunk = amount > 0 ? take(state, amount) : null;
  if (state.length === 0) {
    if ((state.flags & ENDED) === 0) state.flags |= NEED_READABLE;
    else if (wanted !== amount) scheduleEnd(stream, state);
  } else if (amount === 0 && state.length <= state.highWaterMark) {
    state.flags |= NEED_READABLE;
  }
  if (amount > 0 && (state.flags & (ERROR_EMITTED | CLOSE_EMITTED)) === 0) emitData(stream, state, chunk);
  return chunk;
}
