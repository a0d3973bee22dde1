// The functions of node:zlib that take all their input at once.
import { load } from 'eddy:library';
import { isAnyArrayBuffer } from 'native:buffer';
import * as native from 'native:zlib';
import { Buffer } from '../buffer/buffer.ts';
import { bytesOf } from '../buffer/kinds.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateFunction, validateUint32 } from '../core/validate.ts';
import type { Options } from './options.ts';
import type { StreamClass, ZlibBase } from './streams.ts';
import { convert, convertSync } from './whole.ts';

type Input = string | ArrayBufferView | ArrayBufferLike;
type Output = Buffer | { buffer: Buffer; engine: ZlibBase };
type Callback = (error: Error | null, output?: Output) => void;

const VIEWS = ['string', 'Buffer', 'TypedArray', 'DataView'];

function toBytes(input: Input): Uint8Array {
  if (typeof input === 'string') return Buffer.from(input);
  if (ArrayBuffer.isView(input) || isAnyArrayBuffer(input)) return bytesOf(input);
  throw ERR_INVALID_ARG_TYPE('buffer', [...VIEWS, 'ArrayBuffer'], input);
}

export function syncFunction(mode: number, classOf: () => StreamClass) {
  return (input: Input, options?: Options | null): Output => {
    if (!options?.info) return convertSync(mode, toBytes(input), options);
    const engine = new (classOf())(options);
    return { buffer: engine._processChunk(toBytes(input), engine._finishFlushFlag) as Buffer, engine };
  };
}

export function asyncFunction(mode: number, classOf: () => StreamClass) {
  return (input: Input, options: Options | Callback | null | undefined, callback?: Callback): void => {
    if (typeof options === 'function') [options, callback] = [undefined, options];
    validateFunction(callback, 'callback');
    if (options?.info) load('zlib/collect').collect(new (classOf())(options), toBytes(input), callback);
    else convert(mode, toBytes(input), options, callback);
  };
}

function checksumBytes(data: string | ArrayBufferView, value: number): ArrayBufferView {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) throw ERR_INVALID_ARG_TYPE('data', VIEWS, data);
  validateUint32(value, 'value');
  return typeof data === 'string' ? Buffer.from(data) : data;
}

export function crc32(data: string | ArrayBufferView, value = 0): number {
  return native.crc32(checksumBytes(data, value), value);
}

export function crc32c(data: string | ArrayBufferView, value = 0): number {
  return native.crc32c(checksumBytes(data, value), value);
}
