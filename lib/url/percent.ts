// Percent-decoding that lets a stray `%` or a broken character through.
import { Buffer } from '../buffer/buffer.ts';

const SPACE = 0x20;
const PERCENT = 0x25;
const PLUS = 0x2b;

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

/** Undoes `+` and ASCII escapes in one pass. Text with any other `%` goes, with its spaces, to `decodeRest`. */
export function decodeFormText(text: string, decodeRest: (text: string) => string): string {
  let decoded = '';
  let copied = 0;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit !== PLUS && unit !== PERCENT) continue;
    let byte = SPACE;
    if (unit === PERCENT) {
      byte = at + 2 < text.length ? (hexValue(text.charCodeAt(at + 1)) << 4) | hexValue(text.charCodeAt(at + 2)) : -1;
      if (byte < 0 || byte > 0x7f) return decodeRest(text.replaceAll('+', ' '));
    }
    decoded += text.slice(copied, at) + String.fromCharCode(byte);
    if (unit === PERCENT) at += 2;
    copied = at + 1;
  }
  return copied === 0 ? text : decoded + text.slice(copied);
}

/** Encodes what `kept` does not match, and a space as `space`. The text must be well formed. */
export function percentEncoder(kept: RegExp, space: string): (text: string) => string {
  const escapes = Array.from({ length: 0x80 }, (_, unit) => {
    const character = String.fromCharCode(unit);
    return unit === SPACE ? space : kept.test(character) ? undefined : percentEncodeAscii(character);
  });
  return (text) => {
    let encoded = '';
    let copied = 0;
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      if (unit < 0x80 && escapes[unit] === undefined) continue;
      const start = at;
      while (unit >= 0x80 && at + 1 < text.length && text.charCodeAt(at + 1) >= 0x80) at++;
      encoded +=
        text.slice(copied, start) + (unit < 0x80 ? escapes[unit] : encodeURIComponent(text.slice(start, at + 1)));
      copied = at + 1;
    }
    return copied === 0 ? text : encoded + text.slice(copied);
  };
}
