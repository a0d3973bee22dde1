import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } from '../../core/errors.ts';
import { inspectFields } from '../../core/inspect-fields.ts';
import { kInspect, webInterface } from '../../core/properties.ts';
import { brands } from '../../util/brands.ts';
import { defineCloneable } from '../../worker/transferable.ts';
import type { Material } from '../key-kinds.ts';

export interface KeyAlgorithm {
  name: string;
  length?: number;
  hash?: { name: string };
  namedCurve?: string;
  modulusLength?: number;
  publicExponent?: Uint8Array;
}

/** What a key is, out of a program's reach. */
export interface Slots {
  readonly material: Material;
  readonly algorithm: KeyAlgorithm;
  readonly extractable: boolean;
  readonly usages: readonly string[];
}

const kOwn = Symbol('own');

let find: (value: object) => Slots | undefined;

/** Undefined for anything but a CryptoKey. */
export function findSlots(value: unknown): Slots | undefined {
  return typeof value === 'object' && value !== null ? find(value) : undefined;
}

function slotsOf(key: unknown): Slots {
  const slots = findSlots(key);
  if (slots === undefined) throw ERR_INVALID_THIS('CryptoKey');
  return slots;
}

function copyOf(algorithm: KeyAlgorithm): KeyAlgorithm {
  const { hash, publicExponent } = algorithm;
  return {
    ...algorithm,
    ...(hash && { hash: { ...hash } }),
    ...(publicExponent && { publicExponent: publicExponent.slice() }),
  };
}

export class CryptoKey {
  readonly #slots: Slots;
  #algorithm: KeyAlgorithm | undefined;
  #usages: string[] | undefined;

  static {
    find = (value) => (#slots in value ? value.#slots : undefined);
  }

  constructor(...[token, slots]: [symbol, Slots]) {
    if (token !== kOwn) throw ERR_ILLEGAL_CONSTRUCTOR();
    this.#slots = slots;
  }

  get type(): Material['type'] {
    return slotsOf(this).material.type;
  }

  get extractable(): boolean {
    return slotsOf(this).extractable;
  }

  get algorithm(): KeyAlgorithm {
    const { algorithm } = slotsOf(this);
    this.#algorithm ??= copyOf(algorithm);
    return this.#algorithm;
  }

  get usages(): string[] {
    const { usages } = slotsOf(this);
    this.#usages ??= [...usages];
    return this.#usages;
  }

  [kInspect](depth: number, options: object): string {
    const { material, extractable, algorithm, usages } = slotsOf(this);
    return inspectFields('CryptoKey', { type: material.type, extractable, algorithm, usages }, depth, options);
  }
}
webInterface(CryptoKey);

export const cryptoKeyOf = (slots: Slots): CryptoKey => new CryptoKey(kOwn, slots);

brands.isCryptoKey = (value) => findSlots(value) !== undefined;
defineCloneable(CryptoKey, 'crypto/web/crypto-key', { pack: slotsOf, unpack: cryptoKeyOf });
