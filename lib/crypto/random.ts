import { fillRandom, fillRandomSync } from 'native:crypto_random';
import type { Buffer } from '../buffer/buffer.ts';
import { bytesOf } from '../buffer/kinds.ts';
import { allocateAlone } from '../buffer/memory.ts';
import { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { validateBoolean, validateFunction, validateNumber, validateObject } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { type Binary, type Callback, isBinary, MAX_INT32, settle } from './data.ts';

// OpenSSL makes 4 KiB in about twice the time of 16 bytes, so small requests are served from a reserve.
const RESERVE_SIZE = 4096;
const LARGEST_FROM_RESERVE = 128;
const reserve = new Uint8Array(RESERVE_SIZE);
let used = RESERVE_SIZE;

/** Fills `target` from `start` up to `end`. */
export function fillNow(target: Uint8Array, start: number, end: number): void {
  if (end - start > LARGEST_FROM_RESERVE) {
    fillRandomSync(target.subarray(start, end));
    return;
  }
  if (used + end - start > RESERVE_SIZE) {
    fillRandomSync(reserve);
    used = 0;
  }
  let from = used;
  for (let i = start; i < end; i++) {
    target[i] = reserve[from];
    reserve[from++] = 0;
  }
  used = from;
}

function checkCount(count: unknown, name: string, unit: number, most: number): number {
  validateNumber(count, name);
  const bytes = count * unit;
  if (!(bytes >= 0 && bytes <= most)) throw ERR_OUT_OF_RANGE(name, `>= 0 && <= ${most}`, bytes);
  return bytes >>> 0;
}

/** The first and last byte of a range that is given in elements. */
function rangeOf(target: Binary, offset: unknown, size: unknown): [number, number] {
  if (!isBinary(target)) throw ERR_INVALID_ARG_TYPE('buf', ['ArrayBuffer', 'ArrayBufferView'], target);
  const unit = (target as Uint8Array).BYTES_PER_ELEMENT ?? 1;
  const { byteLength } = target;
  const start = checkCount(offset, 'offset', unit, Math.min(byteLength, MAX_INT32));
  const end = size === undefined ? byteLength : start + checkCount(size, 'size', unit, MAX_INT32);
  if (end > byteLength) throw ERR_OUT_OF_RANGE('size + offset', `<= ${byteLength}`, end);
  return [start, end];
}

export function randomFillSync<T extends Binary>(target: T, offset = 0, size?: number): T {
  const [start, end] = rangeOf(target, offset, size);
  fillNow(bytesOf(target), start, end);
  return target;
}

export function randomFill<T extends Binary>(target: T, ...rest: (number | Callback<T> | undefined)[]): void {
  const found = rest.findIndex((argument) => typeof argument === 'function');
  const count = found === 0 || found === 1 ? found : 2;
  const [start, end] = rangeOf(target, count > 0 ? rest[0] : 0, count > 1 ? rest[1] : undefined);
  const callback = rest[count];
  validateFunction(callback, 'callback');
  if (start === end) {
    callback(null, target);
    return;
  }
  // The job fills memory of its own, as the target may be moved or shrunk meanwhile.
  const bytes = allocateAlone(end - start);
  const deliver = (): T => {
    if (target.byteLength >= end) bytesOf(target).set(bytes, start);
    return target;
  };
  fillRandom(bytes, settle(callback, deliver));
}

export function randomBytes(size: number): Buffer;
export function randomBytes(size: number, callback: Callback<Buffer>): undefined;
export function randomBytes(size: number, callback?: Callback<Buffer>): Buffer | undefined {
  const count = checkCount(size, 'size', 1, MAX_INT32);
  if (callback !== undefined) validateFunction(callback, 'callback');
  const bytes = allocateAlone(count);
  if (callback === undefined) {
    fillNow(bytes, 0, count);
    return bytes;
  }
  fillRandom(
    bytes,
    settle(callback, () => bytes),
  );
  return undefined;
}

const SPAN = 2 ** 48;
const scratch = new Uint8Array(16);

function below(limit: number): number {
  // Values past the last whole multiple of the limit would favour small results.
  const fair = SPAN - (SPAN % limit);
  for (;;) {
    fillNow(scratch, 0, 6);
    let value = 0;
    for (let i = 0; i < 6; i++) value = value * 256 + scratch[i];
    if (value < fair) return value % limit;
  }
}

function validateSafe(value: unknown, name: string): asserts value is number {
  if (!Number.isSafeInteger(value)) throw ERR_INVALID_ARG_TYPE(name, 'a safe integer', value);
}

export function randomInt(first: number, second?: number | Callback<number>, third?: Callback<number>): unknown {
  const hasMin = second !== undefined && typeof second !== 'function';
  const min = hasMin ? first : 0;
  const max = hasMin ? second : first;
  const callback = hasMin ? third : second;
  if (callback !== undefined) validateFunction(callback, 'callback');
  validateSafe(min, 'min');
  validateSafe(max, 'max');
  if (max <= min) throw ERR_OUT_OF_RANGE('max', `greater than the value of "min" (${min})`, max);
  if (max - min >= SPAN) throw ERR_OUT_OF_RANGE(hasMin ? 'max - min' : 'max', `<= ${SPAN - 1}`, max - min);
  const value = min + below(max - min);
  return callback === undefined ? value : nextTick(callback, undefined, value);
}

interface UuidOptions {
  disableEntropyCache?: boolean;
}

const DIGITS = Uint8Array.from('0123456789abcdef', (digit) => digit.charCodeAt(0));
const DIGIT_PLACES = Uint8Array.of(0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34);
const uuidCodes: number[] = new Array(36).fill('-'.charCodeAt(0));

function drawUuid(options: UuidOptions | undefined): void {
  if (options !== undefined) validateObject(options, 'options');
  const isFresh = options?.disableEntropyCache === undefined ? false : options.disableEntropyCache;
  validateBoolean(isFresh, 'options.disableEntropyCache');
  if (isFresh) fillRandomSync(scratch);
  else fillNow(scratch, 0, 16);
}

function formatUuid(version: number): string {
  scratch[6] = (scratch[6] & 0x0f) | (version << 4);
  scratch[8] = (scratch[8] & 0x3f) | 0x80;
  for (let i = 0; i < 16; i++) {
    uuidCodes[DIGIT_PLACES[i]] = DIGITS[scratch[i] >> 4];
    uuidCodes[DIGIT_PLACES[i] + 1] = DIGITS[scratch[i] & 15];
  }
  return String.fromCharCode.apply(null, uuidCodes);
}

export function randomUUID(options?: UuidOptions): string {
  drawUuid(options);
  return formatUuid(4);
}

export function randomUUIDv7(options?: UuidOptions): string {
  drawUuid(options);
  for (let i = 5, time = Date.now(); i >= 0; i--, time = Math.floor(time / 256)) scratch[i] = time % 256;
  return formatUuid(7);
}
