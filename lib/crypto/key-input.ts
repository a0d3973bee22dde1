// Reading a key from any of the forms that functions accept.

import { type Key, readDer, readPem } from 'native:crypto_key';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateObject, validateString } from '../core/validate.ts';
import { warnDeprecated } from '../process/warnings.ts';
import { BINARY_TYPES, type BinaryLike, isBinaryLike, requireBinary, toBytes } from './data.ts';
import { ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE } from './errors.ts';
import { type Jwk, readJwk } from './jwk.ts';
import type { Material } from './key-kinds.ts';
import { findMaterial, type KeyObject, keyObjectOf } from './key-object.ts';
import { type KeyEncoding, STRUCTURES } from './key-output.ts';
import { Memo } from './memo.ts';
import { isRawFormat, readRaw } from './raw-keys.ts';
import { type CryptoKey, findSlots } from './web/crypto-key.ts';

export type KeyLike = BinaryLike | KeyObject | CryptoKey;

export interface KeyDescription extends KeyEncoding {
  key: KeyLike | Jwk;
  asymmetricKeyType?: string;
  namedCurve?: string;
}

export type KeyInput = KeyLike | KeyDescription;

const TEXT_TYPES = ['string', ...BINARY_TYPES];
const KEY_TYPES = [...TEXT_TYPES, 'KeyObject', 'CryptoKey'];

function materialIn(value: unknown): Material | undefined {
  const material = findMaterial(value);
  if (material !== undefined) return material;
  const slots = findSlots(value);
  if (slots !== undefined) warnDeprecated('Passing a CryptoKey to node:crypto functions is deprecated.', 'DEP0203');
  return slots?.material;
}

export function secretOf(key: unknown, name: string, encoding?: string): Uint8Array {
  const material = materialIn(key);
  if (material?.type === 'secret') return material.bytes;
  if (material !== undefined) throw ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE(material.type, 'secret');
  if (!isBinaryLike(key)) throw ERR_INVALID_ARG_TYPE(name, KEY_TYPES, key);
  return toBytes(key, name, encoding);
}

// Libraries pass the same PEM text for each token, and parsing it costs more than signing.
const privateKeys = new Memo<Key>();
const publicKeys = new Memo<Key>();

function parse(description: KeyDescription, isPrivate: boolean, name: string): Key {
  const { key, format = 'pem', type, encoding, passphrase, asymmetricKeyType: kind, namedCurve } = description;
  if (format === 'jwk') {
    validateObject(key, `${name}.key`);
    return readJwk(key as Jwk, isPrivate);
  }
  if (isRawFormat(format) && !(isPrivate && format === 'raw-public')) {
    const bytes = requireBinary(key, `${name}.key`);
    validateString(kind, `${name}.asymmetricKeyType`);
    if (kind === 'ec') validateString(namedCurve, `${name}.namedCurve`);
    return readRaw(kind, format, bytes, namedCurve);
  }
  if (!isBinaryLike(key)) throw ERR_INVALID_ARG_TYPE(`${name}.key`, KEY_TYPES, key);
  if (format !== 'pem' && format !== 'der') throw ERR_INVALID_ARG_VALUE('options.format', format);
  const isKnown = STRUCTURES.private.includes(type ?? '') || (type === 'spki' && !isPrivate);
  if (!isKnown && (type !== undefined || format === 'der')) throw ERR_INVALID_ARG_VALUE('options.type', type);
  if (passphrase !== undefined && !isBinaryLike(passphrase)) {
    throw ERR_INVALID_ARG_VALUE('options.passphrase', passphrase);
  }
  const bytes = toBytes(key, name, encoding);
  const secret = passphrase === undefined ? undefined : toBytes(passphrase, 'key.passphrase', encoding);
  if (format === 'der') return readDer(bytes, type as string, isPrivate, secret);
  if (secret !== undefined) return readPem(bytes, isPrivate, secret);
  return (isPrivate ? privateKeys : publicKeys).get(bytes, () => readPem(bytes, isPrivate));
}

const heldMaterial = (input: unknown): Material | undefined =>
  materialIn(input) ?? materialIn((input as KeyDescription | undefined)?.key);

function read(input: unknown, isPrivate: boolean, name: string): Key {
  if (isBinaryLike(input)) return parse({ key: input }, isPrivate, name);
  if (typeof input !== 'object' || input === null) throw ERR_INVALID_ARG_TYPE(name, KEY_TYPES, input);
  const material = heldMaterial(input);
  if (material === undefined) return parse(input as KeyDescription, isPrivate, name);
  if (material.type === 'private' || (material.type === 'public' && !isPrivate)) return material.key;
  throw ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE(material.type, isPrivate ? 'private' : 'private or public');
}

export const privateKeyOf = (input: unknown, name = 'key'): Key => read(input, true, name);
/** A private key will do too. */
export const publicKeyOf = (input: unknown, name = 'key'): Key => read(input, false, name);

export function createSecretKey(key: BinaryLike, encoding?: string): KeyObject {
  return keyObjectOf({ type: 'secret', bytes: new Uint8Array(toBytes(key, 'key', encoding)) });
}

export function createPublicKey(input: KeyInput): KeyObject {
  const type = heldMaterial(input)?.type ?? 'private';
  if (type !== 'private') throw ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE(type, 'private');
  return keyObjectOf({ type: 'public', key: publicKeyOf(input) });
}

export function createPrivateKey(input: KeyInput): KeyObject {
  if (heldMaterial(input) !== undefined) throw ERR_INVALID_ARG_TYPE('key', TEXT_TYPES, input);
  return keyObjectOf({ type: 'private', key: privateKeyOf(input) });
}
