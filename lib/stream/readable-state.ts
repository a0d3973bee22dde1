import { Buffer } from '../buffer/buffer.ts';
import type { StringDecoder } from '../buffer/string-decoder.ts';
import { Queue } from '../core/queue.ts';
import {
  AUTO_DESTROY,
  DISABLED,
  EMIT_CLOSE,
  exposeFlags,
  getDefaultHighWaterMark,
  OBJECT_MODE,
  SideState,
  SYNC,
  setFlag,
} from './state.ts';
import type { Destination } from './stream.ts';

/** The source pushed null. */
export const ENDED = 1 << 11;
export const END_EMITTED = 1 << 12;
/** `_read` was called and has yet to push. */
export const READING = 1 << 13;
/** The consumer found nothing, and is owed a 'readable' event. */
export const NEED_READABLE = 1 << 14;
export const READABLE_SCHEDULED = 1 << 15;
export const READABLE_LISTENING = 1 << 16;
export const RESUME_SCHEDULED = 1 << 17;
export const READ_AHEAD_SCHEDULED = 1 << 18;
export const DATA_EMITTED = 1 << 19;
/** With neither of these two, nobody has chosen a mode yet. */
export const FLOWING = 1 << 20;
export const HELD = 1 << 21;
/** With neither of these two, nobody has called `pause` or `resume` yet. */
export const PAUSE_ASKED = 1 << 22;
export const RESUME_ASKED = 1 << 23;

const NO_CHUNKS = new Queue<unknown>();
const NO_PIPES: readonly Destination[] = [];

export interface ReadableState extends SideState {
  ended: boolean;
  endEmitted: boolean;
  reading: boolean;
  needReadable: boolean;
  emittedReadable: boolean;
  readableListening: boolean;
  resumeScheduled: boolean;
  readingMore: boolean;
  dataEmitted: boolean;
}

// It inherits by `setPrototypeOf`, since V8 constructs a base class faster than a derived one.
export class ReadableState {
  declare chunks: Queue<unknown>;
  declare decoder: StringDecoder | null;
  declare encoding: string | null;
  declare pipes: readonly Destination[];
  /** The destinations whose 'drain' is awaited: at most one until there are several pipes, then a set. */
  declare awaitDrainWriters: Destination | Set<Destination> | null;

  constructor() {
    this.flags = EMIT_CLOSE | AUTO_DESTROY | SYNC;
    this.length = 0;
    this.highWaterMark = getDefaultHighWaterMark(false);
    this.defaultEncoding = 'utf8';
    this.failure = null;
    this.chunks = NO_CHUNKS;
    this.decoder = null;
    this.encoding = null;
    this.pipes = NO_PIPES;
    this.awaitDrainWriters = null;
  }

  get buffer(): unknown[] {
    return this.chunks.toArray();
  }

  get pipesCount(): number {
    return this.pipes.length;
  }

  get flowing(): boolean | null {
    return this.flags & (FLOWING | HELD) ? (this.flags & FLOWING) !== 0 : null;
  }

  set flowing(value: boolean | null) {
    this.flags &= ~(FLOWING | HELD);
    if (value !== null && value !== undefined) this.flags |= value ? FLOWING : HELD;
  }

  get readable(): false | undefined {
    return this.flags & DISABLED ? false : undefined;
  }

  set readable(value: boolean | undefined) {
    setFlag(this, DISABLED, value === false);
  }

  get paused(): boolean {
    return (this.flags & PAUSE_ASKED) !== 0;
  }

  set paused(value: boolean) {
    this.flags = (this.flags & ~(PAUSE_ASKED | RESUME_ASKED)) | (value ? PAUSE_ASKED : RESUME_ASKED);
  }
}

Object.setPrototypeOf(ReadableState.prototype, SideState.prototype);
exposeFlags(ReadableState.prototype, {
  ended: ENDED,
  endEmitted: END_EMITTED,
  reading: READING,
  needReadable: NEED_READABLE,
  emittedReadable: READABLE_SCHEDULED,
  readableListening: READABLE_LISTENING,
  resumeScheduled: RESUME_SCHEDULED,
  readingMore: READ_AHEAD_SCHEDULED,
  dataEmitted: DATA_EMITTED,
});

type Piece = string | Buffer;

export function store(state: ReadableState, chunk: unknown, size: number, atFront: boolean): void {
  if (state.chunks === NO_CHUNKS) state.chunks = new Queue();
  if (atFront) state.chunks.unshift(chunk);
  else state.chunks.push(chunk);
  state.length += size;
}

/** Removes the first chunk, or its first `limit` units if it is longer. */
function takePiece(chunks: Queue<unknown>, limit: number): Piece {
  const piece = chunks.shift() as Piece;
  if (piece.length <= limit) return piece;
  chunks.unshift(piece.slice(limit));
  return piece.slice(0, limit);
}

function takeAcross(chunks: Queue<unknown>, size: number): Piece {
  const pieces = [];
  for (let missing = size; missing > 0; ) {
    const piece = takePiece(chunks, missing);
    pieces.push(piece);
    missing -= piece.length;
  }
  if (pieces.length === 1) return pieces[0];
  return typeof pieces[0] === 'string' ? pieces.join('') : Buffer.concat(pieces as Buffer[], size);
}

/** Removes `size` units, which must be there. */
export function take(state: ReadableState, size: number): unknown {
  const { chunks } = state;
  state.length -= size;
  return state.flags & OBJECT_MODE || (chunks.at(0) as Piece).length === size
    ? chunks.shift()
    : takeAcross(chunks, size);
}

export function forgetAwaitedDrains(state: ReadableState): void {
  const awaited = state.awaitDrainWriters;
  if (awaited === null) return;
  if (awaited instanceof Set) awaited.clear();
  else state.awaitDrainWriters = null;
}
