// The operations of SubtleCrypto, on arguments that are already converted.
import { seal, unseal } from 'native:crypto_secrets';
import { Buffer } from '../../buffer/buffer.ts';
import { toText } from '../data.ts';
import { type Algorithm, inLane, pairIn, unrecognized } from './algorithm.ts';
import { type CryptoKey, cryptoKeyOf, type Slots } from './crypto-key.ts';
import { dataError, invalidAccess, notSupported } from './errors.ts';
import * as idl from './idl.ts';
import { checkUsages, exportKey, type Grant, importBytes, importJwk, type Recipe, recipeFor } from './keys.ts';
import { findAlgorithm, type Identifier, normalize } from './registry.ts';

function authorize(
  { name }: Algorithm,
  key: Slots,
  usage: string,
  refusal = `Unable to use this key to ${usage}`,
): void {
  if (key.algorithm.name !== name) throw invalidAccess('Key algorithm mismatch');
  if (!key.usages.includes(usage)) throw invalidAccess(refusal);
}

const allows = (algorithm: Algorithm, usage: string): boolean =>
  Object.values(algorithm.keys?.usages ?? {}).some((usages) => usages.includes(usage));

function checked<S extends { check?(): void }>(
  identifier: Identifier,
  pick: (from: Algorithm) => ((source: object) => S) | undefined,
) {
  const found = normalize(identifier, pick);
  found[1].check?.();
  return found;
}

export const digestFor = (identifier: Identifier) => checked(identifier, (each) => each.digest)[1];
export const signatureFor = (identifier: Identifier) => checked(identifier, (each) => each.signature);
export const cipherFor = (identifier: Identifier, usage: string) =>
  checked(identifier, (each) => (allows(each, usage) ? each.cipher : undefined));

export function kemFor(identifier: Identifier): Algorithm {
  const algorithm = findAlgorithm(identifier);
  if (!algorithm.encapsulates) throw unrecognized();
  return algorithm;
}

export const derivationFor = (identifier: Identifier) => normalize(identifier, (each) => each.derive);
export const lengthFor = (identifier: Identifier) => normalize(identifier, (each) => each.keys?.length)[1];

export function transform(usage: string, identifier: Identifier, key: Slots, data: Uint8Array): Promise<ArrayBuffer> {
  const [algorithm, step] = cipherFor(identifier, usage);
  authorize(algorithm, key, usage);
  return step.run(key, data, usage === 'encrypt');
}

export function sign(identifier: Identifier, key: Slots, data: Uint8Array): Promise<ArrayBuffer> {
  const [algorithm, step] = signatureFor(identifier);
  authorize(algorithm, key, 'sign');
  return step.run(key, data);
}

export function verify(identifier: Identifier, key: Slots, claim: Uint8Array, data: Uint8Array): Promise<boolean> {
  const [algorithm, step] = signatureFor(identifier);
  authorize(algorithm, key, 'verify');
  return step.verify(key, data, claim);
}

function derive([algorithm, step]: ReturnType<typeof derivationFor>, usage: string, key: Slots, length: number | null) {
  if (!key.usages.includes(usage)) throw invalidAccess(`baseKey does not have ${usage} usage`);
  authorize(algorithm, key, usage);
  step.check?.(length);
  return step.run(key, length);
}

export const deriveBits = (identifier: Identifier, key: Slots, length: number | null): Promise<ArrayBuffer> =>
  derive(derivationFor(identifier), 'deriveBits', key, length);

const importSecret = (recipe: Recipe, bits: ArrayBuffer, grant: Grant): CryptoKey =>
  importBytes(recipe, 'raw-secret', new Uint8Array(bits), grant);

export async function deriveKey(identifier: Identifier, key: Slots, wanted: Identifier, grant: Grant) {
  const derivation = derivationFor(identifier);
  const recipe = recipeFor(wanted, 'forImporting');
  return importSecret(recipe, await derive(derivation, 'deriveKey', key, lengthFor(wanted)), grant);
}

export function wrapKey(format: string, key: Slots, wrapper: Slots, identifier: Identifier): Promise<ArrayBuffer> {
  const [algorithm, step] = cipherFor(identifier, 'wrapKey');
  authorize(algorithm, wrapper, 'wrapKey');
  const exported = exportKey(format, key);
  if (format !== 'jwk') return step.run(wrapper, new Uint8Array(exported as ArrayBuffer), true);
  const json = JSON.stringify(Object.assign(Object.create(null), exported));
  // AES-KW takes only whole blocks.
  const padded = algorithm.name === 'AES-KW' ? json.padEnd(Math.ceil(json.length / 8) * 8) : json;
  return step.run(wrapper, Buffer.from(padded), true);
}

function parseJwk(bytes: ArrayBuffer): unknown {
  try {
    return JSON.parse(toText(bytes, 'utf8'));
  } catch (cause) {
    throw dataError('Invalid wrapped JWK key', cause);
  }
}

export async function unwrapKey(
  format: string,
  wrapped: Uint8Array,
  wrapper: Slots,
  identifier: Identifier,
  wanted: Identifier,
  grant: Grant,
): Promise<CryptoKey> {
  const [algorithm, step] = cipherFor(identifier, 'unwrapKey');
  const recipe = recipeFor(wanted, 'forImporting');
  authorize(algorithm, wrapper, 'unwrapKey');
  const bytes = await step.run(wrapper, wrapped, false);
  if (format !== 'jwk') return importBytes(recipe, format, new Uint8Array(bytes), grant);
  return importJwk(recipe, idl.jwk(parseJwk(bytes), 'The unwrapped key'), grant);
}

export function getPublicKey({ material, algorithm }: Slots, usages: string[]): CryptoKey {
  if (material.type === 'secret') throw notSupported('key must be a private key');
  if (material.type === 'public') throw invalidAccess('key must be a private key');
  checkUsages(algorithm.name, usages, findAlgorithm(algorithm.name).keys?.usages.public);
  return cryptoKeyOf({ material: { type: 'public', key: material.key }, algorithm, extractable: true, usages });
}

function authorizeKem(identifier: Identifier, key: Slots, usage: string): void {
  const algorithm = kemFor(identifier);
  if (key.algorithm.name !== algorithm.name) throw invalidAccess('key algorithm mismatch');
  authorize(algorithm, key, usage, `${usage.slice(0, 9)}tionKey does not have ${usage} usage`);
}

export function encapsulate(identifier: Identifier, key: Slots, usage = 'encapsulateBits') {
  authorizeKem(identifier, key, usage);
  return inLane<{ sharedKey: ArrayBuffer; ciphertext: ArrayBuffer }>((done) => seal(pairIn(key), done));
}

export function decapsulate(identifier: Identifier, key: Slots, ciphertext: Uint8Array, usage = 'decapsulateBits') {
  authorizeKem(identifier, key, usage);
  return inLane<ArrayBuffer>((done) => unseal(pairIn(key), ciphertext, done));
}

export async function encapsulateKey(identifier: Identifier, key: Slots, wanted: Identifier, grant: Grant) {
  const recipe = recipeFor(wanted, 'forImporting');
  const { sharedKey, ciphertext } = await encapsulate(identifier, key, 'encapsulateKey');
  return { ciphertext, sharedKey: importSecret(recipe, sharedKey, grant) };
}

export async function decapsulateKey(
  identifier: Identifier,
  key: Slots,
  ciphertext: Uint8Array,
  wanted: Identifier,
  grant: Grant,
): Promise<CryptoKey> {
  const recipe = recipeFor(wanted, 'forImporting');
  return importSecret(recipe, await decapsulate(identifier, key, ciphertext, 'decapsulateKey'), grant);
}
