// Deriving keys from passwords and other secrets.
import { derive, deriveSync } from 'native:crypto_kdf';
import { type Derivation, planArgon2, planHkdf, planPbkdf2 } from '../kdf.ts';
import { type Algorithm, atOnce, HASH_BITS, hash, inLane, type KeyRules, operation, secretIn } from './algorithm.ts';
import type { Slots } from './crypto-key.ts';
import { operationError } from './errors.ts';
import { copiedBytes, dictionary, long, octet } from './idl.ts';

function sourceKeys(name: string, raw?: KeyRules['raw']): KeyRules {
  const maker = { describe: () => ({ name }) };
  const usages = { secret: ['deriveKey', 'deriveBits'] };
  return { kind: 'secret', usages, raw, isSource: true, forImporting: () => maker, length: () => null };
}

function sizeOf(length: number | null): number {
  if (length === null) throw operationError('length cannot be null');
  if (length % 8 !== 0) throw operationError('length must be a multiple of 8');
  return length / 8;
}

const deriveInLane = (plan: Derivation): Promise<ArrayBuffer> => inLane((done) => derive(...plan, done));

const hkdf = operation(dictionary('HkdfParams', { hash, info: copiedBytes, salt: copiedBytes }), (given) => ({
  check(length: number | null) {
    if (given.info.length > 1024) throw operationError('algorithm.info must be at most 1024 bytes');
    if (sizeOf(length) * 8 > 255 * (HASH_BITS.get(given.hash) as number)) throw operationError('length is too large');
  },
  run: (key: Slots, length: number | null) =>
    atOnce(() => deriveSync(...planHkdf(given.hash, secretIn(key), given.salt, given.info, sizeOf(length)))),
}));

const pbkdf2 = operation(dictionary('Pbkdf2Params', { hash, iterations: long, salt: copiedBytes }), (given) => ({
  check(length: number | null) {
    if (given.iterations === 0) throw operationError('iterations cannot be zero');
    if (given.iterations >= 2 ** 31) throw operationError('iterations is too large');
    sizeOf(length);
  },
  run: (key: Slots, length: number | null) =>
    deriveInLane(planPbkdf2(secretIn(key), given.salt, given.iterations, sizeOf(length), given.hash)),
}));

const argon2Parameters = dictionary(
  'Argon2Params',
  { nonce: copiedBytes, parallelism: long, memory: long, passes: long },
  { version: octet, secretValue: copiedBytes, associatedData: copiedBytes },
);

function argon2(name: string): Algorithm {
  const step = operation(argon2Parameters, ({ version = 0x13, secretValue: secret, ...given }) => ({
    check(length: number | null) {
      const { nonce, parallelism, memory, passes } = given;
      if (version !== 0x13) throw operationError(`${version} is not a valid Argon2 version`);
      if (nonce.length < 8) throw operationError('nonce must be at least 8 bytes');
      if (parallelism === 0 || parallelism >= 2 ** 24) throw operationError('parallelism must be > 0 and < 16777215');
      if (memory < 8 * parallelism) throw operationError('memory must be at least 8 times the degree of parallelism');
      if (passes === 0) throw operationError('passes must be > 0');
      if (sizeOf(length) < 4) throw operationError('length must be >= 32');
    },
    run: (key: Slots, length: number | null) =>
      deriveInLane(
        planArgon2(name.toLowerCase(), { ...given, secret, message: secretIn(key), tagLength: sizeOf(length) }),
      ),
  }));
  return { name, keys: sourceKeys(name), derive: step };
}

export const derivations: Algorithm[] = [
  { name: 'HKDF', keys: sourceKeys('HKDF', 'raw-secret'), derive: hkdf },
  { name: 'PBKDF2', keys: sourceKeys('PBKDF2', 'raw-secret'), derive: pbkdf2 },
  ...['Argon2d', 'Argon2i', 'Argon2id'].map(argon2),
];
