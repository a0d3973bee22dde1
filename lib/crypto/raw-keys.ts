// Keys as bare bytes: a point, a scalar or a seed.
import { convertPoint, publicPointOf } from 'native:crypto_groups';
import { assembleKey, curveName, type Key } from 'native:crypto_key';
import type { Binary } from './data.ts';
import { ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS, ERR_CRYPTO_OPERATION_FAILED, invalidValue } from './errors.ts';
import { isAmong, kindOf, LATTICES, OCTET_CURVES, POST_QUANTUM, standardName } from './key-kinds.ts';

export type RawFormat = 'raw-public' | 'raw-private' | 'raw-seed';

export const isRawFormat = (format: unknown): format is RawFormat =>
  format === 'raw-public' || format === 'raw-private' || format === 'raw-seed';

/** The raw format of a private key of this kind. */
export const privateFormatOf = (kind: string): RawFormat => (isAmong(LATTICES, kind) ? 'raw-seed' : 'raw-private');

/** OpenSSL's name for the part of a key that a format holds. */
function partOf(kind: string, format: RawFormat): string {
  const isRaw = kind === 'ec' || isAmong(OCTET_CURVES, kind) || isAmong(POST_QUANTUM, kind);
  if (isRaw && format === 'raw-public') return 'pub';
  if (isRaw && format === privateFormatOf(kind)) return format === 'raw-seed' ? 'seed' : 'priv';
  throw ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS();
}

export function writeRaw(key: Key, format: RawFormat, isCompressed = false): ArrayBuffer {
  const kind = kindOf(key);
  const part = partOf(kind, format);
  const bytes = kind === 'ec' && part === 'priv' ? key.number(part, Math.ceil(key.bits() / 8)) : key.bytes(part);
  if (bytes === undefined) {
    throw ERR_CRYPTO_OPERATION_FAILED(part === 'seed' ? 'key does not have an available seed' : 'Failed to export key');
  }
  return kind === 'ec' && part === 'pub' ? convertPoint(key.text('group') ?? '', bytes, isCompressed, false) : bytes;
}

/** `curve` is for the kind "ec". */
export function readRaw(kind: string, format: RawFormat, bytes: Binary, curve = ''): Key {
  const algorithm = standardName(kind);
  if (algorithm === undefined) throw invalidValue(`Invalid asymmetricKeyType: ${kind}`);
  const part = partOf(kind, format);
  const group = kind === 'ec' ? curveName(curve) : undefined;
  try {
    if (group === undefined || part === 'pub') return assembleKey(algorithm, { group, [part]: bytes });
    return assembleKey(algorithm, { group, priv: [bytes], pub: publicPointOf(group, bytes) });
  } catch {
    throw invalidValue('Invalid key data');
  }
}
