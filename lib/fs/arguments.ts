// Checks the arguments that many operations share, and turns them into what native code takes.
import { load } from 'eddy:library';
import { Buffer } from '../buffer/buffer.ts';
import { isEncoding } from '../buffer/encodings.ts';
import { isUint8Array } from '../buffer/kinds.ts';
import { defineError, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateAbortSignal, validateInt32, validateInteger, validateUint32 } from '../core/validate.ts';
import type { AbortSignal } from '../events/abort.ts';
import { constants } from './constants.ts';

export type Path = string | Uint8Array;
export type Name = string | Buffer;

export interface Options {
  encoding?: string | null;
  signal?: AbortSignal;
  [other: string]: unknown;
}

export const NO_OPTIONS: Options = Object.freeze({});

/** A file URL becomes its path, and anything else stays as it is. */
export function withoutUrl(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || isUint8Array(value)) return value;
  return load('url/file-url').toPathIfFileURL(value);
}

export function toPath(value: unknown, name = 'path'): Path {
  if (typeof value === 'string' && !value.includes('\0')) return value;
  const path = withoutUrl(value);
  if (typeof path !== 'string' && !isUint8Array(path)) {
    throw ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'URL'], path);
  }
  if (typeof path === 'string' ? path.includes('\0') : path.includes(0)) {
    throw ERR_INVALID_ARG_VALUE(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  }
  return path;
}

export const textOf = (path: Path): string => (typeof path === 'string' ? path : Buffer.from(path).toString());

export function toFd(value: unknown): number {
  if (typeof value !== 'number' || (value | 0) !== value || value < 0) validateInt32(value, 'fd', 0);
  return value;
}

export function toMode(value: unknown, name = 'mode'): number {
  if (typeof value === 'string') {
    if (!/^[0-7]+$/.test(value)) {
      throw ERR_INVALID_ARG_VALUE(name, value, 'must be a 32-bit unsigned integer or an octal string');
    }
    return toMode(Number.parseInt(value, 8), name);
  }
  validateUint32(value, name);
  return value;
}

const ERR_MODE_TYPE = defineError('ERR_INVALID_ARG_TYPE', TypeError, 'mode must be int32 or null/undefined');
const ERR_MODE_RANGE = defineError('ERR_OUT_OF_RANGE', RangeError, (mode: number) =>
  Number.isFinite(mode) ? 'mode is out of range: >= 0 && <= 7' : 'mode is out of range',
);

/** The three flags of `access` or of `copyFile`. */
export function toModeBits(value: unknown): number {
  const mode = value ?? 0;
  if (typeof mode !== 'number') throw ERR_MODE_TYPE();
  if (!(mode > -1 && mode < 8)) throw ERR_MODE_RANGE(mode);
  return mode | 0;
}

export function toOwner(value: unknown, name: string): number {
  validateInteger(value, name, -1, 2 ** 32 - 1);
  return value;
}

export function toSize(value: unknown = 0): number {
  validateInteger(value, 'len');
  return Math.max(value, 0);
}

/** Seconds since 1970. A negative number means now. */
export function toSeconds(time: unknown, name = 'time'): number {
  if (typeof time === 'string' && !Number.isNaN(Number(time))) return Number(time);
  if (typeof time === 'number' && Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if (load('util/types').isDate(time)) return time.getTime() / 1000;
  throw ERR_INVALID_ARG_TYPE(name, ['Date', 'Time in seconds'], time);
}

const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND, O_EXCL, O_SYNC } = constants;
const FLAGS = new Map<unknown, number>();
for (const [names, flags] of Object.entries({
  r: 0,
  'rs sr': O_SYNC,
  w: O_CREAT | O_TRUNC,
  'wx xw': O_CREAT | O_TRUNC | O_EXCL,
  a: O_CREAT | O_APPEND,
  'ax xa': O_CREAT | O_APPEND | O_EXCL,
  'as sa': O_CREAT | O_APPEND | O_SYNC,
})) {
  for (const name of names.split(' ')) {
    FLAGS.set(name, flags | (name.includes('r') ? O_RDONLY : O_WRONLY)).set(`${name}+`, flags | O_RDWR);
  }
}

export function toFlags(value: unknown, name = 'flags'): number {
  if (typeof value === 'number') {
    validateInt32(value, name);
    return value;
  }
  const flags = FLAGS.get(value ?? 'r');
  if (flags === undefined) throw ERR_INVALID_ARG_VALUE(name, value);
  return flags;
}

export function validateEncoding(encoding: unknown): void {
  if (encoding && encoding !== 'buffer' && !isEncoding(encoding)) {
    throw ERR_INVALID_ARG_VALUE('encoding', encoding, 'is invalid encoding');
  }
}

/** Options may be just an encoding. The result may be the caller's object: do not change it. */
export function toOptions(value: unknown): Options {
  if (value === undefined || value === null || typeof value === 'function') return NO_OPTIONS;
  if (typeof value !== 'string' && typeof value !== 'object') {
    throw ERR_INVALID_ARG_TYPE('options', ['string', 'Object'], value);
  }
  const options = (typeof value === 'string' ? { encoding: value } : value) as Options;
  validateEncoding(options.encoding);
  validateAbortSignal(options.signal, 'options.signal');
  return options;
}

export const isUtf8 = (encoding: unknown): boolean => encoding === 'utf8' || encoding === 'utf-8';

/** Whether native code should give names with a character for each byte, for `encodeName`. */
export const wantsRaw = (encoding: Options['encoding']): boolean => Boolean(encoding) && !isUtf8(encoding);

export function encodeName(name: string, encoding: Options['encoding']): Name {
  if (!encoding || isUtf8(encoding)) return name;
  const bytes = Buffer.from(name, 'latin1');
  return encoding === 'buffer' ? bytes : bytes.toString(encoding);
}
