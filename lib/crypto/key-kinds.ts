// What a key is made of, and the kinds that asymmetric keys come in.
import { digestLongName, type Key } from 'native:crypto_key';
import { toBigInt } from './data.ts';

export interface SecretMaterial {
  readonly type: 'secret';
  readonly bytes: Uint8Array;
}

/** A public key may hold its private half, which then must not be given out. */
export interface PairMaterial {
  readonly type: 'public' | 'private';
  readonly key: Key;
}

export type Material = SecretMaterial | PairMaterial;

const SLH_DSA = ['SHA2', 'SHAKE'].flatMap((hash) =>
  ['128f', '128s', '192f', '192s', '256f', '256s'].map((size) => `SLH-DSA-${hash}-${size}`),
);

/** Keys that grow from a seed. */
export const LATTICES = ['ML-DSA-44', 'ML-DSA-65', 'ML-DSA-87', 'ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024'];
export const POST_QUANTUM = [...LATTICES, ...SLH_DSA];
/** Keys that are plain strings of bytes, on a curve of their own. */
export const OCTET_CURVES = ['Ed25519', 'Ed448', 'X25519', 'X448'];
export const JWK_CURVES = new Map([
  ['prime256v1', 'P-256'],
  ['secp256k1', 'secp256k1'],
  ['secp384r1', 'P-384'],
  ['secp521r1', 'P-521'],
]);

const STANDARD_NAMES = new Map(
  ['RSA', 'RSA-PSS', 'DSA', 'DH', 'EC', ...OCTET_CURVES, ...POST_QUANTUM].map((name) => [name.toLowerCase(), name]),
);

/** The name that OpenSSL and the standards give to a kind: "Ed25519" for "ed25519". */
export const standardName = (kind: string): string | undefined => STANDARD_NAMES.get(kind);
export const isAmong = (names: readonly string[], kind: string): boolean => names.includes(standardName(kind) ?? '');

/** A key's `asymmetricKeyType`. */
export const kindOf = (key: Key): string => key.algorithm().toLowerCase();

export interface KeyDetails {
  modulusLength?: number;
  publicExponent?: bigint;
  hashAlgorithm?: string;
  mgf1HashAlgorithm?: string;
  saltLength?: number;
  divisorLength?: number;
  namedCurve?: string;
}

const numberIn = (key: Key, name: string): bigint => toBigInt(key.number(name) ?? new ArrayBuffer(0));

/** What an RSA-PSS key restricts its signatures to, if anything. */
export function pssLimits(key: Key): KeyDetails {
  if (key.number('saltlen') === undefined) return {};
  return {
    hashAlgorithm: digestLongName(key.text('digest') ?? 'sha1'),
    mgf1HashAlgorithm: digestLongName(key.text('mgf1-digest') ?? 'sha1'),
    saltLength: Number(numberIn(key, 'saltlen')),
  };
}

export function detailsOf(key: Key): KeyDetails {
  switch (kindOf(key)) {
    case 'rsa':
      return { modulusLength: key.bits(), publicExponent: numberIn(key, 'e') };
    case 'rsa-pss':
      return { modulusLength: key.bits(), publicExponent: numberIn(key, 'e'), ...pssLimits(key) };
    case 'dsa':
      return { modulusLength: key.bits(), divisorLength: numberIn(key, 'q').toString(2).length };
    case 'ec': {
      const namedCurve = key.text('group');
      return namedCurve === undefined ? {} : { namedCurve };
    }
    default:
      return {};
  }
}
