// Bytes on their way in and out: the forms that callers may pass, and those they may ask for.
import './configure.ts';
import { kHex, kUtf8 } from 'native:buffer';
import { Buffer, bufferOver } from '../buffer/buffer.ts';
import { findEncoding } from '../buffer/encodings.ts';
import { bytesOf } from '../buffer/kinds.ts';
import { FastBuffer } from '../buffer/memory.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { isAnyArrayBuffer } from '../util/types.ts';

export type Binary = ArrayBufferView | ArrayBufferLike;
export type BinaryLike = string | Binary;
export type Callback<T> = (error?: Error | null, value?: T) => void;

export const MAX_INT32 = 2 ** 31 - 1;
export const BINARY_TYPES = ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];
export const NO_BYTES = new Uint8Array(0);

export const isBinary = (value: unknown): value is Binary => ArrayBuffer.isView(value) || isAnyArrayBuffer(value);
export const isBinaryLike = (value: unknown): value is BinaryLike => typeof value === 'string' || isBinary(value);

export function requireBinary(value: unknown, name: string): Uint8Array {
  if (!isBinary(value)) throw ERR_INVALID_ARG_TYPE(name, BINARY_TYPES, value);
  return bytesOf(value);
}

export function toBytes(value: unknown, name: string, encoding?: string | null): Uint8Array {
  if (typeof value === 'string') return Buffer.from(value, encoding === 'buffer' ? 'utf8' : (encoding ?? 'utf8'));
  if (!isBinary(value)) throw ERR_INVALID_ARG_TYPE(name, ['string', ...BINARY_TYPES], value);
  return bytesOf(value);
}

/** Checks the argument of an `update`, and returns the encoding in which native code is to read it. */
export function inputEncoding(data: unknown, encoding: unknown): number {
  if (typeof data !== 'string') {
    if (ArrayBuffer.isView(data)) return kUtf8;
    throw ERR_INVALID_ARG_TYPE('data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
  const id = encoding === undefined ? kUtf8 : (findEncoding(encoding) ?? kUtf8);
  if (id === kHex && data.length % 2 === 1) {
    throw ERR_INVALID_ARG_VALUE('encoding', encoding, `is invalid for data of length ${data.length}`);
  }
  return id;
}

export function present(bytes: ArrayBufferLike, encoding?: string | null): Buffer | string {
  const buffer = bufferOver(bytes);
  return encoding && encoding !== 'buffer' ? buffer.toString(encoding) : buffer;
}

/** Native code writes short results here. Were it to write to a small array, that would leave V8's heap, which is slow. */
export const scratch = new Uint8Array(new ArrayBuffer(64));

/** A result that is either its own memory, or a number of bytes in `scratch`. */
export function collect(result: number | ArrayBuffer): Buffer {
  if (typeof result !== 'number') return bufferOver(result);
  const bytes = new FastBuffer(result);
  for (let i = 0; i < result; i++) bytes[i] = scratch[i];
  return bytes;
}

export const copyBytes = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer;
export const toText = (bytes: Binary, encoding: string): string => Buffer.from(bytesOf(bytes)).toString(encoding);
export const toBigInt = (bytes: Binary): bigint => BigInt(`0x0${toText(bytes, 'hex')}`);

export function fromBigInt(number: bigint | number): Uint8Array {
  const digits = number.toString(16);
  return Buffer.from(digits.length % 2 === 0 ? digits : `0${digits}`, 'hex');
}

/** The end of a native job: passes its error, or its converted result, to `callback`. */
export function settle<T, R>(callback: Callback<R>, convert: (value: T) => R): (error: Error | null, value: T) => void {
  return (error, value) => {
    if (error) callback(error);
    else callback(null, convert(value));
  };
}
