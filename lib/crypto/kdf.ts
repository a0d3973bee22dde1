// Key derivation: PBKDF2, scrypt, HKDF and Argon2.
import { checkScrypt, derive, derivePbkdf2, deriveScrypt, deriveSync } from 'native:crypto_kdf';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_INCOMPATIBLE_OPTION_PAIR, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import {
  validateFunction,
  validateInt32,
  validateInteger,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} from '../core/validate.ts';
import { type BinaryLike, type Callback, settle, toBytes } from './data.ts';
import { requireDigest } from './digests.ts';
import { ERR_CRYPTO_INVALID_KEYLEN } from './errors.ts';
import { type KeyLike, secretOf } from './key-input.ts';

/** OpenSSL's name for the function, its settings, and the size of the key. */
export type Derivation = Parameters<typeof deriveSync>;

function deriveLater(job: typeof derive, derivation: Derivation, callback: Callback<Buffer> | undefined): void {
  validateFunction(callback, 'callback');
  job(...derivation, settle(callback, bufferOver));
}

type Pbkdf2Arguments = [password: BinaryLike, salt: BinaryLike, iterations: number, keylen: number, digest: string];

export function planPbkdf2(...[password, salt, iterations, size, digest]: Pbkdf2Arguments): Derivation {
  validateString(digest, 'digest');
  const inputs = { pass: toBytes(password, 'password'), salt: toBytes(salt, 'salt') };
  validateInt32(iterations, 'iterations', 1);
  validateInt32(size, 'keylen', 0);
  return ['PBKDF2', { ...inputs, iter: iterations, digest: requireDigest(digest, 'digest').name, pkcs5: 1 }, size];
}

export function pbkdf2(
  password: BinaryLike,
  salt: BinaryLike,
  iterations: number,
  size: number,
  digest: string,
  callback: Callback<Buffer>,
): void {
  if (typeof digest === 'function') validateString(undefined, 'digest');
  deriveLater(derivePbkdf2, planPbkdf2(password, salt, iterations, size, digest), callback);
}

export function pbkdf2Sync(...args: Pbkdf2Arguments): Buffer {
  return bufferOver(deriveSync(...planPbkdf2(...args)));
}

type ScryptOptions = Partial<Record<'N' | 'cost' | 'r' | 'blockSize' | 'p' | 'parallelization' | 'maxmem', number>>;

function planScrypt(password: BinaryLike, salt: BinaryLike, size: number, options?: ScryptOptions): Derivation {
  const inputs = { pass: toBytes(password, 'password'), salt: toBytes(salt, 'salt') };
  validateInt32(size, 'keylen', 0);
  const read = (short: keyof ScryptOptions, long: keyof ScryptOptions): number => {
    const [brief, full] = [options?.[short], options?.[long]];
    if (brief !== undefined && full !== undefined) throw ERR_INCOMPATIBLE_OPTION_PAIR(short, long);
    const value = brief === undefined ? full : brief;
    if (value !== undefined) validateUint32(value, brief === undefined ? long : short);
    return value ?? 0;
  };
  const n = read('N', 'cost') || 16384;
  const r = read('r', 'blockSize') || 8;
  const p = read('p', 'parallelization') || 1;
  const maxmem = options?.maxmem;
  if (maxmem !== undefined) validateInteger(maxmem, 'maxmem', 0);
  const memory = maxmem || 32 << 20;
  checkScrypt(n, r, p, memory);
  return ['SCRYPT', { ...inputs, n, r, p, maxmem_bytes: memory }, size];
}

export function scrypt(
  password: BinaryLike,
  salt: BinaryLike,
  size: number,
  options: ScryptOptions | Callback<Buffer>,
  callback?: Callback<Buffer>,
): void {
  const [settings, done] = callback === undefined ? [undefined, options] : [options, callback];
  deriveLater(deriveScrypt, planScrypt(password, salt, size, settings as ScryptOptions), done as Callback<Buffer>);
}

export function scryptSync(password: BinaryLike, salt: BinaryLike, size: number, options?: ScryptOptions): Buffer {
  return bufferOver(deriveSync(...planScrypt(password, salt, size, options)));
}

type HkdfArguments = [digest: string, ikm: KeyLike, salt: BinaryLike, info: BinaryLike, length: number];

export function planHkdf(...[name, ikm, salt, info, size]: HkdfArguments): Derivation {
  validateString(name, 'digest');
  const inputs = { key: secretOf(ikm, 'ikm'), salt: toBytes(salt, 'salt'), info: toBytes(info, 'info') };
  validateInteger(size, 'length', 0);
  if (inputs.info.length > 1024) {
    throw ERR_OUT_OF_RANGE('info', 'must not contain more than 1024 bytes', inputs.info.length);
  }
  const digest = requireDigest(name, 'digest');
  if (size > 255 * digest.size) throw ERR_CRYPTO_INVALID_KEYLEN();
  return ['HKDF', { ...inputs, digest: digest.name }, size];
}

export function hkdf(
  digest: string,
  ikm: KeyLike,
  salt: BinaryLike,
  info: BinaryLike,
  size: number,
  callback: Callback<ArrayBuffer>,
): void {
  const derivation = planHkdf(digest, ikm, salt, info, size);
  validateFunction(callback, 'callback');
  derive(...derivation, callback);
}

export function hkdfSync(...args: HkdfArguments): ArrayBuffer {
  return deriveSync(...planHkdf(...args));
}

interface Argon2Parameters {
  message: BinaryLike;
  nonce: BinaryLike;
  parallelism: number;
  tagLength: number;
  memory: number;
  passes: number;
  secret?: BinaryLike;
  associatedData?: BinaryLike;
}

export function planArgon2(algorithm: string, parameters: Argon2Parameters): Derivation {
  validateString(algorithm, 'algorithm');
  validateOneOf(algorithm, 'algorithm', ['argon2d', 'argon2i', 'argon2id']);
  validateObject(parameters, 'parameters');
  const { parallelism, tagLength, memory, passes, secret, associatedData } = parameters;
  const pass = toBytes(parameters.message, 'parameters.message');
  const salt = toBytes(parameters.nonce, 'parameters.nonce');
  validateUint32(salt.length, 'parameters.nonce.byteLength', 8);
  validateInteger(parallelism, 'parameters.parallelism', 1, 2 ** 24 - 1);
  validateUint32(tagLength, 'parameters.tagLength', 4);
  validateUint32(memory, 'parameters.memory', 8 * parallelism);
  validateUint32(passes, 'parameters.passes', 1);
  const extras = {
    secret: secret === undefined ? undefined : toBytes(secret, 'parameters.secret'),
    ad: associatedData === undefined ? undefined : toBytes(associatedData, 'parameters.associatedData'),
  };
  return [algorithm, { pass, salt, lanes: parallelism, memcost: memory, iter: passes, ...extras }, tagLength];
}

export function argon2(algorithm: string, parameters: Argon2Parameters, callback: Callback<Buffer>): void {
  deriveLater(derive, planArgon2(algorithm, parameters), callback);
}

export function argon2Sync(algorithm: string, parameters: Argon2Parameters): Buffer {
  return bufferOver(deriveSync(...planArgon2(algorithm, parameters)));
}
