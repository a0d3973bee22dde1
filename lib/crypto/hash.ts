import { load } from 'eddy:library';
import { kUtf8 } from 'native:buffer';
import type { Hasher } from 'native:crypto_hash';
import type { Buffer } from '../buffer/buffer.ts';
import { findEncoding } from '../buffer/encodings.ts';
import { FastBuffer } from '../buffer/memory.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { adoptShape } from '../core/legacy.ts';
import { validateObject, validateString, validateUint32 } from '../core/validate.ts';
import { warnDeprecated } from '../process/warnings.ts';
import { BINARY_TYPES, type BinaryLike, inputEncoding, isBinaryLike } from './data.ts';
import { type Digest, findDigest, requireDigest } from './digests.ts';
import { ERR_CRYPTO_HASH_FINALIZED, ERR_NOT_EXTENDABLE } from './errors.ts';
import type { KeyLike } from './key-input.ts';
import { type Done, LazyTransform, type TransformOptions } from './lazy-transform.ts';

export type HashOptions = TransformOptions & { outputLength?: number };
export type HmacOptions = TransformOptions & { encoding?: string };

const kRun = Symbol('run');

/** One input on its way through a digest. */
class Run {
  /** Null once the work is done. */
  hasher: Hasher | null;
  /** Kept when a stream ends, as `digest` may still be called. */
  result: Buffer | null = null;
  readonly digest: Digest;
  readonly size: number;

  constructor(digest: Digest, size: number) {
    this.hasher = digest.take();
    this.digest = digest;
    this.size = size;
  }

  get running(): Hasher {
    if (this.hasher === null) throw ERR_CRYPTO_HASH_FINALIZED();
    return this.hasher;
  }

  finish(encoding: unknown): Buffer | string {
    const name = encoding === undefined ? undefined : `${encoding}`;
    const id = name === undefined ? undefined : findEncoding(name);
    const { result } = this;
    if (result !== null) {
      this.result = null;
      return id === undefined ? result : result.toString(name);
    }
    const hasher = this.running;
    const output = this.digest.finish(hasher, this.size, id);
    this.hasher = null;
    this.digest.giveBack(hasher);
    return output;
  }
}

function outputSize(digest: Digest, wanted: unknown, name: string): number {
  if (wanted !== undefined) {
    validateUint32(wanted, name);
    return wanted;
  }
  if (!digest.isExtendable || digest.size > 0) return digest.size;
  warnDeprecated('Creating SHAKE128/256 digests without an explicit options.outputLength is deprecated.', 'DEP0198');
  return digest.name.endsWith('128') ? 16 : 32;
}

function startRun(digest: Digest, options: HashOptions | undefined): Run {
  const size = outputSize(digest, options?.outputLength, 'options.outputLength');
  if (size !== digest.size && !digest.isExtendable) throw ERR_NOT_EXTENDABLE(digest.name, size);
  return new Run(digest, size);
}

function update<T extends { [kRun]: Run }>(self: T, data: BinaryLike, encoding: unknown): T {
  self[kRun].running.update(data, inputEncoding(data, encoding));
  return self;
}

function flush(self: HashShape | HmacShape, done: Done): void {
  const run = self[kRun];
  if (run.hasher !== null) {
    run.result = run.finish(undefined) as Buffer;
    self.push(new FastBuffer(run.result));
  }
  done();
}

const HashShape = class Hash extends LazyTransform {
  declare [kRun]: Run;

  static override construct(self: Hash, source: string | Hash, options?: HashOptions): void {
    self._options = options;
    if (typeof source === 'string') {
      const digest = findDigest(source);
      if (digest === undefined) throw new Error('Digest method not supported');
      self[kRun] = startRun(digest, options);
      self[kRun].running.start();
    } else if (source instanceof HashConstructor) {
      const original = source[kRun].running;
      self[kRun] = startRun(source[kRun].digest, options);
      self[kRun].running.startAsCopyOf(original);
    } else {
      validateString(source, 'algorithm');
    }
  }

  copy(options?: HashOptions): Hash {
    return new HashConstructor(this, options);
  }

  override _transform(chunk: BinaryLike, encoding: string, done: Done): void {
    this.update(chunk, encoding);
    done();
  }

  override _flush(done: Done): void {
    flush(this, done);
  }

  update(data: BinaryLike, encoding?: string): this {
    return update(this, data, encoding);
  }

  digest(encoding?: string): Buffer | string {
    return this[kRun].finish(encoding);
  }
};
type HashShape = InstanceType<typeof HashShape>;

