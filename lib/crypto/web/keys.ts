// Making, importing and exporting the keys of any algorithm.
import { type Key, readDer, writePrivate, writePublic } from 'native:crypto_key';
import { Buffer } from '../../buffer/buffer.ts';
import { copyBytes } from '../data.ts';
import { type Jwk, readJwk, writeJwk } from '../jwk.ts';
import { isAmong, kindOf, LATTICES, type Material, type PairMaterial } from '../key-kinds.ts';
import { readRaw, writeRaw } from '../raw-keys.ts';
import type { Algorithm, KeyMaker, KeyRules } from './algorithm.ts';
import { type CryptoKey, cryptoKeyOf, type Slots } from './crypto-key.ts';
import { dataError, invalidAccess, notSupported, operationFailed, syntaxError } from './errors.ts';
import * as idl from './idl.ts';
import { findAlgorithm, type Identifier, normalize } from './registry.ts';

/** How the keys of one algorithm are to be made, by the caller's parameters. */
export interface Recipe {
  name: string;
  rules: KeyRules;
  maker: KeyMaker;
}

export interface Grant {
  extractable: boolean;
  usages: string[];
}

export interface CryptoKeyPair {
  publicKey: CryptoKey;
  privateKey: CryptoKey;
}

export function recipeFor(identifier: Identifier, purpose: 'forGenerating' | 'forImporting'): Recipe {
  const [{ name, keys }, maker] = normalize(identifier, (algorithm: Algorithm) => algorithm.keys?.[purpose]);
  maker.check?.();
  return { name, rules: keys as KeyRules, maker };
}

export function checkUsages(name: string, usages: string[], allowed: string[] = []): void {
  if (!usages.every((usage) => allowed.includes(usage))) throw syntaxError(`Unsupported key usage for ${name} key`);
}

export async function generate({ name, rules, maker }: Recipe, grant: Grant): Promise<CryptoKey | CryptoKeyPair> {
  checkUsages(name, grant.usages, Object.values(rules.usages).flat());
  const usagesOf = (type: Material['type']) => grant.usages.filter((usage) => rules.usages[type]?.includes(usage));
  const material = await (maker.generate as () => Promise<Material>)();
  const usages = usagesOf(material.type);
  if (usages.length === 0) throw syntaxError('Usages cannot be empty when creating a key.');
  const algorithm = maker.describe(material);
  const key = cryptoKeyOf({ material, algorithm, extractable: grant.extractable, usages });
  if (material.type === 'secret') return key;
  const half = { type: 'public', key: material.key } as const;
  return {
    publicKey: cryptoKeyOf({ material: half, algorithm, extractable: true, usages: usagesOf('public') }),
    privateKey: key,
  };
}

function checkGrant({ name, rules }: Recipe, type: Material['type'], { extractable, usages }: Grant): void {
  if (rules.isSource && extractable) throw syntaxError(`${name} keys are not extractable`);
  checkUsages(rules.isSource ? `a ${name}` : name, usages, rules.usages[type]);
}

function admit({ rules, maker }: Recipe, material: Material, { extractable, usages }: Grant): CryptoKey {
  const kind = material.type === 'secret' ? 'secret' : kindOf(material.key);
  if (kind !== rules.kind) throw dataError('Invalid key type');
  const algorithm = maker.describe(material);
  if (usages.length === 0 && material.type !== 'public') {
    throw syntaxError(`Usages cannot be empty when importing a ${material.type} key.`);
  }
  return cryptoKeyOf({ material, algorithm, extractable, usages });
}

/** `KeyObject.toCryptoKey`. */
export function fromMaterial(material: Material, algorithm: unknown, extractable: unknown, usages: unknown): CryptoKey {
  const recipe = recipeFor(idl.identifier(algorithm, 'algorithm'), 'forImporting');
  if ((material.type === 'secret') !== (recipe.rules.kind === 'secret'))
    throw notSupported('Unrecognized algorithm name');
  const grant = { extractable: !!extractable, usages: idl.usages(usages, 'keyUsages') };
  checkGrant(recipe, material.type, grant);
  return admit(recipe, material, grant);
}

function parsed(type: PairMaterial['type'], read: () => Key): PairMaterial {
  try {
    return { type, key: read() };
  } catch (cause) {
    throw dataError('Invalid keyData', cause);
  }
}

const TYPE_OF_FORMAT: Record<string, Material['type']> = {
  'raw-secret': 'secret',
  'raw-public': 'public',
  spki: 'public',
  'raw-seed': 'private',
  pkcs8: 'private',
};

/** The explicit name of a format, if the algorithm's keys come in it. */
function resolveFormat({ kind, raw }: KeyRules, format: string): string | undefined {
  const name = format === 'raw' ? raw : format;
  if (kind === 'secret') return name === 'raw-secret' ? name : undefined;
  const fits = name === 'raw-seed' ? isAmong(LATTICES, kind) : name === 'raw-public' && kind !== 'rsa';
  return fits || name === 'spki' || name === 'pkcs8' ? name : undefined;
}

const unreadable = ({ name }: Recipe, format: string) =>
  notSupported(`Unable to import ${name} using ${format} format`);

