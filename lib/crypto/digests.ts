// The digest algorithms, each with native hashers that are kept for reuse.
import './configure.ts';
import { findHasher, type Hasher } from 'native:crypto_hash';
import type { Buffer } from '../buffer/buffer.ts';
import { FastBuffer } from '../buffer/memory.ts';
import { readText } from '../buffer/text.ts';
import { validateString } from '../core/validate.ts';
import { ERR_CRYPTO_INVALID_DIGEST } from './errors.ts';

const MOST_IDLE = 8;
const scratch = new Uint8Array(new ArrayBuffer(64));

export class Digest {
  /** For work that ends within one call. */
  readonly shared: Hasher;
  /** OpenSSL's main name for it. */
  readonly name: string;
  readonly size: number;
  readonly isExtendable: boolean;
  readonly #idle: Hasher[] = [];

  constructor(hasher: Hasher) {
    this.shared = hasher;
    this.name = hasher.name();
    this.size = hasher.size();
    this.isExtendable = hasher.isExtendable();
  }

  take(): Hasher {
    return this.#idle.pop() ?? this.shared.sibling();
  }

  giveBack(hasher: Hasher): void {
    if (this.#idle.length < MOST_IDLE) this.#idle.push(hasher);
  }

  /** Ends a hasher's work. The result is text if there is an encoding. */
  finish(hasher: Hasher, size: number, encoding: number | undefined): Buffer | string {
    if (encoding !== undefined && size <= scratch.length) return hasher.finishAsText(size, encoding);
    const digest = new FastBuffer(size);
    if (size > scratch.length) {
      hasher.finishInto(digest, size);
      return encoding === undefined ? digest : readText(digest, encoding, 0, size);
    }
    // A small array stays in V8's heap only while native code does not write to it.
    hasher.finishInto(scratch, size);
    for (let i = 0; i < size; i++) digest[i] = scratch[i];
    return digest;
  }
}

const digests = new Map<string, Digest>();

export function findDigest(name: string): Digest | undefined {
  const known = digests.get(name);
  if (known !== undefined) return known;
  const hasher = findHasher(name);
  if (hasher === undefined) return undefined;
  const digest = new Digest(hasher);
  // Names ignore case, so there is no end to their spellings.
  if (digests.size < 256) digests.set(name, digest);
  return digest;
}

export function requireDigest(name: unknown, argument: string, role?: string): Digest {
  validateString(name, argument);
  const digest = findDigest(name);
  if (digest === undefined) throw ERR_CRYPTO_INVALID_DIGEST(name, role);
  return digest;
}

export const forgetDigests = (): void => digests.clear();