const HmacShape = class Hmac extends LazyTransform {
  declare [kRun]: Run;

  static override construct(self: Hmac, name: string, key: KeyLike, options?: HmacOptions): void {
    validateString(name, 'hmac');
    const encoding = options?.encoding ?? undefined;
    if (encoding !== undefined) validateString(encoding, 'options.encoding');
    const isPlain = typeof key === 'string' ? encoding === undefined : ArrayBuffer.isView(key);
    const secret = isPlain ? (key as BinaryLike) : load('crypto/key-input').secretOf(key, 'key', encoding);
    const digest = requireDigest(name, 'hmac');
    self._options = options;
    self[kRun] = new Run(digest, digest.size);
    self[kRun].running.startHmac(secret, kUtf8);
  }

  update(data: BinaryLike, encoding?: string): this {
    return update(this, data, encoding);
  }

  /** Unlike a hash, an HMAC that is done gives an empty result. */
  digest(encoding?: string): Buffer | string {
    const run = this[kRun];
    if (run.hasher !== null || run.result !== null) return run.finish(encoding);
    return encoding && encoding !== 'buffer' ? '' : new FastBuffer(0);
  }

  override _transform(chunk: BinaryLike, encoding: string, done: Done): void {
    this.update(chunk, encoding);
    done();
  }

  override _flush(done: Done): void {
    flush(this, done);
  }
};
type HmacShape = InstanceType<typeof HmacShape>;

type Maker<T, A extends unknown[]> = new (...args: A) => T;

const HashConstructor = function Hash(this: HashShape, source: string | HashShape, options?: HashOptions) {
  HashShape.construct(this, source, options);
} as unknown as Maker<HashShape, [string | HashShape, HashOptions?]>;
adoptShape(HashConstructor, HashShape);

const HmacConstructor = function Hmac(this: HmacShape, name: string, key: KeyLike, options?: HmacOptions) {
  HmacShape.construct(this, name, key, options);
} as unknown as Maker<HmacShape, [string, KeyLike, HmacOptions?]>;
adoptShape(HmacConstructor, HmacShape);

/** The constructor as the module exports it: it warns, and works without `new`. */
function deprecated<T extends object, A extends unknown[]>(Class: Maker<T, A>, code: string): Maker<T, A> {
  const warn = (): void => warnDeprecated(`crypto.${Class.name} constructor is deprecated.`, code);
  return new Proxy(Class, {
    apply(_, self: unknown, args: A) {
      warn();
      return self instanceof Class ? Reflect.apply(Class, self, args) : new Class(...args);
    },
    construct(_, args, subclass) {
      warn();
      return Reflect.construct(Class, args, subclass);
    },
  });
}

export const Hash = deprecated(HashConstructor, 'DEP0179');
export const Hmac = deprecated(HmacConstructor, 'DEP0181');

export function createHash(algorithm: string, options?: HashOptions): HashShape {
  return new HashConstructor(algorithm, options);
}

export function createHmac(algorithm: string, key: KeyLike, options?: HmacOptions): HmacShape {
  return new HmacConstructor(algorithm, key, options);
}

interface OneShotOptions {
  outputEncoding?: string;
  outputLength?: number;
}

export function hash(algorithm: string, input: BinaryLike, options?: string | OneShotOptions): Buffer | string {
  validateString(algorithm, 'algorithm');
  if (!isBinaryLike(input)) throw ERR_INVALID_ARG_TYPE('input', ['string', ...BINARY_TYPES], input);
  const isPlain = options === undefined || typeof options === 'string';
  if (!isPlain) validateObject(options, 'options');
  const name = (isPlain ? options : options.outputEncoding) ?? 'hex';
  validateString(name, 'outputEncoding');
  const encoding = findEncoding(name);
  if (encoding === undefined && name.toLowerCase() !== 'buffer') throw ERR_INVALID_ARG_VALUE('outputEncoding', name);
  const digest = findDigest(algorithm);
  if (digest === undefined) throw new Error(`Digest method ${algorithm} is not supported`);
  const size = outputSize(digest, isPlain ? undefined : options.outputLength, 'outputLength');
  if (size !== digest.size && !digest.isExtendable) throw ERR_NOT_EXTENDABLE(algorithm, size);
  digest.shared.startWith(input);
  return digest.finish(digest.shared, size, encoding);
}
