import { isUtf8 } from 'native:buffer';
import { Buffer } from './buffer.ts';
import { normalizeEncoding } from './encodings.ts';
import { validateBytes } from './kinds.ts';

/** For each encoding of text, the characters that it lacks. */
const MISSING: Record<string, RegExp | null> = {
  utf8: null,
  utf16le: null,
  latin1: /[^\0-\xff]/gu,
  ascii: /\P{ASCII}/gu,
};

function failure(code: string, errno: number): Error {
  return Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno });
}

export function transcode(source: Uint8Array, fromEncoding: string, toEncoding: string): Buffer {
  validateBytes(source, 'source');
  if (source.length === 0) return Buffer.alloc(0);
  const from = normalizeEncoding(fromEncoding) ?? '';
  const to = normalizeEncoding(toEncoding) ?? '';
  if (!(from in MISSING && to in MISSING)) throw failure('U_ILLEGAL_ARGUMENT_ERROR', 1);
  const text = Buffer.prototype.toString.call(source, from === 'ascii' ? 'latin1' : from);
  const isBroken = from === 'utf8' ? to === 'utf16le' && !isUtf8(source) : to === 'utf8' && !text.isWellFormed();
  if (isBroken) throw failure('U_INVALID_CHAR_FOUND', 10);
  const missing = MISSING[to];
  return Buffer.from(missing ? text.replace(missing, '?') : text, to);
}
