// Diffie-Hellman over the integers, with keys as plain numbers.
import { computeGroupSecret, findGroupFaults, makeGroupKeys, makeGroupPrime, namedPrime } from 'native:crypto_groups';
import type { Buffer } from '../buffer/buffer.ts';
import { isEncoding } from '../buffer/encodings.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateInt32, validateString } from '../core/validate.ts';
import { BINARY_TYPES, type BinaryLike, copyBytes, fromBigInt, isBinaryLike, present, toBytes } from './data.ts';
import { ERR_CRYPTO_INVALID_STATE } from './errors.ts';

interface State {
  prime: ArrayBuffer;
  generator: ArrayBuffer;
  privateKey?: ArrayBuffer;
  publicKey?: ArrayBuffer;
}

type NumberLike = number | BinaryLike;

const kState = Symbol('state');
const NUMBER_TYPES = ['number', 'string', ...BINARY_TYPES];

/** A copy, without leading zeros. */
function readNumber(value: unknown, name: string, encoding?: string): ArrayBuffer {
  const bytes = toBytes(value, name, encoding);
  const start = bytes.findIndex((byte) => byte !== 0);
  return copyBytes(bytes.subarray(start < 0 ? bytes.length : start));
}

function presentKey(key: ArrayBuffer | undefined, side: string, encoding?: string): Buffer | string {
  if (key === undefined) throw ERR_CRYPTO_INVALID_STATE(`No ${side} key - did you forget to generate one?`);
  return present(key.slice(), encoding);
}

class Exchange {
  declare [kState]: State;
  declare readonly verifyError: number;

  generateKeys(encoding?: string): Buffer | string {
    const state = this[kState];
    [state.privateKey, state.publicKey] = makeGroupKeys(state.prime, state.generator, state.privateKey);
    return this.getPublicKey(encoding);
  }

  computeSecret(peerKey: BinaryLike, encoding?: string, outputEncoding?: string): Buffer | string {
    const { prime, generator, privateKey } = this[kState];
    return present(computeGroupSecret(prime, generator, privateKey, toBytes(peerKey, 'key', encoding)), outputEncoding);
  }

  getPrime(encoding?: string): Buffer | string {
    return present(this[kState].prime.slice(), encoding);
  }

  getGenerator(encoding?: string): Buffer | string {
    return present(this[kState].generator.slice(), encoding);
  }

  getPublicKey(encoding?: string): Buffer | string {
    return presentKey(this[kState].publicKey, 'public', encoding);
  }

  getPrivateKey(encoding?: string): Buffer | string {
    return presentKey(this[kState].privateKey, 'private', encoding);
  }
}

function start(self: Exchange, prime: ArrayBuffer, generator: ArrayBuffer, isTrusted: boolean): void {
  findGroupFaults(prime, generator, false);
  self[kState] = { prime, generator };
  // Testing a large prime takes seconds, so it waits until somebody asks.
  let faults = isTrusted ? 0 : undefined;
  const get = (): number => {
    faults ??= findGroupFaults(prime, generator, true);
    return faults;
  };
  Object.defineProperty(self, 'verifyError', { get, enumerable: true });
}

const smallNumber = (number: number): ArrayBuffer => copyBytes(fromBigInt(Math.max(number, 0)));

type Arguments = [sizeOrPrime: NumberLike, encoding?: NumberLike, generator?: NumberLike, generatorEncoding?: string];

export const DiffieHellman = legacyConstructor(
  class DiffieHellman extends Exchange {
    static construct(self: DiffieHellman, ...[sizeOrPrime, ...rest]: Arguments): void {
      if (typeof sizeOrPrime === 'number') validateInt32(sizeOrPrime, 'sizeOrKey');
      else if (!isBinaryLike(sizeOrPrime)) throw ERR_INVALID_ARG_TYPE('sizeOrKey', NUMBER_TYPES, sizeOrPrime);
      const hasEncoding = !rest[0] || rest[0] === 'buffer' || isEncoding(rest[0]);
      const [encoding, given, generatorEncoding] = hasEncoding ? rest : [undefined, ...rest];
      const base = given || 2;
      if (typeof base === 'number' || typeof sizeOrPrime === 'number') validateInt32(base, 'generator');
      else if (!isBinaryLike(base)) throw ERR_INVALID_ARG_TYPE('generator', NUMBER_TYPES, base);
      const generator =
        typeof base === 'number' ? smallNumber(base) : readNumber(base, 'generator', generatorEncoding as string);
      if (typeof sizeOrPrime === 'number') start(self, makeGroupPrime(sizeOrPrime, base as number), generator, true);
      else start(self, readNumber(sizeOrPrime, 'sizeOrKey', (encoding as string) || undefined), generator, false);
    }

    setPublicKey(key: BinaryLike, encoding?: string): this {
      this[kState].publicKey = readNumber(key, 'key', encoding);
      return this;
    }

    setPrivateKey(key: BinaryLike, encoding?: string): this {
      this[kState].privateKey = readNumber(key, 'key', encoding);
      return this;
    }
  },
);

export const DiffieHellmanGroup = legacyConstructor(
  class DiffieHellmanGroup extends Exchange {
    static construct(self: DiffieHellmanGroup, name: string): void {
      validateString(name, 'name');
      start(self, namedPrime(name), smallNumber(2), true);
    }
  },
);

export const createDiffieHellman = (...args: Arguments) => new DiffieHellman(...args);
export const createDiffieHellmanGroup = (name: string) => new DiffieHellmanGroup(name);
export const getDiffieHellman = createDiffieHellmanGroup;
