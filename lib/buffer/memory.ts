// Where Buffers get their memory. Making an ArrayBuffer is slow, so small ones share a pool.
import { alignedOffset, allocate, allocatePool, kUtf8 } from 'native:buffer';
import type { BufferMethods } from './methods.ts';
import { textSize, writeText } from './text.ts';

/** The class of every Buffer. `Buffer` shares its prototype, and adds the checks that this leaves out. */
export class FastBuffer extends Uint8Array<ArrayBufferLike> {
  // The implicit constructor spreads its arguments, which is slower.
  constructor(source?: number | ArrayLike<number> | ArrayBufferLike, offset?: number, length?: number) {
    super(source as ArrayBuffer, offset, length);
  }
}

export interface FastBuffer extends BufferMethods {
  fill(value: unknown, start?: number | string, end?: number | string, encoding?: string): this;
  includes(value: string | number | Uint8Array, from?: number | string, encoding?: string): boolean;
  indexOf(value: string | number | Uint8Array, from?: number | string, encoding?: string): number;
  lastIndexOf(value: string | number | Uint8Array, from?: number | string, encoding?: string): number;
  slice(start?: number, end?: number): FastBuffer & Uint8Array<ArrayBuffer>;
  subarray(start?: number, end?: number): FastBuffer;
  toString(encoding?: string, start?: number, end?: number): string;
}

export const MAX_LENGTH = Number.MAX_SAFE_INTEGER;
/** V8 keeps a typed array up to this size inside its own heap, which is cheaper than any other memory. */
const LARGEST_IN_HEAP = 64;

/** The object whose `poolSize` programs may set. */
export const settings = { owner: { poolSize: 64 * 1024 } };

let poolMemory: ArrayBufferLike | undefined;
let pool = new Uint8Array(0);
let used = 0;

function reserve(size: number): void {
  if (poolMemory !== undefined && used + size <= pool.length) return;
  const memory = allocatePool(Math.max(settings.owner.poolSize, size));
  poolMemory = memory;
  pool = new Uint8Array(memory);
  used = 0;
}

function take(size: number): FastBuffer {
  const buffer = new FastBuffer(poolMemory, used, size);
  used = (used + size + 7) & ~7; // So that any typed array can view a Buffer.
  return buffer;
}

const isPooled = (size: number): boolean => size < settings.owner.poolSize >>> 1;

/** A view of the memory, with no checks. */
export function bufferOver(memory: ArrayBufferLike, offset?: number, length?: number): FastBuffer {
  return new FastBuffer(memory, offset, length);
}

/** Not initialized, and with an ArrayBuffer of its own. */
export function allocateAlone(size: number): FastBuffer {
  return new FastBuffer(size <= LARGEST_IN_HEAP ? size : allocate(size));
}

/** Not initialized. `size` is a whole number. */
export function allocateShared(size: number): FastBuffer {
  if (size === 0 || !isPooled(size)) return allocateAlone(size);
  reserve(size);
  return take(size);
}

export function allocateAligned(size: number, alignment: number): FastBuffer {
  const memory = allocate(size + alignment);
  return new FastBuffer(memory, alignedOffset(memory, alignment), size);
}

export function copyOf(source: ArrayLike<number>): FastBuffer {
  if (!isPooled(source.length) && !ArrayBuffer.isView(source)) return new FastBuffer(source);
  const buffer = allocateShared(Math.max(Math.trunc(source.length), 0));
  buffer.set(source);
  return buffer;
}

export function bufferFromText(text: string, encoding: number): FastBuffer {
  if (text.length === 0) return new FastBuffer();
  // With room for the worst case, the text need not be measured first.
  let room = text.length * 3;
  if (used + room > pool.length || !isPooled(room)) room = textSize(text, encoding);
  if (isPooled(room)) {
    reserve(room);
    return take(writeText(text, encoding, pool, used, used + room));
  }
  const buffer = allocateAlone(room);
  const size = writeText(text, encoding, buffer, 0, room);
  return size === room ? buffer : new FastBuffer(buffer.buffer, 0, size);
}

/** A plain Uint8Array that fills an ArrayBuffer of its own, as web APIs give. */
export function encodeUtf8(text: string): Uint8Array<ArrayBuffer> {
  if (text.length <= LARGEST_IN_HEAP) {
    // Writing into a small array from native code would move it out of V8's heap.
    reserve(text.length * 3);
    const size = writeText(text, kUtf8, pool, used, pool.length);
    const bytes = new Uint8Array(size);
    for (let i = 0; i < size; i++) bytes[i] = pool[used + i];
    return bytes;
  }
  const size = textSize(text, kUtf8);
  const bytes = new Uint8Array(allocate(size));
  writeText(text, kUtf8, bytes, 0, size);
  return bytes;
}
