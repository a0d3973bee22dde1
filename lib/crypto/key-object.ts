import { load } from 'eddy:library';
import { equalInConstantTime } from 'native:crypto_hash';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateObject, validateOneOf } from '../core/validate.ts';
import { brands } from '../util/brands.ts';
import { defineCloneable } from '../worker/transferable.ts';
import { copyBytes } from './data.ts';
import { type Jwk, writeJwk } from './jwk.ts';
import {
  detailsOf,
  type KeyDetails,
  kindOf,
  type Material,
  type PairMaterial,
  type SecretMaterial,
} from './key-kinds.ts';
import { type ExportedKey, type KeyEncoding, keyWriter } from './key-output.ts';
import { type CryptoKey, findSlots } from './web/crypto-key.ts';

const kOwn = Symbol('own');

let find: (value: object) => Material | undefined;

/** Undefined for anything but a KeyObject. */
export function findMaterial(value: unknown): Material | undefined {
  return typeof value === 'object' && value !== null ? find(value) : undefined;
}

export function materialOf<T extends Material = Material>(key: unknown, name = 'this'): T {
  const material = findMaterial(key);
  if (material === undefined) throw ERR_INVALID_ARG_TYPE(name, 'KeyObject', key);
  return material as T;
}

export class KeyObject {
  readonly #material: Material;

  static {
    find = (value) => (#material in value ? value.#material : undefined);
  }

  constructor(type: string, handle: { [kOwn]: Material }) {
    if (type !== 'secret' && type !== 'public' && type !== 'private') throw ERR_INVALID_ARG_VALUE('type', type);
    if (handle?.[kOwn] === undefined) throw ERR_INVALID_ARG_TYPE('handle', 'object', handle);
    this.#material = handle[kOwn];
  }

  static from(key: CryptoKey): KeyObject {
    const slots = findSlots(key);
    if (slots === undefined) throw ERR_INVALID_ARG_TYPE('key', 'CryptoKey', key);
    return keyObjectOf(slots.material);
  }

  get type(): Material['type'] {
    return this.#material.type;
  }

  toCryptoKey(algorithm: unknown, extractable: boolean, usages: string[]): CryptoKey {
    return load('crypto/web/keys').fromMaterial(this.#material, algorithm, extractable, usages);
  }

  equals(other: KeyObject): boolean {
    const [mine, theirs] = [this.#material, materialOf(other, 'otherKeyObject')];
    if (mine.type === 'secret') return theirs.type === 'secret' && equalInConstantTime(mine.bytes, theirs.bytes);
    return mine.type === theirs.type && mine.key.equals(theirs.key);
  }
}
Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: 'KeyObject', configurable: true });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize(): number {
    return materialOf<SecretMaterial>(this).bytes.length;
  }

  export(options: { format?: string } = {}): Buffer | Jwk {
    validateObject(options, 'options');
    validateOneOf(options.format, 'options.format', [undefined, 'buffer', 'jwk']);
    const material = materialOf<SecretMaterial>(this);
    return options.format === 'jwk' ? writeJwk(material) : bufferOver(copyBytes(material.bytes));
  }
}

class AsymmetricKeyObject extends KeyObject {
  #details: KeyDetails | undefined;

  get asymmetricKeyType(): string {
    return kindOf(materialOf<PairMaterial>(this).key);
  }

  get asymmetricKeyDetails(): KeyDetails {
    this.#details ??= detailsOf(materialOf<PairMaterial>(this).key);
    return { ...this.#details };
  }

  export(options: KeyEncoding): ExportedKey {
    validateObject(options, 'options');
    const material = materialOf<PairMaterial>(this);
    return keyWriter(options, material.type, kindOf(material.key), 'options')(material);
  }
}

class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

const CLASSES = { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject };

export function keyObjectOf(material: Material): KeyObject {
  return new CLASSES[material.type](material.type, { [kOwn]: material });
}

brands.isKeyObject = (value) => findMaterial(value) !== undefined;
defineCloneable(KeyObject, 'crypto/key-object', { pack: (key) => materialOf(key), unpack: keyObjectOf });
