// `createMac`: any of OpenSSL's message authentication codes.
import { Authenticator } from 'native:crypto_hash';
import type { Buffer } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateObject, validateString, validateUint32 } from '../core/validate.ts';
import { BINARY_TYPES, type Binary, type BinaryLike, inputEncoding, present, requireBinary } from './data.ts';
import { requireDigest } from './digests.ts';
import { ERR_CRYPTO_MAC_FINALIZED, invalidValue } from './errors.ts';
import { type KeyLike, secretOf } from './key-input.ts';
import { type Done, LazyTransform, type TransformOptions } from './lazy-transform.ts';

type MacOptions = TransformOptions & {
  digest?: string;
  cipher?: string;
  iv?: Binary;
  customization?: Binary;
  salt?: Binary;
  personalization?: Binary;
  outputLength?: number;
};

const REQUIRED = new Map<string, (keyof MacOptions)[]>([
  ['HMAC', ['digest']],
  ['CMAC', ['cipher']],
  ['GMAC', ['cipher', 'iv']],
]);

function settingsOf(algorithm: string, options: MacOptions): ConstructorParameters<typeof Authenticator>[2] {
  const upper = algorithm.toUpperCase();
  const missing = REQUIRED.get(upper)?.find((name) => options[name] === undefined);
  if (missing) throw invalidValue(`The property 'options.${missing}' is required for ${upper}`);
  const { digest, cipher, outputLength } = options;
  if (cipher !== undefined) validateString(cipher, 'options.cipher');
  if (outputLength !== undefined) validateUint32(outputLength, 'options.outputLength');
  const bytes = (name: keyof MacOptions) =>
    options[name] === undefined ? undefined : requireBinary(options[name], `options.${name}`);
  return {
    digest: digest === undefined ? undefined : requireDigest(digest, 'options.digest').name,
    cipher,
    iv: bytes('iv'),
    salt: bytes('salt'),
    custom: bytes('customization') ?? bytes('personalization'),
    size: outputLength,
  };
}

const kNative = Symbol('native');

const Mac = legacyConstructor(
  class Mac extends LazyTransform {
    declare [kNative]: Authenticator | null;

    static override construct(self: Mac, algorithm: string, key: KeyLike, options: MacOptions = {}): void {
      validateString(algorithm, 'algorithm');
      if (typeof key === 'string') throw ERR_INVALID_ARG_TYPE('key', [...BINARY_TYPES, 'KeyObject'], key);
      validateObject(options, 'options');
      self._options = options;
      self[kNative] = new Authenticator(algorithm, secretOf(key, 'key'), settingsOf(algorithm, options));
    }

    update(data: BinaryLike, encoding?: string): this {
      if (this[kNative] === null) throw ERR_CRYPTO_MAC_FINALIZED();
      this[kNative].update(data, inputEncoding(data, encoding));
      return this;
    }

    final(encoding?: string): Buffer | string {
      const native = this[kNative];
      if (native === null) throw ERR_CRYPTO_MAC_FINALIZED();
      this[kNative] = null;
      return present(native.finish(), encoding);
    }

    override _transform(chunk: BinaryLike, encoding: string, done: Done): void {
      this.update(chunk, encoding);
      done();
    }

    override _flush(done: Done): void {
      if (this[kNative] !== null) this.push(this.final());
      done();
    }
  },
);

export function createMac(algorithm: string, key: KeyLike, options?: MacOptions): InstanceType<typeof Mac> {
  return new Mac(algorithm, key, options);
}
