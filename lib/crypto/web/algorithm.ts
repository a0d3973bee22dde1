// What an algorithm of Web Crypto consists of, and the pieces that many share.
import { setImmediate } from '../../loop/immediates.ts';
import type { Material } from '../key-kinds.ts';
import type { KeyAlgorithm, Slots } from './crypto-key.ts';
import { notSupported, operationFailed } from './errors.ts';
import { type Converter, type Dictionary, dictionary, identifier, text } from './idl.ts';

/** Reads an operation's parameters from what the caller passed, and returns the operation with them bound. */
export type Operation<F> = (source: object) => F;

/** Makes and recognises the keys of an algorithm, with the caller's parameters for them. */
export interface KeyMaker {
  /** Throws if the parameters cannot work. */
  check?(): void;
  generate?(): Promise<Material>;
  /** Throws if the material does not suit. */
  describe(material: Material): KeyAlgorithm;
  /** The `alg` of a JSON Web Key. The first is written, and any is read. */
  jwkNames?(algorithm: KeyAlgorithm): (string | undefined)[];
  curve?: string;
}

export interface KeyRules {
  /** The `asymmetricKeyType`, or "secret". */
  kind: string;
  usages: Partial<Record<Material['type'], string[]>>;
  /** The format that "raw" stands for, in algorithms older than the explicit ones. */
  raw?: 'raw-secret' | 'raw-public';
  /** A password or the like: it is only ever imported. */
  isSource?: boolean;
  forGenerating?: Operation<KeyMaker>;
  forImporting: Operation<KeyMaker>;
  /** How many bits a derived key takes. Null is all that the derivation gives. */
  length?: Operation<number | null>;
}

/** `check` throws if the parameters cannot work with any key. */
export type Step<A extends unknown[], R, C extends unknown[] = []> = {
  check?(...args: C): void;
  run(...args: A): Promise<R>;
};

export interface Algorithm {
  name: string;
  keys?: KeyRules;
  digest?: Operation<Step<[Uint8Array], ArrayBuffer>>;
  /** Whether it serves `encrypt` and `decrypt`, or only wraps keys, is up to its usages. */
  cipher?: Operation<Step<[Slots, Uint8Array, boolean], ArrayBuffer>>;
  signature?: Operation<
    Step<[Slots, Uint8Array], ArrayBuffer> & {
      verify(key: Slots, data: Uint8Array, claim: Uint8Array): Promise<boolean>;
    }
  >;
  derive?: Operation<Step<[Slots, number | null], ArrayBuffer, [number | null]>>;
  encapsulates?: boolean;
}

export const PREFIX = 'Failed to normalize algorithm: ';
export const SUBJECT = 'passed algorithm';
export const NO_PARAMETERS = dictionary('Algorithm', {});

export function operation<P, F>(parameters: Dictionary<P>, bind: (parameters: P) => F): Operation<F> {
  return (source) => bind(parameters(source, PREFIX, SUBJECT));
}

const readName = dictionary('Algorithm', { name: text });

/** In upper case, as names ignore it. */
export function nameOf(algorithm: string | object): string {
  const name = typeof algorithm === 'string' ? algorithm : readName(algorithm, PREFIX, SUBJECT).name;
  return /^[\0-\x7f]*$/.test(name) ? name.toUpperCase() : name;
}

export const unrecognized = (): Error => notSupported('Unrecognized algorithm name');

export const HASH_BITS = new Map([
  ['SHA-1', 160],
  ['SHA-256', 256],
  ['SHA-384', 384],
  ['SHA-512', 512],
  ['SHA3-256', 256],
  ['SHA3-384', 384],
  ['SHA3-512', 512],
]);

/** OpenSSL knows these by the same names. */
export const hash: Converter<string> = (value, where) => {
  const name = nameOf(identifier(value, where));
  if (!HASH_BITS.has(name)) throw unrecognized();
  return name;
};

export const hashOf = (key: Slots): string => key.algorithm.hash?.name as string;
export const secretIn = (key: Slots) => (key.material as Material & { type: 'secret' }).bytes;
export const pairIn = (key: Slots) => (key.material as Material & { type: 'public' }).key;

/** Runs a native job. */
export function inLane<T>(start: (done: (error: Error | null, value: T) => void) => void): Promise<T> {
  return new Promise((resolve, reject) => {
    start((error, value) => (error ? reject(operationFailed(error)) : resolve(value)));
  });
}

/** Up to this many bytes, hashing or encrypting them costs less than handing them to another thread. */
export const LARGEST_AT_ONCE = 16 * 1024;

/** Does the work now. The result still comes in a later turn, so that a chain of calls cannot starve the loop. */
export function atOnce<T>(work: () => T): Promise<T> {
  return new Promise((resolve, reject) => {
    try {
      setImmediate(resolve, work());
    } catch (error) {
      setImmediate(reject, operationFailed(error));
    }
  });
}
