import type { Hasher } from 'native:crypto_hash';
import type { Key } from 'native:crypto_key';
import {
  signDigest,
  signMessage,
  signMessageSync,
  verifyDigest,
  verifyMessage,
  verifyMessageSync,
} from 'native:crypto_signature';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateBuffer, validateFunction, validateString } from '../core/validate.ts';
import { Writable } from '../stream/writable.ts';
import { constants } from './constants.ts';
import { type BinaryLike, type Callback, inputEncoding, present, requireBinary, settle, toBytes } from './data.ts';
import { type Digest, findDigest, requireDigest } from './digests.ts';
import {
  ERR_CRYPTO_INVALID_DIGEST,
  ERR_CRYPTO_INVALID_STATE,
  ERR_CRYPTO_OPERATION_FAILED,
  ERR_CRYPTO_SIGN_KEY_REQUIRED,
  ERR_CRYPTO_UNSUPPORTED_OPERATION,
  outOfRange,
} from './errors.ts';
import { type KeyInput, privateKeyOf, publicKeyOf } from './key-input.ts';
import { kindOf, pssLimits } from './key-kinds.ts';
import type { Done } from './lazy-transform.ts';

interface SigningOptions {
  padding?: number;
  saltLength?: number;
  dsaEncoding?: string;
  context?: ArrayBufferView;
}

type SigningKey = KeyInput & SigningOptions;
type WritableOptions = ConstructorParameters<typeof Writable>[0];
/** OpenSSL's settings, and whether a pair of numbers is written side by side rather than as DER. */
type Scheme = [Parameters<typeof signDigest>[1], boolean];

function readInteger(options: SigningOptions, name: 'padding' | 'saltLength'): number | undefined {
  const value = options[name];
  if (value !== undefined && value !== (value | 0)) throw ERR_INVALID_ARG_VALUE(`options.${name}`, value);
  return value;
}

function readScheme(options: SigningOptions, key: Key, isSigning: boolean): Scheme {
  const padding = readInteger(options, 'padding');
  const saltLength = readInteger(options, 'saltLength');
  const { dsaEncoding = 'der', context } = options;
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363') {
    throw ERR_INVALID_ARG_VALUE('options.dsaEncoding', dsaEncoding);
  }
  const kind = kindOf(key);
  const settings: Scheme[0] = {};
  if (context !== undefined) validateBuffer(context, 'options.context');
  if (context !== undefined && context.byteLength > 0) {
    if (context.byteLength > 255) throw outOfRange('context string must be at most 255 bytes');
    if (!/^(ed|ml-dsa|slh-dsa)/.test(kind)) throw ERR_CRYPTO_OPERATION_FAILED('Context parameter is unsupported');
    if (kind === 'ed25519') settings.instance = 'Ed25519ctx';
    settings['context-string'] = context;
  }
  if (kind === 'rsa' || kind === 'rsa-pss') settings['pad-mode'] = padding;
  if (kind === 'rsa-pss' || (kind === 'rsa' && padding === constants.RSA_PKCS1_PSS_PADDING)) {
    const longest = isSigning ? constants.RSA_PSS_SALTLEN_MAX_SIGN : undefined;
    settings.saltlen = saltLength ?? (kind === 'rsa-pss' ? pssLimits(key).saltLength : undefined) ?? longest;
  }
  return [settings, dsaEncoding === 'ieee-p1363'];
}

const kDigest = Symbol('digest');
const kHasher = Symbol('hasher');

/** Hashes a message that comes in parts. */
class Summary extends Writable {
  declare [kDigest]: Digest;
  declare [kHasher]: Hasher | null;

  static override construct(self: Summary, algorithm: string, options?: WritableOptions): void {
    validateString(algorithm, 'algorithm');
    const digest = findDigest(algorithm);
    if (digest === undefined) throw ERR_CRYPTO_INVALID_DIGEST();
    const hasher = digest.take();
    hasher.start();
    Writable.call(self, options);
    self[kDigest] = digest;
    self[kHasher] = hasher;
  }

  override _write(chunk: BinaryLike, encoding: string, done: Done): void {
    this.update(chunk, encoding);
    done();
  }

  update(data: BinaryLike, encoding?: string): this {
    const id = inputEncoding(data, encoding);
    hasherOf(this).update(data, id);
    return this;
  }
}

function hasherOf(summary: Summary): Hasher {
  if (summary[kHasher] === null) throw ERR_CRYPTO_INVALID_STATE('Not initialised');
  return summary[kHasher];
}

function conclude(summary: Summary, key: Key, [settings, sideBySide]: Scheme): [...Scheme, Buffer] {
  // These must see the whole message.
  if (/^(ed|ml-dsa|slh-dsa)/.test(kindOf(key))) throw ERR_CRYPTO_UNSUPPORTED_OPERATION();
  const [digest, hasher] = [summary[kDigest], hasherOf(summary)];
  const bytes = digest.finish(hasher, digest.size, undefined) as Buffer;
  summary[kHasher] = null;
  digest.giveBack(hasher);
  return [{ ...settings, digest: digest.name }, sideBySide, bytes];
}

export const Sign = legacyConstructor(
  class Sign extends Summary {
    sign(input: SigningKey, encoding?: string): Buffer | string {
      if (!input) throw ERR_CRYPTO_SIGN_KEY_REQUIRED();
      const key = privateKeyOf(input, 'privateKey');
      return present(signDigest(key, ...conclude(this, key, readScheme(input, key, true))), encoding);
    }
  },
);

export const Verify = legacyConstructor(
  class Verify extends Summary {
    verify(input: SigningKey, signature: BinaryLike, encoding?: string): boolean {
      const key = publicKeyOf(input);
      const scheme = readScheme(input, key, false);
      const bytes = toBytes(signature, 'signature', encoding);
      return verifyDigest(key, ...conclude(this, key, scheme), bytes);
    }
  },
);

export const createSign = (algorithm: string, options?: WritableOptions) => new Sign(algorithm, options);
export const createVerify = (algorithm: string, options?: WritableOptions) => new Verify(algorithm, options);

type Algorithm = string | null | undefined;

function readMessage(algorithm: Algorithm, data: BinaryLike, callback: unknown): Uint8Array {
  if (algorithm !== null && algorithm !== undefined) validateString(algorithm, 'algorithm');
  if (callback !== undefined) validateFunction(callback, 'callback');
  return toBytes(data, 'data');
}

const digestName = (algorithm: Algorithm): string | undefined =>
  typeof algorithm === 'string' ? requireDigest(algorithm, 'algorithm').name : undefined;

export function sign(algorithm: Algorithm, data: BinaryLike, input: SigningKey, callback?: Callback<Buffer>) {
  const message = readMessage(algorithm, data, callback);
  if (!input) throw ERR_CRYPTO_SIGN_KEY_REQUIRED();
  const key = privateKeyOf(input);
  const request = [key, digestName(algorithm), ...readScheme(input, key, true), message] as const;
  return callback ? signMessage(...request, settle(callback, bufferOver)) : bufferOver(signMessageSync(...request));
}

export function verify(
  algorithm: Algorithm,
  data: BinaryLike,
  input: SigningKey,
  signature: BinaryLike,
  callback?: Callback<boolean>,
) {
  const message = readMessage(algorithm, data, callback);
  const claimed = requireBinary(signature, 'signature');
  const key = publicKeyOf(input);
  const request = [key, digestName(algorithm), ...readScheme(input, key, false), message, claimed] as const;
  return callback ? verifyMessage(...request, callback) : verifyMessageSync(...request);
}
