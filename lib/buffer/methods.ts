// Buffer.prototype. Every method also works on a plain Uint8Array.
import { load } from 'eddy:library';
import * as native from 'native:buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { kInspect } from '../core/properties.ts';
import { validateInteger, validateString } from '../core/validate.ts';
import { encodingId, requireEncoding } from './encodings.ts';
import {
  ERR_BUFFER_OUT_OF_BOUNDS,
  ERR_INDEX_OUT_OF_RANGE,
  ERR_INVALID_BUFFER_SIZE,
  ERR_NOT_A_STRING,
} from './errors.ts';
import { isUint8Array, sizeOf, validateBytes } from './kinds.ts';
import { bufferFromText, FastBuffer, MAX_LENGTH } from './memory.ts';
import { numberMethods } from './numbers.ts';
import { includes, indexOf, lastIndexOf } from './search.ts';
import { readText, writeText } from './text.ts';

const { kUtf8, kUtf16, kLatin1, kAscii, kBase64, kBase64Url, kHex } = native;

/** Up to this many bytes, a loop is quicker than a native call. */
const SHORT = 32;
const { copyWithin, fill: fillWithByte } = Uint8Array.prototype;

/** As the language's own methods read an index, with NaN as 0. */
const toInteger = (value: unknown): number => Math.trunc(value as number) || 0;

/** Counts from the end if it is negative. */
function relativeIndex(value: unknown, length: number): number {
  const index = toInteger(value);
  return index < 0 ? Math.max(index + length, 0) : Math.min(index, length);
}

function indexOr(fallback: number, value: unknown, name: string, max: number): number {
  if (value === undefined) return fallback;
  validateInteger(value, name, 0, max);
  return value;
}

function copyIndex(value: unknown, name: string): number {
  const index = Math.floor(value as number) || 0;
  if (index < 0) throw ERR_OUT_OF_RANGE(name, '>= 0', index);
  return index;
}

export function compareBytes(first: Uint8Array, second: Uint8Array): number {
  const shared = Math.min(first.length, second.length);
  // Unequal data usually differs early.
  const tried = shared <= SHORT ? shared : 2;
  for (let i = 0; i < tried; i++) if (first[i] !== second[i]) return first[i] < second[i] ? -1 : 1;
  return tried === shared ? Math.sign(first.length - second.length) : native.compare(first, second);
}

export function fillBytes(bytes: Uint8Array, value: unknown, start: number, end: number, encoding: number): void {
  if (end > sizeOf(bytes)) throw ERR_BUFFER_OUT_OF_BOUNDS();
  if (start >= end) return;
  if (value === '' || (typeof value !== 'string' && !ArrayBuffer.isView(value))) {
    fillWithByte.call(bytes, Number(value), start, end);
    return;
  }
  const pattern = typeof value === 'string' ? bufferFromText(value, encoding) : value;
  if (pattern.byteLength === 0) throw ERR_INVALID_ARG_VALUE('value', value);
  native.repeat(bytes, start, end, pattern);
}

/** An encoding counts only when the filling is text. */
export function fillEncoding(value: unknown, encoding: unknown): number {
  if (typeof value !== 'string' || encoding === undefined || encoding === null) return kUtf8;
  validateString(encoding, 'encoding');
  return encodingId(encoding);
}

