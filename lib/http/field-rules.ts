// What may stand in the name and the value of a header that Eddy sends.
import { validateObject, validateOneOf } from '../core/validate.ts';
import { ERR_HTTP_INVALID_HEADER_VALUE, ERR_INVALID_CHAR, ERR_INVALID_HTTP_TOKEN } from './errors.ts';

/** The headers that bear on how a message is framed or written, as bits. */
export const CONNECTION = 1;
export const CONTENT_LENGTH = 2;
export const TRANSFER_ENCODING = 4;
export const DATE = 8;
export const EXPECT = 16;
export const TRAILER = 32;
export const KEEP_ALIVE = 64;
export const COOKIE = 128;

const ROLES = new Map([
  ['connection', CONNECTION],
  ['content-length', CONTENT_LENGTH],
  ['transfer-encoding', TRANSFER_ENCODING],
  ['date', DATE],
  ['expect', EXPECT],
  ['trailer', TRAILER],
  ['keep-alive', KEEP_ALIVE],
  ['cookie', COOKIE],
]);

export interface FieldName {
  readonly name: string;
  readonly key: string;
  readonly prefix: string;
  readonly role: number;
  /** A value that was found to be plain ASCII. Most headers get the same one every time. */
  plainValue: unknown;
  /** The last line that was made of a plain value, and that value. */
  line: string;
  lineValue: unknown;
}

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const NOT_PLAIN = /[^\t -~]/;
const NOT_VISIBLE = /[^\t -~\x80-\xff]/;
const NEVER_ALLOWED = /[\0\r\n\u0100-\uffff]/;
const MOST_NAMES_KEPT = 1024;
export const LONGEST_KEPT = 256;

const names = new Map<unknown, FieldName>();

export const roleOf = (key: string): number => ROLES.get(key) ?? 0;
export const isToken = (text: unknown): text is string => typeof text === 'string' && TOKEN.test(text);
export const isPlain = (text: string): boolean => !NOT_PLAIN.test(text);
export const hasInvalidCharacter = (text: string, lenient = false): boolean =>
  (lenient ? NEVER_ALLOWED : NOT_VISIBLE).test(text);

/** Checks a name once, however often it is used. */
export function fieldName(name: unknown, label = 'Header name'): FieldName {
  const known = names.get(name);
  if (known !== undefined) return known;
  if (!isToken(name)) throw ERR_INVALID_HTTP_TOKEN(label, name);
  const key = name.toLowerCase();
  const field = {
    name,
    key,
    prefix: `${name}: `,
    role: roleOf(key),
    plainValue: '',
    line: `${name}: \r\n`,
    lineValue: '',
  };
  if (names.size >= MOST_NAMES_KEPT) names.clear();
  if (name.length <= LONGEST_KEPT) names.set(name, field);
  return field;
}

export const keyOf = (name: string): string => names.get(name)?.key ?? name.toLowerCase();

/** Throws if the value may not be sent. Returns whether it is ASCII. */
export function checkValue(field: FieldName, value: unknown, lenient: boolean, place = 'header content'): boolean {
  if (value === field.plainValue || typeof value === 'number') return true;
  if (value === undefined) throw ERR_HTTP_INVALID_HEADER_VALUE(value, field.name);
  const text = `${value}`;
  if (isPlain(text)) {
    if (text.length <= LONGEST_KEPT) field.plainValue = text;
    return true;
  }
  if (hasInvalidCharacter(text, lenient)) throw ERR_INVALID_CHAR(place, field.name);
  return false;
}

export function validateHeaderName(name: unknown, label?: string): void {
  fieldName(name, label || undefined);
}

export function validateHeaderValue(name: string, value: unknown): void {
  if (value === undefined) throw ERR_HTTP_INVALID_HEADER_VALUE(value, name);
  if (hasInvalidCharacter(`${value}`)) throw ERR_INVALID_CHAR('header content', name);
}

export function isValidHeaderValue(value: unknown, options: { httpValidation?: string } = {}): boolean {
  validateObject(options, 'options');
  const { httpValidation = 'strict' } = options;
  validateOneOf(httpValidation, 'options.httpValidation', ['strict', 'relaxed']);
  if (value === undefined || typeof value === 'symbol') return false;
  return !hasInvalidCharacter(`${value}`, httpValidation === 'relaxed');
}

/** For the `uniqueHeaders` option. */
export function toKeySet(headerNames: unknown): Set<string> | undefined {
  return Array.isArray(headerNames) ? new Set(headerNames.map((name: string) => name.toLowerCase())) : undefined;
}
