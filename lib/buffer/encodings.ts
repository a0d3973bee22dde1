// The names of Buffer's encodings, and the numbers that native code knows them by.
import { kAscii, kBase64, kBase64Url, kHex, kLatin1, kUtf8, kUtf16 } from 'native:buffer';
import { ERR_UNKNOWN_ENCODING } from '../core/errors.ts';

export type Encoding = 'utf8' | 'utf16le' | 'latin1' | 'ascii' | 'base64' | 'base64url' | 'hex';

const NAMES: Encoding[] = [];
for (const name of ['utf8', 'utf16le', 'latin1', 'ascii', 'base64', 'base64url', 'hex'] as const) {
  NAMES[idOfLowerCase(name) as number] = name;
}

function idOfLowerCase(name: unknown): number | undefined {
  switch (name) {
    case 'utf8':
    case 'utf-8':
      return kUtf8;
    case 'latin1':
    case 'binary':
      return kLatin1;
    case 'hex':
      return kHex;
    case 'base64':
      return kBase64;
    case 'ascii':
      return kAscii;
    case 'base64url':
      return kBase64Url;
    case 'utf16le':
    case 'utf-16le':
    case 'ucs2':
    case 'ucs-2':
      return kUtf16;
    default:
      return undefined;
  }
}

/** Undefined for anything that does not spell an encoding. */
export function findEncoding(name: unknown): number | undefined {
  return idOfLowerCase(name) ?? idOfLowerCase(String(name).toLowerCase());
}

/** Throws for anything that does not spell an encoding. */
export function requireEncoding(name: unknown): number {
  const id = findEncoding(name);
  if (id === undefined) throw ERR_UNKNOWN_ENCODING(name);
  return id;
}

const isMissing = (name: unknown): boolean => name === undefined || name === null || name === '';

/** The native `Encoding` of that name. No name means UTF-8, and an unknown one throws. */
export function encodingId(name?: unknown): number {
  return isMissing(name) ? kUtf8 : requireEncoding(name);
}

/** The usual spelling. No name means UTF-8, and an unknown one gives undefined. */
export function normalizeEncoding(name?: unknown): Encoding | undefined {
  const id = isMissing(name) ? kUtf8 : findEncoding(name);
  return id === undefined ? undefined : NAMES[id];
}

export function isEncoding(name: unknown): name is string {
  return typeof name === 'string' && findEncoding(name) !== undefined;
}
