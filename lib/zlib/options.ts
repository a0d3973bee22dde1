// Checks a program's options, and fills in the defaults.
import { isAnyArrayBuffer } from 'native:buffer';
import type { CodecHandle } from 'native:zlib';
import { MAX_LENGTH } from '../buffer/memory.ts';
import { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { validateBoolean, validateInteger } from '../core/validate.ts';
import { constants as c, modes } from './constants.ts';
import { ERR_BROTLI_INVALID_PARAM, ERR_ZSTD_INVALID_PARAM } from './errors.ts';

export interface Options {
  chunkSize?: number;
  flush?: number;
  finishFlush?: number;
  maxOutputLength?: number;
  rejectGarbageAfterEnd?: boolean;
  info?: boolean;
  dictionary?: ArrayBufferView | ArrayBufferLike;
  windowBits?: number;
  level?: number;
  memLevel?: number;
  strategy?: number;
  params?: Record<string, number | boolean>;
  pledgedSrcSize?: number;
}

type Settings = NonNullable<ConstructorParameters<typeof CodecHandle>[1]>;

/** A library's kinds of flush. The one that does nothing is always 0. */
interface Flushes {
  full: number;
  finish: number;
  highest: number;
}

export interface Plan {
  readonly mode: number;
  /** Undefined if they are all the defaults. */
  readonly settings: Settings | undefined;
  readonly flushes: Flushes;
  readonly flush: number;
  readonly finishFlush: number;
  readonly chunkSize: number;
  readonly maxOutputLength: number;
  readonly rejectsGarbage: boolean;
}

const ZLIB: Flushes = { full: c.Z_FULL_FLUSH, finish: c.Z_FINISH, highest: c.Z_BLOCK };
const ZSTD: Flushes = { full: c.ZSTD_e_flush, finish: c.ZSTD_e_end, highest: c.ZSTD_e_end };
const BROTLI: Flushes = {
  full: c.BROTLI_OPERATION_FLUSH,
  finish: c.BROTLI_OPERATION_FINISH,
  highest: c.BROTLI_OPERATION_EMIT_METADATA,
};

export const limits = { output: MAX_LENGTH };

const READS_HEADER = [modes.INFLATE, modes.GUNZIP, modes.UNZIP];

export const isDeflateMode = (mode: number): boolean => mode <= modes.UNZIP;

/** NaN counts as missing. */
export function numberIn(value: unknown, name: string, min: number, max: number, fallback: number): number {
  if (value === undefined || Number.isNaN(value)) return fallback;
  if (typeof value !== 'number') throw ERR_INVALID_ARG_TYPE(name, 'number', value);
  if (!Number.isFinite(value)) throw ERR_OUT_OF_RANGE(name, 'a finite number', value);
  if (value >= min && value <= max) return Math.trunc(value);
  throw ERR_OUT_OF_RANGE(name, max === Infinity ? `>= ${min}` : `>= ${min} and <= ${max}`, value);
}

function readDeflateSettings(mode: number, options: Options, settings: Settings): void {
  const { windowBits } = options;
  if (READS_HEADER.includes(mode) && (windowBits === 0 || windowBits === null)) {
    settings.windowBits = 0;
  } else {
    const fewest = c.Z_MIN_WINDOWBITS + (mode === modes.GZIP ? 1 : 0);
    settings.windowBits = numberIn(windowBits, 'options.windowBits', fewest, c.Z_MAX_WINDOWBITS, settings.windowBits);
  }
  settings.level = numberIn(options.level, 'options.level', c.Z_MIN_LEVEL, c.Z_MAX_LEVEL, settings.level);
  settings.memLevel = numberIn(options.memLevel, 'options.memLevel', 1, c.Z_MAX_MEMLEVEL, settings.memLevel);
  settings.strategy = numberIn(options.strategy, 'options.strategy', 0, c.Z_FIXED, settings.strategy);
}

function readParameters(mode: number, params: Record<string, unknown>): number[] {
  const isBrotli = mode <= modes.BROTLI_ENCODE;
  const highestOfZstd = mode === modes.ZSTD_COMPRESS ? c.ZSTD_c_overlapLog : c.ZSTD_d_windowLogMax;
  const parameters = new Map<number, number>();
  for (const [name, value] of Object.entries(params)) {
    const key = Number(name);
    if (!(key >= 0 && key <= (isBrotli ? c.BROTLI_PARAM_NDIRECT : highestOfZstd)) || parameters.has(key)) {
      throw (isBrotli ? ERR_BROTLI_INVALID_PARAM : ERR_ZSTD_INVALID_PARAM)(name);
    }
    if (typeof value !== 'number' && typeof value !== 'boolean') {
      throw ERR_INVALID_ARG_TYPE('options.params[key]', 'number', value);
    }
    parameters.set(key, Number(value) | 0);
  }
  return [...parameters].flat();
}

function readSettings(mode: number, options: Options): Settings {
  const { dictionary, params, pledgedSrcSize, rejectGarbageAfterEnd = false } = options;
  if (dictionary !== undefined && !ArrayBuffer.isView(dictionary) && !isAnyArrayBuffer(dictionary)) {
    throw ERR_INVALID_ARG_TYPE('options.dictionary', ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], dictionary);
  }
  validateBoolean(rejectGarbageAfterEnd, 'options.rejectGarbageAfterEnd');
  const isPledged = mode === modes.ZSTD_COMPRESS && pledgedSrcSize !== undefined;
  if (isPledged) validateInteger(pledgedSrcSize, 'options.pledgedSrcSize', 0);
  const settings: Settings = {
    windowBits: c.Z_DEFAULT_WINDOWBITS,
    level: c.Z_DEFAULT_LEVEL,
    memLevel: c.Z_DEFAULT_MEMLEVEL,
    strategy: c.Z_DEFAULT_STRATEGY,
    dictionary,
    parameters: params && !isDeflateMode(mode) ? readParameters(mode, params) : [],
    pledgedSize: isPledged ? pledgedSrcSize : undefined,
    singleMember: rejectGarbageAfterEnd,
  };
  if (isDeflateMode(mode)) readDeflateSettings(mode, options, settings);
  return settings;
}

export function planOf(mode: number, options: Options | null | undefined): Plan {
  const flushes = isDeflateMode(mode) ? ZLIB : mode <= modes.BROTLI_ENCODE ? BROTLI : ZSTD;
  return {
    mode,
    settings: options ? readSettings(mode, options) : undefined,
    flushes,
    chunkSize: numberIn(options?.chunkSize, 'options.chunkSize', c.Z_MIN_CHUNK, Infinity, c.Z_DEFAULT_CHUNK),
    flush: numberIn(options?.flush, 'options.flush', 0, flushes.highest, 0),
    finishFlush: numberIn(options?.finishFlush, 'options.finishFlush', 0, flushes.highest, flushes.finish),
    maxOutputLength: numberIn(options?.maxOutputLength, 'options.maxOutputLength', 1, limits.output, limits.output),
    rejectsGarbage: options?.rejectGarbageAfterEnd === true,
  };
}