function swap<T extends Uint8Array>(bytes: T, width: number): T {
  const { length } = bytes;
  if (length % width !== 0) throw ERR_INVALID_BUFFER_SIZE(width * 8);
  if (length > SHORT) {
    native.swapBytes(bytes, width);
    return bytes;
  }
  for (let word = 0; word < length; word += width) {
    for (let low = word, high = word + width - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
  return bytes;
}

function sliceAs(encoding: number) {
  return function (this: Uint8Array, from?: number, to?: number): string {
    const start = toInteger(from);
    const end = to === undefined ? this.byteLength : toInteger(to);
    if (start < 0 || end < 0 || (end > this.byteLength && end > start)) throw ERR_INDEX_OUT_OF_RANGE();
    return start < end ? readText(this, encoding, start, end) : '';
  };
}

function writeAs(encoding: number, cutsLength: boolean) {
  return function (this: Uint8Array, text: string, offset?: number, length?: number): number {
    const size = this.byteLength;
    const start = toInteger(offset);
    const count = length === undefined ? size - start : toInteger(length);
    if (start < 0 || start > size) throw ERR_BUFFER_OUT_OF_BOUNDS('offset');
    if (count < 0 || (count > size - start && !cutsLength)) throw ERR_BUFFER_OUT_OF_BOUNDS('length');
    if (typeof text !== 'string') throw ERR_NOT_A_STRING();
    return writeText(text, encoding, this, start, Math.min(start + count, size));
  };
}

const ownMethods = {
  asciiSlice: sliceAs(kAscii),
  base64Slice: sliceAs(kBase64),
  base64urlSlice: sliceAs(kBase64Url),
  latin1Slice: sliceAs(kLatin1),
  hexSlice: sliceAs(kHex),
  ucs2Slice: sliceAs(kUtf16),
  utf8Slice: sliceAs(kUtf8),
  asciiWrite: writeAs(kAscii, false),
  base64Write: writeAs(kBase64, true),
  base64urlWrite: writeAs(kBase64Url, true),
  latin1Write: writeAs(kLatin1, false),
  hexWrite: writeAs(kHex, true),
  ucs2Write: writeAs(kUtf16, true),
  utf8Write: writeAs(kUtf8, false),

  write(this: Uint8Array, text: string, offset?: number | string, length?: number | string, encoding?: string): number {
    const size = this.length;
    let start = 0;
    let end = size;
    if (typeof offset === 'string' && length === undefined) {
      encoding = offset;
    } else if (offset !== undefined) {
      start = indexOr(0, offset, 'offset', size);
      if (typeof length === 'string') encoding = length;
      else end = Math.min(start + indexOr(size, length, 'length', size), size);
    }
    const id = encoding ? requireEncoding(encoding) : kUtf8;
    if (typeof text !== 'string') throw ERR_NOT_A_STRING();
    return writeText(text, id, this, start, end);
  },

  copy(
    this: Uint8Array,
    target: ArrayBufferView,
    targetStart?: number,
    sourceStart?: number,
    sourceEnd?: number,
  ): number {
    if (!ArrayBuffer.isView(this)) throw ERR_INVALID_ARG_TYPE('source', ['Buffer', 'Uint8Array'], this);
    if (!ArrayBuffer.isView(target)) throw ERR_INVALID_ARG_TYPE('target', ['Buffer', 'Uint8Array'], target);
    const size = this.byteLength;
    const at = targetStart === undefined ? 0 : copyIndex(targetStart, 'targetStart');
    const start = sourceStart === undefined ? 0 : Math.floor(sourceStart) || 0;
    if (start < 0 || start > size) throw ERR_OUT_OF_RANGE('sourceStart', `>= 0 && <= ${size}`, start);
    const end = sourceEnd === undefined ? size : Math.min(copyIndex(sourceEnd, 'sourceEnd'), size);
    const count = Math.min(end - start, target.byteLength - at);
    if (count <= 0) return 0;
    const areBytes = isUint8Array(this) && isUint8Array(target);
    if (areBytes && count === size) target.set(this, at);
    else if (areBytes && (this as Uint8Array) === target) copyWithin.call(target, at, start, start + count);
    else native.copy(this, start, start + count, target, at);
    return count;
  },

  equals(this: Uint8Array, otherBuffer: Uint8Array): boolean {
    validateBytes(otherBuffer, 'otherBuffer');
    return this.byteLength === otherBuffer.byteLength && compareBytes(this, otherBuffer) === 0;
  },

  compare(
    this: Uint8Array,
    target: Uint8Array,
    targetStart?: number,
    targetEnd?: number,
    sourceStart?: number,
    sourceEnd?: number,
  ): number {
    validateBytes(target, 'target');
    if (arguments.length === 1) return compareBytes(this, target);
    const otherStart = indexOr(0, targetStart, 'targetStart', MAX_LENGTH);
    const otherEnd = indexOr(target.length, targetEnd, 'targetEnd', target.length);
    const start = indexOr(0, sourceStart, 'sourceStart', MAX_LENGTH);
    const end = indexOr(this.length, sourceEnd, 'sourceEnd', this.length);
    return native.compareRanges(this, start, end, target, otherStart, otherEnd);
  },

  toJSON(this: Uint8Array): { type: 'Buffer'; data: number[] } {
    const data = new Array<number>(this.length);
    for (let i = 0; i < data.length; i++) data[i] = this[i];
    return { type: 'Buffer', data };
  },

  swap16<T extends Uint8Array>(this: T): T {
    return swap(this, 2);
  },
  swap32<T extends Uint8Array>(this: T): T {
    return swap(this, 4);
  },
  swap64<T extends Uint8Array>(this: T): T {
    return swap(this, 8);
  },

  inspect(this: Uint8Array, _depth?: number, options?: object): string {
    return load('buffer/inspect').inspectBuffer(this, options);
  },
};

/** These differ from Uint8Array's own. */
const overrides = {
  indexOf,
  lastIndexOf,
  includes,

  toString(this: Uint8Array, encoding?: unknown, from?: unknown, to?: unknown): string {
    const size = this.length;
    const start = from === undefined ? 0 : Math.max(toInteger(from), 0);
    const end = to === undefined ? size : Math.min(toInteger(to), size);
    return start < end ? readText(this, encoding === undefined ? kUtf8 : requireEncoding(encoding), start, end) : '';
  },

  fill(this: Uint8Array, value: unknown, offset?: unknown, limit?: unknown, encoding?: unknown): Uint8Array {
    if (typeof value === 'string' && (offset === undefined || typeof offset === 'string')) {
      encoding = offset;
      offset = undefined;
    } else if (typeof value === 'string' && typeof limit === 'string') {
      encoding = limit;
      limit = undefined;
    }
    const id = fillEncoding(value, encoding);
    const start = indexOr(0, offset, 'offset', MAX_LENGTH);
    fillBytes(
      this,
      value,
      start,
      indexOr(this.length, offset === undefined ? undefined : limit, 'end', this.length),
      id,
    );
    return this;
  },

  subarray(this: Uint8Array, from?: number, to?: number): FastBuffer {
    const { length } = this;
    const start = relativeIndex(from, length);
    const end = to === undefined ? length : relativeIndex(to, length);
    return new FastBuffer(this.buffer, this.byteOffset + start, Math.max(end - start, 0));
  },

  slice(this: Uint8Array, start?: number, end?: number): Uint8Array {
    return this.subarray(start, end);
  },
};

type NumberMethods = typeof numberMethods;
type OwnMethods = typeof ownMethods;
export interface BufferMethods extends NumberMethods, OwnMethods {}

function aliasOf(key: 'buffer' | 'byteOffset'): PropertyDescriptor {
  return {
    enumerable: true,
    get(this: unknown) {
      return isUint8Array(this) ? this[key] : undefined;
    },
  };
}

export function addBufferMethods(prototype: object): void {
  const aliases = { toLocaleString: overrides.toString, [kInspect]: ownMethods.inspect };
  Object.assign(prototype, numberMethods, ownMethods, overrides, aliases);
  Object.defineProperties(prototype, { parent: aliasOf('buffer'), offset: aliasOf('byteOffset') });
}
