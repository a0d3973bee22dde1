import { Buffer } from '../buffer/buffer.ts';
import { ERR_INVALID_URI } from './errors.ts';
import { decodeFormText, percentDecodeBytes, percentEncoder } from './percent.ts';

export type ParsedQuery = Record<string, string | string[]>;
type Coder = (text: string) => string;

const percentEncode = percentEncoder(/[\w!'()*.~-]/, '%20');
const HAS_ESCAPE = /%[\da-f]{2}/i;
const LONE_SURROGATE = /\p{Surrogate}/u;

function unescapeBuffer(text: string, decodeSpaces?: boolean): Buffer {
  return percentDecodeBytes(Buffer.from(decodeSpaces ? text.replaceAll('+', ' ') : text, 'latin1'));
}

function unescapeText(text: string, decodeSpaces?: boolean): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return querystring.unescapeBuffer(text, decodeSpaces).toString();
  }
}

function escapeText(value: unknown): string {
  const text = typeof value === 'object' ? String(value) : (value as string) + String();
  if (text.isWellFormed()) return percentEncode(text);
  // A lone surrogate pairs up with whatever follows it.
  const at = text.search(LONE_SURROGATE);
  if (at === text.length - 1) throw ERR_INVALID_URI();
  const pair = String.fromCharCode(0xd800 | (text.charCodeAt(at) & 0x3ff), 0xdc00 | (text.charCodeAt(at + 1) & 0x3ff));
  return encodeURIComponent(text.slice(0, at) + pair) + escapeText(text.slice(at + 2));
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'bigint' || typeof value === 'boolean' || Number.isFinite(value) ? `${value}` : '';
}

function stringify(
  object: unknown,
  sep?: string | null,
  eq?: string | null,
  options?: { encodeURIComponent?: Coder },
): string {
  if (typeof object !== 'object' || object === null) return '';
  const separator = sep || '&';
  const encode = typeof options?.encodeURIComponent === 'function' ? options.encodeURIComponent : querystring.escape;
  let text = '';
  for (const key of Object.keys(object)) {
    const value = (object as Record<string, unknown>)[key];
    const prefix = encode(key) + (eq || '=');
    if (!Array.isArray(value)) text += (text && separator) + prefix + encode(textOf(value));
    else for (const item of value) text += (text && separator) + prefix + encode(textOf(item));
  }
  return text;
}

const unescapeIfEscaped = (text: string): string => (HAS_ESCAPE.test(text) ? unescapeText(text, true) : text);
const decodeByDefault = (text: string): string => decodeFormText(text, unescapeIfEscaped);

function decodeWith(custom: Coder): Coder {
  return (text) => {
    const spaced = text.replaceAll('+', '%20');
    try {
      return spaced && custom(spaced);
    } catch {
      return querystring.unescape(spaced, true);
    }
  };
}

function chooseDecoder(text: string, custom: unknown): Coder | undefined {
  const decode = typeof custom === 'function' ? (custom as Coder) : querystring.unescape;
  if (decode !== unescapeText) return decodeWith(decode);
  return text.includes('%') || text.includes('+') ? decodeByDefault : undefined;
}

function parse(
  text: unknown,
  sep?: unknown,
  eq?: unknown,
  options?: { maxKeys?: number; decodeURIComponent?: Coder },
): ParsedQuery {
  const query: ParsedQuery = Object.create(null);
  if (typeof text !== 'string') return query;
  const separator = sep ? String(sep) : '&';
  const equalsSign = eq ? String(eq) : '=';
  const decode = chooseDecoder(text, options?.decodeURIComponent);
  // Counting down from zero or less never reaches zero, which means no limit.
  let allowed = typeof options?.maxKeys === 'number' ? options.maxKeys : 1000;
  let equals = -1;
  for (let start = 0; start < text.length; ) {
    let end = separator === '' ? -1 : text.indexOf(separator, start);
    if (end < 0) end = text.length;
    if (equals < start) equals = text.indexOf(equalsSign, start);
    if (equals < 0) equals = text.length;
    if (end > start) {
      const hasValue = equals + equalsSign.length <= end;
      const key = text.slice(start, hasValue ? equals : end);
      const value = hasValue ? text.slice(equals + equalsSign.length, end) : '';
      add(query, decode ? decode(key) : key, decode ? decode(value) : value);
    }
    if (--allowed === 0) break;
    start = end + separator.length;
  }
  return query;
}

function add(query: ParsedQuery, key: string, value: string): void {
  const earlier = query[key];
  if (earlier === undefined) query[key] = value;
  else if (Array.isArray(earlier)) earlier.push(value);
  else query[key] = [earlier, value];
}

/** Programs may replace `escape` and `unescape` here, and the others then use theirs. */
export const querystring = {
  unescapeBuffer,
  unescape: unescapeText,
  escape: escapeText,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};
