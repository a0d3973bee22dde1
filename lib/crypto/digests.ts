// The digest algorithms, each with native hashers that are kept for reuse.

import { findHasher, type Hasher } from 'native:crypto_hash';
import type { Buffer } from '../buffer/buffer.ts';
import { FastBuffer } from '../buffer/memory.ts';
import { readText } from '../buffer/text.ts';
import { validateString } from '../core/validate.ts';
import { collect, scratch } from './data.ts';
import { ERR_CRYPTO_INVALID_DIGEST } from './errors.ts';

const MOST_IDLE = 8;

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
    const room = size > scratch.length ? new FastBuffer(size) : undefined;
    hasher.finishInto(room ?? scratch, size);
    if (room === undefined) return collect(size);
    return encoding === undefined ? room : readText(room, encoding, 0, size);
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
