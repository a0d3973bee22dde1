// Strings to bytes and back, with no checks. A native call costs as much as a loop over a dozen or
// two characters, so short ASCII never makes one.
import { decode, encode, encodedSize, kAscii, kLatin1, kUtf8 } from 'native:buffer';

const SHORT_TO_WRITE = 24;
const SHORT_TO_READ = 8;
const fromCharCode = String.fromCharCode;

const keepsAscii = (encoding: number): boolean => encoding === kUtf8 || encoding === kLatin1 || encoding === kAscii;

/** Writes as much of `text` as fits before `end`, and returns the number of bytes. */
export function writeText(text: string, encoding: number, target: Uint8Array, start: number, end: number): number {
  const { length } = text;
  if (length <= SHORT_TO_WRITE && length <= end - start && keepsAscii(encoding)) {
    let i = 0;
    for (; i < length; i++) {
      const unit = text.charCodeAt(i);
      if (unit > 0x7f) break;
      target[start + i] = unit;
    }
    if (i === length) return length;
  }
  return encode(text, encoding, target, start, end);
}

function readShortAscii(bytes: Uint8Array, at: number, length: number): string {
  switch (length) {
    case 0:
      return '';
    case 1:
      return fromCharCode(bytes[at]);
    case 2:
      return fromCharCode(bytes[at], bytes[at + 1]);
    case 3:
      return fromCharCode(bytes[at], bytes[at + 1], bytes[at + 2]);
    default: {
      const head = fromCharCode(bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]);
      return length === 4 ? head : head + readShortAscii(bytes, at + 4, length - 4);
    }
  }
}

export function readText(bytes: Uint8Array, encoding: number, start: number, end: number): string {
  if (end - start <= SHORT_TO_READ && keepsAscii(encoding)) {
    let bits = 0;
    for (let i = start; i < end; i++) bits |= bytes[i];
    if (bits < 0x80) return readShortAscii(bytes, start, end - start);
  }
  return decode(bytes, encoding, start, end);
}

export function textSize(text: string, encoding: number): number {
  const { length } = text;
  if (encoding === kLatin1 || encoding === kAscii) return length;
  if (encoding === kUtf8 && length <= SHORT_TO_WRITE) {
    let bits = 0;
    for (let i = 0; i < length; i++) bits |= text.charCodeAt(i);
    if (bits < 0x80) return length;
  }
  return encodedSize(text, encoding);
}
