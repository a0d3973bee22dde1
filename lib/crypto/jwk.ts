// JSON Web Keys.
import { assembleKey, type Key } from 'native:crypto_key';
import { Buffer } from '../buffer/buffer.ts';
import { bytesOf } from '../buffer/kinds.ts';
import { validateOneOf, validateString } from '../core/validate.ts';
import { type Binary, toText } from './data.ts';
import {
  ERR_CRYPTO_INVALID_JWK,
  ERR_CRYPTO_JWK_UNSUPPORTED_CURVE,
  ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE,
} from './errors.ts';
import { isAmong, JWK_CURVES, kindOf, type Material, OCTET_CURVES, POST_QUANTUM, standardName } from './key-kinds.ts';
import { privateFormatOf, readRaw, writeRaw } from './raw-keys.ts';

type TextField = 'kty' | 'crv' | 'alg' | 'use' | 'k' | 'x' | 'y' | 'pub' | 'priv' | keyof typeof RSA_PARTS;
export type Jwk = Partial<Record<TextField, string>> & { key_ops?: string[]; ext?: boolean };

const RSA_PARTS = {
  n: 'n',
  e: 'e',
  d: 'd',
  p: 'rsa-factor1',
  q: 'rsa-factor2',
  dp: 'rsa-exponent1',
  dq: 'rsa-exponent2',
  qi: 'rsa-coefficient1',
};

const rsaParts = (isPrivate: boolean) => Object.entries(RSA_PARTS).slice(0, isPrivate ? undefined : 2);
const encode = (bytes: Binary | undefined): string => (bytes === undefined ? '' : toText(bytes, 'base64url'));

function writeEc(key: Key): Jwk {
  const curve = key.text('group');
  const crv = JWK_CURVES.get(curve ?? '');
  if (crv === undefined) throw ERR_CRYPTO_JWK_UNSUPPORTED_CURVE(curve);
  const size = Math.ceil(key.bits() / 8);
  return { kty: 'EC', x: encode(key.number('qx', size)), y: encode(key.number('qy', size)), crv };
}

export function writeJwk(material: Material): Jwk {
  if (material.type === 'secret') return { kty: 'oct', k: encode(material.bytes) };
  const { key } = material;
  const isPrivate = material.type === 'private';
  const kind = kindOf(key);
  if (kind === 'rsa') {
    const parts = rsaParts(isPrivate).map(([field, part]) => [field, encode(key.number(part))]);
    return { kty: 'RSA', ...Object.fromEntries(parts) };
  }
  const name = standardName(kind);
  const secret = (field: string): Jwk => (isPrivate ? { [field]: encode(writeRaw(key, privateFormatOf(kind))) } : {});
  if (kind === 'ec') return { ...writeEc(key), ...secret('d') };
  if (isAmong(OCTET_CURVES, kind)) return { kty: 'OKP', crv: name, x: encode(key.bytes('pub')), ...secret('d') };
  if (isAmong(POST_QUANTUM, kind)) return { kty: 'AKP', alg: name, pub: encode(key.bytes('pub')), ...secret('priv') };
  throw ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE();
}

function decode(jwk: Jwk, field: string): Uint8Array {
  const text = jwk[field as TextField];
  validateString(text, `key.${field}`);
  return Buffer.from(text, 'base64');
}

function orInvalid(jwk: Jwk, make: () => Key | undefined): Key {
  let key: Key | undefined;
  try {
    key = make();
  } catch {
    // OpenSSL's reason would speak of structures that the caller never saw.
  }
  if (key === undefined) throw ERR_CRYPTO_INVALID_JWK(`Invalid JWK ${jwk.kty} key`);
  return key;
}

function readEc(jwk: Jwk, isPrivate: boolean): Key {
  const { crv } = jwk;
  validateString(crv, 'key.crv');
  validateOneOf(crv, 'key.crv', [...JWK_CURVES.values()]);
  const coordinates = [decode(jwk, 'x'), decode(jwk, 'y')];
  const scalar = isPrivate ? decode(jwk, 'd') : undefined;
  const size = Math.ceil(Number(/\d{3}/.exec(crv)) / 8);
  return orInvalid(jwk, () => {
    // Some libraries drop the leading zeros of a coordinate, and some add one.
    const parts = coordinates.map((part) =>
      BigInt(`0x0${toText(part, 'hex')}`)
        .toString(16)
        .padStart(2 * size, '0'),
    );
    const point = Buffer.from(`04${parts.join('')}`, 'hex');
    return readPair('ec', point, scalar, crv);
  });
}

/** Undefined if the halves do not belong together. */
function readPair(kind: string, publicHalf: Uint8Array, privateHalf?: Uint8Array, curve?: string): Key | undefined {
  if (privateHalf === undefined) return readRaw(kind, 'raw-public', publicHalf, curve);
  const key = readRaw(kind, privateFormatOf(kind), privateHalf, curve);
  return Buffer.compare(bytesOf(writeRaw(key, 'raw-public')), publicHalf) === 0 ? key : undefined;
}

function readOctets(jwk: Jwk, names: string[], [label, publicField, privateField]: TextField[], isPrivate: boolean) {
  const name = jwk[label];
  validateString(name, `key.${label}`);
  validateOneOf(name, `key.${label}`, names);
  const publicHalf = decode(jwk, publicField);
  const privateHalf = isPrivate ? decode(jwk, privateField) : undefined;
  return orInvalid(jwk, () => readPair(name.toLowerCase(), publicHalf, privateHalf));
}

export function readJwk(jwk: Jwk, isPrivate: boolean): Key {
  validateOneOf(jwk.kty, 'key.kty', ['RSA', 'EC', 'OKP', 'AKP']);
  if (jwk.kty === 'EC') return readEc(jwk, isPrivate);
  if (jwk.kty === 'OKP') return readOctets(jwk, OCTET_CURVES, ['crv', 'x', 'd'], isPrivate);
  if (jwk.kty === 'AKP') return readOctets(jwk, POST_QUANTUM, ['alg', 'pub', 'priv'], isPrivate);
  const parts = rsaParts(isPrivate).map(([field, part]) => [part, [decode(jwk, field)]]);
  return orInvalid(jwk, () => assembleKey('RSA', Object.fromEntries(parts)));
}
