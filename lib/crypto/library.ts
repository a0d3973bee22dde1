// OpenSSL as a whole: what it offers, and its process-wide switches.
import { equalInConstantTime } from 'native:crypto_hash';
import {
  cipherNames,
  curveNames,
  digestAliases,
  digestNames,
  isFipsOn,
  macNames,
  secureHeapBytes,
  setFipsOn,
} from 'native:crypto_library';
import { validateNumber, validateString } from '../core/validate.ts';
import { requireMainThread } from '../process/control.ts';
import { secureHeap } from './configure.ts';
import { type Binary, isBinary } from './data.ts';
import { forgetDigests } from './digests.ts';
import { ERR_CRYPTO_ENGINE_UNKNOWN, ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH, invalidType } from './errors.ts';

/** Each name once, in its first spelling, without OIDs. */
function tidy(names: string[]): string[] {
  const spellings = Map.groupBy(names, (name) => name.toLowerCase()).values();
  return Array.from(spellings, ([first]) => first)
    .filter((name) => !/^[\d.]+$|^null$/.test(name))
    .sort();
}

const lowered = (names: string[]): string[] => names.map((name) => name.toLowerCase());

export const getHashes = (): string[] => tidy([...digestAliases(), ...lowered(digestNames())]);
export const getCiphers = (): string[] => tidy(lowered(cipherNames()));
export const getMacs = (): string[] => tidy(lowered(macNames()));
export const getCurves = (): string[] => tidy(curveNames());
export const getFips = (): number => Number(isFipsOn());

export function setFips(isOn: unknown): void {
  requireMainThread('Calling crypto.setFips()');
  setFipsOn(!!isOn);
  forgetDigests();
}

/** Engines, which OpenSSL 3 replaced with providers, are never loaded. */
export function setEngine(id: string, flags?: number): never {
  validateString(id, 'id');
  if (flags) validateNumber(flags, 'flags');
  throw ERR_CRYPTO_ENGINE_UNKNOWN(id);
}

export function secureHeapUsed(): { total: number; used: number; utilization: number; min: number } {
  const { total, min } = secureHeap;
  const used = secureHeapBytes();
  return { total, used, utilization: used / total, min };
}

function validateBinary(value: unknown, name: string): void {
  if (isBinary(value)) return;
  throw invalidType(`The "${name}" argument must be an instance of ArrayBuffer, Buffer, TypedArray, or DataView.`);
}

export function timingSafeEqual(first: Binary, second: Binary): boolean {
  validateBinary(first, 'buf1');
  validateBinary(second, 'buf2');
  if (first.byteLength !== second.byteLength) throw ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH();
  return equalInConstantTime(first, second);
}
