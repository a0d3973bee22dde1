import { namedPrime } from 'native:crypto_groups';
import { assembleKey, curveName, type Key, makeKey, makeKeySync } from 'native:crypto_key';
import { ERR_INCOMPATIBLE_OPTION_PAIR, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';

import {
  validateBuffer,
  validateFunction,
  validateInt32,
  validateInteger,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} from '../core/validate.ts';
import { type Binary, type Callback, fromBigInt, MAX_INT32, settle } from './data.ts';
import { requireDigest } from './digests.ts';
import { ERR_MISSING_OPTION } from './errors.ts';
import { type PairMaterial, standardName } from './key-kinds.ts';
import { type KeyObject, keyObjectOf } from './key-object.ts';
import { type ExportedKey, type KeyEncoding, keyWriter } from './key-output.ts';
import { randomBytes } from './random.ts';

interface PairOptions {
  publicKeyEncoding?: KeyEncoding;
  privateKeyEncoding?: KeyEncoding;
  modulusLength?: number;
  publicExponent?: number;
  hashAlgorithm?: string;
  mgf1HashAlgorithm?: string;
  saltLength?: number;
  divisorLength?: number;
  namedCurve?: string;
  paramEncoding?: string;
  group?: string;
  prime?: ArrayBufferView;
  primeLength?: number;
  generator?: number;
}

type Settings = Parameters<typeof makeKeySync>[1];
/** OpenSSL's settings, and the domain if one is given. */
type Plan = [Settings, Key?];
type Half = KeyObject | ExportedKey;

function planRsa({ modulusLength, publicExponent }: PairOptions): Plan {
  validateUint32(modulusLength, 'options.modulusLength');
  const exponent = publicExponent ?? 0x10001;
  validateUint32(exponent, 'options.publicExponent');
  return [{ bits: modulusLength, e: [fromBigInt(exponent)] }];
}

function planPss(options: PairOptions): Plan {
  const [settings] = planRsa(options);
  const { hashAlgorithm, mgf1HashAlgorithm, saltLength } = options;
  if (saltLength !== undefined) validateInt32(saltLength, 'options.saltLength', 0);
  const digest = hashAlgorithm === undefined ? undefined : requireDigest(hashAlgorithm, 'options.hashAlgorithm');
  const mask =
    mgf1HashAlgorithm === undefined
      ? digest
      : requireDigest(mgf1HashAlgorithm, 'options.mgf1HashAlgorithm', 'MGF1 digest');
  return [{ ...settings, digest: digest?.name, 'mgf1-digest': mask?.name, saltlen: saltLength ?? digest?.size }];
}

function planDsa({ modulusLength, divisorLength }: PairOptions): Plan {
  validateUint32(modulusLength, 'options.modulusLength');
  const qbits = divisorLength ?? undefined;
  if (qbits !== undefined) validateInt32(qbits, 'options.divisorLength', 0);
  return [{ pbits: modulusLength, qbits }];
}

function planEc({ namedCurve, paramEncoding }: PairOptions): Plan {
  validateString(namedCurve, 'options.namedCurve');
  const encoding = paramEncoding ?? 'named';
  if (encoding !== 'named' && encoding !== 'explicit') throw ERR_INVALID_ARG_VALUE('options.paramEncoding', encoding);
  return [{ group: curveName(namedCurve), encoding: encoding === 'named' ? 'named_curve' : encoding }];
}

function planDh(options: PairOptions): Plan {
  const [first, second] = (['group', 'prime', 'primeLength', 'generator'] as const).filter(
    (name) => (options[name] ?? undefined) !== undefined,
  );
  if (second !== undefined && (first === 'group' || second !== 'generator')) {
    throw ERR_INCOMPATIBLE_OPTION_PAIR(first, second);
  }
  const { group, prime, primeLength } = options;
  const generator = options.generator ?? 2;
  const inDomain = (p: Binary): Plan => [{}, assembleKey('DH', { p: [p], g: [fromBigInt(generator)] })];
  if (first === 'group') {
    validateString(group, 'options.group');
    return inDomain(namedPrime(group));
  }
  if (first === 'prime') validateBuffer(prime, 'options.prime');
  else if (first === 'primeLength') validateInt32(primeLength, 'options.primeLength', 0);
  else throw ERR_MISSING_OPTION('At least one of the group, prime, or primeLength options');
  validateInt32(generator, 'options.generator', 0);
  return prime ? inDomain(prime) : [{ type: 'generator', pbits: primeLength, 'safeprime-generator': generator }];
}

const PLANNERS = new Map(Object.entries({ rsa: planRsa, 'rsa-pss': planPss, dsa: planDsa, ec: planEc, dh: planDh }));

function planPair(kind: string, options: PairOptions | undefined) {
  validateString(kind, 'type');
  const writerFor = (type: PairMaterial['type']): ((key: Key) => Half) => {
    const path = `options.${type}KeyEncoding`;
    const encoding = options?.[`${type}KeyEncoding`];
    if (encoding === undefined || encoding === null) return (key) => keyObjectOf({ type, key });
    if (typeof encoding !== 'object') throw ERR_INVALID_ARG_VALUE(path, encoding);
    const write = keyWriter(encoding, type, kind, path);
    return (key) => write({ type, key });
  };
  const [writePublic, writePrivate] = [writerFor('public'), writerFor('private')];
  const planner = PLANNERS.get(kind);
  if (options !== undefined || planner) validateObject(options, 'options');
  const algorithm = standardName(kind);
  if (algorithm === undefined) throw ERR_INVALID_ARG_VALUE('type', kind, 'must be a supported key type');
  const [settings, domain] = planner?.(options as PairOptions) ?? [{}];
  const write = (key: Key) => ({ publicKey: writePublic(key), privateKey: writePrivate(key) });
  return { algorithm, settings, domain, write };
}

type PairCallback = (error: Error | null, publicKey?: Half, privateKey?: Half) => void;

export function generateKeyPair(kind: string, options?: PairOptions | PairCallback, callback?: PairCallback): void {
  const done = typeof options === 'function' ? options : callback;
  validateFunction(done, 'callback');
  const { algorithm, settings, domain, write } = planPair(kind, typeof options === 'function' ? undefined : options);
  makeKey(algorithm, settings, domain, (failure, key) => {
    let pair: ReturnType<typeof write>;
    try {
      if (failure) throw failure;
      pair = write(key);
    } catch (error) {
      done(error as Error);
      return;
    }
    done(null, pair.publicKey, pair.privateKey);
  });
}

export function generateKeyPairSync(kind: string, options?: PairOptions): { publicKey: Half; privateKey: Half } {
  const { algorithm, settings, domain, write } = planPair(kind, options);
  return write(makeKeySync(algorithm, settings, domain));
}

function secretSize(type: string, options: { length: number }): number {
  validateString(type, 'type');
  validateObject(options, 'options');
  const { length } = options;
  if (type === 'hmac') validateInteger(length, 'options.length', 8, MAX_INT32);
  else if (type === 'aes') validateOneOf(length, 'options.length', [128, 192, 256]);
  else throw ERR_INVALID_ARG_VALUE('type', type, 'must be a supported key type');
  return length >> 3;
}

const secretKey = (bytes: Uint8Array): KeyObject => keyObjectOf({ type: 'secret', bytes });

export function generateKey(type: string, options: { length: number }, callback: Callback<KeyObject>): void {
  validateFunction(typeof options === 'function' ? options : callback, 'callback');
  randomBytes(secretSize(type, options), settle(callback, secretKey) as Callback<Uint8Array>);
}

export function generateKeySync(type: string, options: { length: number }): KeyObject {
  return secretKey(randomBytes(secretSize(type, options)));
}
