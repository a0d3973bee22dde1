// Buffer's indexOf, lastIndexOf and includes.
import { find, findByte, findText, kUtf8 } from 'native:buffer';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateBuffer } from '../core/validate.ts';
import { findEncoding, requireEncoding } from './encodings.ts';
import { isUint8Array } from './kinds.ts';

/** Parsers look for delimiters that are usually near, so this many bytes are tried before a native call. */
const NEAR = 32;
const FAR = Number.MAX_SAFE_INTEGER;

function searchByte(bytes: Uint8Array, byte: number, from: number, end: number, forward: boolean): number {
  if (!forward || from < 0 || !isUint8Array(bytes)) return findByte(bytes, byte, from, end, forward);
  const stop = Math.min(from + NEAR, end);
  for (let i = from; i < stop; i++) if (bytes[i] === byte) return i;
  return stop === end ? -1 : findByte(bytes, byte, stop, end, true);
}

function search(bytes: Uint8Array, value: unknown, start: unknown, limit: unknown, name: unknown, forward: boolean) {
  validateBuffer(bytes);
  const size = bytes.byteLength;
  let from = forward ? 0 : size;
  let end = size;
  if (typeof start === 'string') {
    name = start;
  } else {
    const number = +(start as number);
    if (!Number.isNaN(number)) from = Math.trunc(Math.min(Math.max(number, -FAR), FAR));
    if (typeof limit === 'string') name = limit;
    else if (typeof limit === 'number' && limit < size) end = Math.trunc(Math.max(limit, 0));
  }
  if (typeof value === 'number') return searchByte(bytes, value & 0xff, from, end, forward);
  if (typeof value === 'string') {
    const encoding = name === undefined ? kUtf8 : requireEncoding(name);
    if (value.length === 1 && value < '\x80' && encoding === kUtf8) {
      return searchByte(bytes, value.charCodeAt(0), from, end, forward);
    }
    return findText(bytes, value, from, end, encoding, forward);
  }
  if (!isUint8Array(value)) throw ERR_INVALID_ARG_TYPE('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  return find(bytes, value, from, end, name === undefined ? kUtf8 : (findEncoding(name) ?? kUtf8), forward);
}

export function indexOf(this: Uint8Array, value: unknown, from: unknown, end: unknown, encoding: unknown): number {
  return search(this, value, from, end, encoding, true);
}

export function lastIndexOf(this: Uint8Array, value: unknown, from: unknown, end: unknown, encoding: unknown): number {
  return search(this, value, from, end, encoding, false);
}

export function includes(this: Uint8Array, value: unknown, from: unknown, end: unknown, encoding: unknown): boolean {
  return search(this, value, from, end, encoding, true) !== -1;
}
