// Percent-decoding that lets a stray `%` or a broken character through.
import { Buffer } from '../buffer/buffer.ts';

const PERCENT = 0x25;

function hexValue(byte: number): number {
  if (byte >= 0x30 && byte <= 0x39) return byte - 0x30;
  const letter = byte | 0x20;
  return letter >= 0x61 && letter <= 0x66 ? letter - 0x57 : -1;
}

/** Decodes in place, and returns the part that is left. */
export function percentDecodeBytes(bytes: Buffer): Buffer {
  let size = 0;
  for (let i = 0; i < bytes.length; i++) {
    const isEscape = bytes[i] === PERCENT && i + 2 < bytes.length;
    const escaped = isEscape ? (hexValue(bytes[i + 1]) << 4) | hexValue(bytes[i + 2]) : -1;
    bytes[size++] = escaped < 0 ? bytes[i] : escaped;
    if (escaped >= 0) i += 2;
  }
  return bytes.subarray(0, size);
}

export function percentDecode(text: string): string {
  if (!text.includes('%')) return text;
  try {
    return decodeURIComponent(text);
  } catch {
    return percentDecodeBytes(Buffer.from(text)).toString();
  }
}

export const percentEncodeAscii = (character: string): string =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
