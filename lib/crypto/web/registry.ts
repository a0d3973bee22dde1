import { warnExperimental } from '../../process/warnings.ts';
import { type Algorithm, nameOf, type Operation, unrecognized } from './algorithm.ts';
import { ciphers } from './ciphers.ts';
import { derivations } from './derivations.ts';
import { hashes } from './hashes.ts';
import { pairs } from './pairs.ts';

const algorithms = new Map(
  [...hashes, ...ciphers, ...derivations, ...pairs].map((each) => [each.name.toUpperCase(), each]),
);

const EXPERIMENTAL = /^(AES-OCB|Argon2|ChaCha|cSHAKE|Ed448|KMAC|KT|ML-|SHA3|Turbo|X448)/;

/** An algorithm's name, or an object with its name and parameters. */
export type Identifier = string | object;

export function findAlgorithm(identifier: Identifier): Algorithm {
  const algorithm = algorithms.get(nameOf(identifier));
  if (algorithm === undefined) throw unrecognized();
  if (EXPERIMENTAL.test(algorithm.name)) warnExperimental(`The ${algorithm.name} Web Crypto API algorithm`);
  return algorithm;
}

/** The algorithm, and one of its operations with the caller's parameters bound. */
export function normalize<F>(
  identifier: Identifier,
  pick: (from: Algorithm) => Operation<F> | undefined,
): [Algorithm, F] {
  const algorithm = findAlgorithm(identifier);
  const operation = pick(algorithm);
  if (operation === undefined) throw unrecognized();
  return [algorithm, operation(typeof identifier === 'string' ? {} : identifier)];
}
