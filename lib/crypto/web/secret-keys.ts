// The rules that algorithms with secret keys share.
import type { Material } from '../key-kinds.ts';
import { randomBytes } from '../random.ts';
import { atOnce } from './algorithm.ts';

export const bitsIn = (material: Material): number => (material.type === 'secret' ? material.bytes.length * 8 : 0);

/** The first `bits` bits, with the rest of the last byte cleared. */
export function truncate(bytes: Uint8Array, bits: number): Uint8Array<ArrayBuffer> {
  const kept = new Uint8Array(bytes.subarray(0, Math.ceil(bits / 8)));
  if (bits % 8 !== 0) kept[kept.length - 1] &= 0xff << (8 - (bits % 8));
  return kept;
}

export function randomSecret(bits: number): Promise<Material> {
  return atOnce(() => ({ type: 'secret', bytes: truncate(randomBytes(Math.ceil(bits / 8)), bits) }));
}
