// The Buffer constructor and its static methods.
import { load } from 'eddy:library';
import { callerScript, isAnyArrayBuffer, kUtf8 } from 'native:buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { toFastProperties } from '../core/properties.ts';
import { validateArray, validateInteger, validateNumber } from '../core/validate.ts';
import { warnDeprecated, warnPendingDeprecation } from '../process/warnings.ts';
import { findEncoding, isEncoding, requireEncoding } from './encodings.ts';
import { ERR_BUFFER_OUT_OF_BOUNDS } from './errors.ts';
import { isTypedArray, isUint8Array, sizeOf, validateBytes } from './kinds.ts';
import {
  allocateAligned,
  allocateAlone,
  allocateShared,
  bufferFromText,
  copyOf,
  FastBuffer,
  MAX_LENGTH,
  settings,
} from './memory.ts';
import { addBufferMethods, compareBytes, fillBytes, fillEncoding } from './methods.ts';
import { textSize } from './text.ts';

export { bufferOver } from './memory.ts';

export type Buffer = FastBuffer;

const SOURCES = ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'];
const CONSTRUCTOR_WARNING =
  'Buffer() is deprecated due to security and usability issues. ' +
  'Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.';

function fromString(text: string, encoding: unknown): Buffer {
  return bufferFromText(text, typeof encoding === 'string' && encoding !== '' ? requireEncoding(encoding) : kUtf8);
}

function fromMemory(memory: ArrayBufferLike, offset: unknown, length: unknown): Buffer {
  const start = Number(offset) || 0;
  if (start > memory.byteLength) throw ERR_BUFFER_OUT_OF_BOUNDS('offset');
  // Without a length, the view follows a resizable buffer.
  if (length === undefined) return new FastBuffer(memory, start);
  const size = Math.max(Number(length) || 0, 0);
  if (start + size > memory.byteLength) throw ERR_BUFFER_OUT_OF_BOUNDS('length');
  return new FastBuffer(memory, start, size);
}

interface Source {
  length?: unknown;
  buffer?: unknown;
  type?: unknown;
  data?: unknown;
  valueOf?(): unknown;
  [Symbol.toPrimitive]?(hint: string): unknown;
}

function fromObject(value: Source, second: unknown, third: unknown): Buffer | undefined {
  if (isUint8Array(value) || Array.isArray(value)) return copyOf(value);
  if (isAnyArrayBuffer(value)) return fromMemory(value as ArrayBufferLike, second, third);
  const inner = value.valueOf?.();
  if (inner !== value && (typeof inner === 'string' || (typeof inner === 'object' && inner !== null))) {
    return from(inner, second, third);
  }
  if (typeof value.length === 'number') return value.length > 0 ? copyOf(value as ArrayLike<number>) : new FastBuffer();
  if (value.length !== undefined || isAnyArrayBuffer(value.buffer)) return new FastBuffer();
  if (value.type === 'Buffer' && Array.isArray(value.data)) return copyOf(value.data);
  const primitive = typeof value[Symbol.toPrimitive] === 'function' && value[Symbol.toPrimitive]?.('string');
  return typeof primitive === 'string' ? fromString(primitive, second) : undefined;
}

function from(value: unknown, encodingOrOffset?: unknown, length?: unknown): Buffer {
  if (typeof value === 'string') return fromString(value, encodingOrOffset);
  const made = typeof value === 'object' && value !== null ? fromObject(value, encodingOrOffset, length) : undefined;
  if (made === undefined) throw ERR_INVALID_ARG_TYPE('first argument', SOURCES, value);
  return made;
}

function copyBytesFrom(view: ArrayBufferView, offset?: number, length?: number): Buffer {
  if (!isTypedArray(view)) throw ERR_INVALID_ARG_TYPE('view', 'TypedArray', view);
  if (offset !== undefined) validateInteger(offset, 'offset', 0);
  if (length !== undefined) validateInteger(length, 'length', 0);
  const start = offset ?? 0;
  const count = Math.min(length ?? view.length, view.length - start);
  if (count <= 0) return new FastBuffer();
  const width = view.BYTES_PER_ELEMENT;
  return copyOf(new Uint8Array(view.buffer, view.byteOffset + start * width, count * width));
}

function checkedSize(size: number): number {
  validateNumber(size, 'size', 0, MAX_LENGTH);
  return Math.trunc(size);
}

function aligned(size: number, alignment: number): Buffer {
  validateInteger(alignment, 'alignment', 1, 2 ** 30);
  if (alignment & (alignment - 1)) throw ERR_INVALID_ARG_VALUE('alignment', alignment, 'must be a power of two');
  return allocateAligned(size, alignment);
}

