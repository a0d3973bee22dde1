import { describeCipher, Cipher as NativeCipher } from 'native:crypto_cipher';
import type { Buffer } from '../buffer/buffer.ts';
import { normalizeEncoding } from '../buffer/encodings.ts';
import { StringDecoder } from '../buffer/string-decoder.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_UNKNOWN_ENCODING } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateInt32, validateObject, validateString } from '../core/validate.ts';
import { type BinaryLike, collect, inputEncoding, NO_BYTES, scratch, toBytes } from './data.ts';
import { ERR_CRYPTO_INVALID_STATE, invalidValue } from './errors.ts';
import { type KeyLike, secretOf } from './key-input.ts';
import { type Done, LazyTransform, type TransformOptions } from './lazy-transform.ts';

type CipherOptions = TransformOptions & { authTagLength?: number; encoding?: string; ctsMode?: string };
type CipherArguments = [name: string, key: KeyLike, iv: BinaryLike | null, options?: CipherOptions];

interface AssociatedOptions {
  plaintextLength?: number;
  encoding?: string;
}

const kNative = Symbol('native');

function readSize(value: number | undefined, name: string): number | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value !== 'number' || value >>> 0 !== value) throw ERR_INVALID_ARG_VALUE(`options.${name}`, value);
  return value;
}

function readEncoding(options: { encoding?: string } | undefined): string | undefined {
  const encoding = options?.encoding ?? undefined;
  if (encoding !== undefined) validateString(encoding, 'options.encoding');
  return encoding;
}

function expectState(isValid: boolean, operation: string): void {
  if (!isValid) throw ERR_CRYPTO_INVALID_STATE(`Invalid state for operation ${operation}`);
}

function start(self: Cipher, encrypts: boolean, ...[name, key, iv, options]: CipherArguments): void {
  validateString(name, 'cipher');
  const secret = secretOf(key, 'key', readEncoding(options));
  const nonce = iv === null ? NO_BYTES : toBytes(iv, 'iv');
  const tagSize = readSize(options?.authTagLength, 'authTagLength');
  const mode = options?.ctsMode;
  if (mode !== undefined) validateString(mode, 'options.ctsMode');
  self._decoder = null;
  self._options = options;
  self[kNative] = new NativeCipher(name, encrypts, secret, nonce, tagSize, (mode && { cts_mode: mode }) || undefined);
}

/** A character may span two outputs, so text comes from one decoder. */
function decoderOf(self: Cipher, encoding: string): StringDecoder {
  const name = normalizeEncoding(encoding);
  if (name === undefined) throw ERR_UNKNOWN_ENCODING(encoding);
  self._decoder ??= new StringDecoder(name);
  if (self._decoder.encoding !== name) throw invalidValue(`Cannot change encoding to ${encoding}`);
  return self._decoder;
}

const isText = (encoding: string | undefined): encoding is string => !!encoding && encoding !== 'buffer';

class Cipher extends LazyTransform {
  declare [kNative]: NativeCipher;
  declare _decoder: StringDecoder | null;

  override _transform(chunk: BinaryLike, encoding: string, done: Done): void {
    this.push(this.update(chunk, encoding));
    done();
  }

  override _flush(done: Done): void {
    let last: Buffer;
    try {
      last = collect(this[kNative].finish(scratch));
    } catch (error) {
      done(error as Error);
      return;
    }
    this.push(last);
    done();
  }

  update(data: BinaryLike, encoding?: string, outputEncoding?: string): Buffer | string {
    const output = collect(this[kNative].update(data, inputEncoding(data, encoding), scratch));
    return isText(outputEncoding) ? decoderOf(this, outputEncoding).write(output) : output;
  }

  final(outputEncoding?: string): Buffer | string {
    const output = collect(this[kNative].finish(scratch));
    return isText(outputEncoding) ? decoderOf(this, outputEncoding).end(output) : output;
  }

  setAutoPadding(isOn?: boolean): this {
    expectState(this[kNative].setPadding(!!isOn), 'setAutoPadding');
    return this;
  }

  setAAD(data: BinaryLike, options?: AssociatedOptions): this {
    const size = readSize(options?.plaintextLength, 'plaintextLength');
    expectState(this[kNative].addAssociatedData(toBytes(data, 'aadbuf', readEncoding(options)), size), 'setAAD');
    return this;
  }
}

export const Cipheriv = legacyConstructor(
  class Cipheriv extends Cipher {
    static override construct(self: Cipheriv, ...args: CipherArguments): void {
      start(self, true, ...args);
    }

    getAuthTag(): Buffer {
      const size = this[kNative].copyTag(scratch);
      expectState(size > 0, 'getAuthTag');
      return collect(size);
    }
  },
);

export const Decipheriv = legacyConstructor(
  class Decipheriv extends Cipher {
    static override construct(self: Decipheriv, ...args: CipherArguments): void {
      start(self, false, ...args);
    }

    setAuthTag(tag: BinaryLike, encoding?: string): this {
      expectState(this[kNative].expectTag(toBytes(tag, 'buffer', encoding)), 'setAuthTag');
      return this;
    }
  },
);

export const createCipheriv = (...args: CipherArguments) => new Cipheriv(...args);
export const createDecipheriv = (...args: CipherArguments) => new Decipheriv(...args);

export function getCipherInfo(which: string | number, options: { keyLength?: number; ivLength?: number } = {}) {
  if (typeof which === 'number') validateInt32(which, 'nameOrNid');
  else if (typeof which !== 'string') throw ERR_INVALID_ARG_TYPE('nameOrNid', ['string', 'number'], which);
  validateObject(options, 'options');
  const { keyLength, ivLength } = options;
  if (keyLength !== undefined) validateInt32(keyLength, 'options.keyLength');
  if (ivLength !== undefined) validateInt32(ivLength, 'options.ivLength');
  const info = describeCipher(which, keyLength, ivLength);
  if (info === undefined) return undefined;
  const known = Object.entries({ ...info, name: info.name.toLowerCase() }).filter(([, value]) => value !== undefined);
  return Object.setPrototypeOf(Object.fromEntries(known), null) as typeof info;
}