export function importBytes(recipe: Recipe, asked: string, bytes: Uint8Array, grant: Grant): CryptoKey {
  const { rules, maker } = recipe;
  const format = resolveFormat(rules, asked);
  if (format === undefined) throw unreadable(recipe, asked);
  const type = TYPE_OF_FORMAT[format];
  checkGrant(recipe, type, grant);
  if (type === 'secret') return admit(recipe, { type, bytes: new Uint8Array(bytes) }, grant);
  const isRaw = format === 'raw-public' || format === 'raw-seed';
  const read = () =>
    isRaw ? readRaw(rules.kind, format, bytes, maker.curve) : readDer(bytes, format, type === 'private');
  const material = parsed(type, read);
  if (type === 'private' && isAmong(LATTICES, kindOf(material.key)) && material.key.bytes('seed') === undefined) {
    throw notSupported(`Importing an ${recipe.name.slice(0, 6)} PKCS#8 key without a seed is not supported`);
  }
  return admit(recipe, material, grant);
}

function keyTypeOf(kind: string): string {
  if (kind === 'secret') return 'oct';
  if (kind === 'rsa' || kind === 'ec') return kind.toUpperCase();
  return isAmong(LATTICES, kind) ? 'AKP' : 'OKP';
}

function checkJwk({ name, rules, maker }: Recipe, jwk: Jwk, { extractable, usages }: Grant): void {
  const { kty, crv, use, key_ops: operations } = jwk;
  if (kty === undefined) throw dataError('Invalid keyData');
  if (kty !== keyTypeOf(rules.kind)) throw dataError('Invalid JWK "kty" Parameter');
  if ((kty === 'OKP' || kty === 'EC') && crv === undefined) throw dataError('Invalid keyData');
  if (kty === 'OKP' && crv !== name) throw dataError('JWK "crv" Parameter and algorithm name mismatch');
  if (kty === 'EC' && crv !== maker.curve) throw dataError('JWK "crv" does not match the requested algorithm');
  if (kty === 'AKP' && jwk.alg === undefined) throw dataError('Invalid keyData');
  if (kty === 'AKP' && jwk.alg !== name) throw dataError('JWK "alg" Parameter and algorithm name mismatch');
  const signs = Object.values(rules.usages).flat().includes('sign');
  if (usages.length > 0 && use !== undefined && use !== (signs ? 'sig' : 'enc')) {
    throw dataError('Invalid JWK "use" Parameter');
  }
  if (operations && new Set(operations).size < operations.length) throw dataError('Duplicate key operation');
  if (operations && !usages.every((usage) => operations.includes(usage))) {
    throw dataError('Key operations and usage mismatch');
  }
  if (jwk.ext === false && extractable) throw dataError('JWK "ext" Parameter and extractable mismatch');
}

export function importJwk(recipe: Recipe, jwk: Jwk, grant: Grant): CryptoKey {
  const { rules, maker } = recipe;
  if (rules.isSource) throw unreadable(recipe, 'jwk');
  const isPrivate = (jwk.d ?? jwk.priv) !== undefined;
  const type = rules.kind === 'secret' ? 'secret' : isPrivate ? 'private' : 'public';
  checkGrant(recipe, type, grant);
  checkJwk(recipe, jwk, grant);
  if (type === 'secret' && jwk.k === undefined) throw dataError('Invalid keyData');
  const material: Material =
    type === 'secret'
      ? { type, bytes: new Uint8Array(Buffer.from(jwk.k as string, 'base64')) }
      : parsed(type, () => readJwk(jwk, isPrivate));
  const names = maker.jwkNames?.(maker.describe(material)) ?? [];
  if (jwk.alg !== undefined && names.some(Boolean) && !names.includes(jwk.alg)) {
    throw dataError('JWK "alg" does not match the requested algorithm');
  }
  return admit(recipe, material, grant);
}

function exportJwk({ algorithm, usages, extractable, material }: Slots, rules: KeyRules): Jwk {
  const alg = rules.forImporting(algorithm).jwkNames?.(algorithm)[0];
  return { key_ops: [...usages], ext: extractable, ...(alg && { alg }), ...writeJwk(material) };
}

export function exportKey(asked: string, key: Slots): ArrayBuffer | Jwk {
  const { material, algorithm } = key;
  const rules = findAlgorithm(algorithm.name).keys as KeyRules;
  if (rules.isSource) throw notSupported(`${algorithm.name} key export is not supported`);
  if (!key.extractable) throw invalidAccess('key is not extractable');
  if (asked === 'jwk') return exportJwk(key, rules);
  const format = resolveFormat(rules, asked);
  if (format === undefined) {
    throw notSupported(`Unable to export ${algorithm.name} ${material.type} key using ${asked} format`);
  }
  if (TYPE_OF_FORMAT[format] !== material.type) throw invalidAccess(`Key must be a ${TYPE_OF_FORMAT[format]} key`);
  if (material.type === 'secret') return copyBytes(material.bytes);
  try {
    if (format === 'pkcs8') return writePrivate(material.key, format, false);
    if (format !== 'spki') return writeRaw(material.key, format as 'raw-public');
    // A point that came compressed must go out whole.
    const { namedCurve } = algorithm;
    const whole = namedCurve && readRaw('ec', 'raw-public', writeRaw(material.key, 'raw-public'), namedCurve);
    return writePublic(whole || material.key, format, false);
  } catch (cause) {
    throw operationFailed(cause);
  }
}