function alloc(size: number, fill?: unknown, encoding?: string): Buffer {
  const count = checkedSize(size);
  if (fill === undefined || fill === 0 || count === 0) return new FastBuffer(count);
  const buffer = allocateAlone(count);
  fillBytes(buffer, fill, 0, count, fillEncoding(fill, encoding));
  return buffer;
}

function allocUnsafe(size: number, alignment?: number): Buffer {
  return alignment === undefined ? allocateShared(checkedSize(size)) : aligned(checkedSize(size), alignment);
}

function allocUnsafeSlow(size: number, alignment?: number): Buffer {
  return alignment === undefined ? allocateAlone(checkedSize(size)) : aligned(checkedSize(size), alignment);
}

function isBuffer(value: unknown): value is Buffer {
  return value instanceof FastBuffer;
}

function compare(buf1: Uint8Array, buf2: Uint8Array): number {
  validateBytes(buf1, 'buf1');
  validateBytes(buf2, 'buf2');
  return compareBytes(buf1, buf2);
}

function concat(list: readonly Uint8Array[], length?: number): Buffer {
  validateArray(list, 'list');
  if (list.length === 0) return new FastBuffer();
  if (length !== undefined) validateInteger(length, 'length', 0, MAX_LENGTH);
  let total = 0;
  for (let i = 0; i < list.length; i++) {
    const part: unknown = list[i];
    if (!isUint8Array(part)) throw ERR_INVALID_ARG_TYPE(`list[${i}]`, ['Buffer', 'Uint8Array'], part);
    total += sizeOf(part);
  }
  const size = length ?? total;
  const whole = allocateShared(size);
  let filled = 0;
  for (let i = 0; i < list.length && filled < size; i++) {
    const part = list[i];
    const count = Math.min(sizeOf(part), size - filled);
    if (count > 0)
      whole.set(count === sizeOf(part) ? part : new Uint8Array(part.buffer, part.byteOffset, count), filled);
    filled += count;
  }
  return filled < size ? whole.fill(0, filled) : whole;
}

function byteLength(string: string | ArrayBufferView | ArrayBufferLike, encoding?: string | null): number {
  if (typeof string === 'string') return textSize(string, encoding ? (findEncoding(encoding) ?? kUtf8) : kUtf8);
  if (ArrayBuffer.isView(string) || isAnyArrayBuffer(string)) return string.byteLength;
  throw ERR_INVALID_ARG_TYPE('string', ['string', 'Buffer', 'ArrayBuffer'], string);
}

const statics = {
  poolSize: settings.owner.poolSize,
  from,
  copyBytesFrom,
  of: (...bytes: number[]): Buffer => new FastBuffer(bytes),
  alloc,
  allocUnsafe,
  allocUnsafeSlow,
  isBuffer,
  compare,
  isEncoding,
  concat,
  byteLength,
  stringLength: (input: ArrayBufferView | ArrayBufferLike, encoding = 'utf8'): number =>
    load('buffer/analysis').stringLength(input, encoding),
};

/** Finding the caller is slow, and old packages use the constructor in loops. */
let callersToCheck = 10_000;

function warnOfConstructor(): void {
  callersToCheck--;
  if (/[\\/]node_modules[\\/]/.test(callerScript() ?? '')) {
    warnPendingDeprecation(CONSTRUCTOR_WARNING, 'DEP0005');
  } else {
    callersToCheck = 0;
    warnDeprecated(CONSTRUCTOR_WARNING, 'DEP0005');
  }
}

function construct(value: unknown, encodingOrOffset?: unknown, length?: unknown): Buffer {
  if (callersToCheck > 0) warnOfConstructor();
  if (typeof value !== 'number') return from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') throw ERR_INVALID_ARG_TYPE('string', 'string', value);
  return alloc(value);
}

export const Buffer = Object.assign(construct, statics, {
  prototype: FastBuffer.prototype,
}) as unknown as typeof statics & {
  new (value: unknown, encodingOrOffset?: unknown, length?: unknown): Buffer;
  prototype: Buffer;
};

settings.owner = Buffer;
Object.defineProperties(Buffer, {
  name: { value: 'Buffer' },
  [Symbol.species]: { value: FastBuffer, configurable: true },
});
Object.setPrototypeOf(Buffer, Uint8Array);
Object.assign(Buffer.prototype, { constructor: Buffer });
addBufferMethods(Buffer.prototype);
toFastProperties(Buffer);
