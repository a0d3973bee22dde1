// The one writer of message heads. It also decides how the body is framed and whether the connection lasts.
import { ERR_HTTP_TRAILER_INVALID } from './errors.ts';
import {
  CONNECTION,
  CONTENT_LENGTH,
  COOKIE,
  checkValue,
  DATE,
  EXPECT,
  type FieldName,
  fieldName,
  KEEP_ALIVE,
  LONGEST_KEPT,
  TRAILER,
  TRANSFER_ENCODING,
} from './field-rules.ts';
import { httpDate } from './http-date.ts';
import type { OutgoingMessage } from './outgoing.ts';
import { kState, type SendState, sendHead } from './sender.ts';

export type HeaderValue = string | number | readonly (string | number)[];
/** A record, a list of pairs, or names and values in turn. */
export type GivenHeaders = Record<string, HeaderValue | undefined> | readonly unknown[];

const SAYS_CLOSE = /\bclose\b/i;
export const SAYS_CHUNKED = /\bchunked\b/i;

/** The names and values of `headers`, in turn. */
export function flatten(headers: GivenHeaders): readonly unknown[] {
  if (!Array.isArray(headers)) return Object.entries(headers).flat();
  return Array.isArray(headers[0]) ? headers.flat() : headers;
}

function noteRole(message: OutgoingMessage, state: SendState, role: number, value: unknown): void {
  state.present |= role;
  if (role === CONTENT_LENGTH) {
    state.declaredLength = Number(value);
  } else if (role === CONNECTION) {
    if (value !== 'keep-alive' && SAYS_CLOSE.test(`${value}`)) message._last = true;
    else message.shouldKeepAlive = true;
  } else if (role === TRANSFER_ENCODING && SAYS_CHUNKED.test(`${value}`)) {
    message.chunkedEncoding = true;
  }
}

function line(message: OutgoingMessage, state: SendState, field: FieldName, value: unknown): string {
  // An object is turned into text once, so that what is checked is what is sent.
  const text = typeof value === 'object' || typeof value === 'function' ? `${value}` : value;
  if (field.role !== 0) noteRole(message, state, field.role, text);
  if (text === field.lineValue) return field.line;
  const isAscii = checkValue(field, text, state.isLenient);
  const made = `${field.prefix}${text}\r\n`;
  if (!isAscii) state.isAscii = false;
  if (!isAscii || made.length > LONGEST_KEPT) return made;
  field.lineValue = text;
  field.line = made;
  return made;
}

function lines(message: OutgoingMessage, state: SendState, field: FieldName, value: unknown): string {
  if (!Array.isArray(value)) return line(message, state, field, value);
  if ((field.role === COOKIE && value.length > 1) || state.uniqueKeys?.has(field.key)) {
    return line(message, state, field, value.join('; '));
  }
  return value.reduce((text: string, each) => text + line(message, state, field, each), '');
}

function fieldLines(message: OutgoingMessage, state: SendState, given: GivenHeaders | undefined): string {
  let text = '';
  if (given === undefined) {
    const { fields } = state;
    for (let i = 0; fields !== undefined && i < fields.length; i += 2) {
      text += lines(message, state, fields[i] as FieldName, fields[i + 1]);
    }
  } else if (Array.isArray(given)) {
    const flat = flatten(given);
    for (let i = 0; i < flat.length; i += 2) text += lines(message, state, fieldName(flat[i]), flat[i + 1]);
  } else {
    const record = given as Record<string, unknown>;
    for (const name in record) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 drops this form of the check inside for-in.
      if (Object.prototype.hasOwnProperty.call(record, name))
        text += lines(message, state, fieldName(name), record[name]);
    }
  }
  return text;
}

function connectionLines(message: OutgoingMessage, state: SendState): string {
  if (state.present & CONNECTION) return '';
  if (state.removed & CONNECTION) {
    message._last = !message.shouldKeepAlive;
    return '';
  }
  const canMarkEnd = state.present & CONTENT_LENGTH || message.useChunkedEncodingByDefault || message.agent;
  if (!message.shouldKeepAlive || !canMarkEnd) {
    message._last = true;
    return 'Connection: close\r\n';
  }
  return state.present & KEEP_ALIVE && !state.isOverQuota ? 'Connection: keep-alive\r\n' : state.keepAliveLines;
}

function framingLine(message: OutgoingMessage, state: SendState): string {
  if (state.present & (CONTENT_LENGTH | TRANSFER_ENCODING)) return '';
  if (!message._hasBody) {
    message.chunkedEncoding = false;
    return '';
  }
  if (message.useChunkedEncodingByDefault) {
    const canCount = state.declaredLength >= 0 && !(state.present & TRAILER) && !(state.removed & CONTENT_LENGTH);
    if (canCount) return `Content-Length: ${state.declaredLength}\r\n`;
    if (!(state.removed & TRANSFER_ENCODING)) {
      message.chunkedEncoding = true;
      return 'Transfer-Encoding: chunked\r\n';
    }
  }
  message._last = true;
  return '';
}

/** Sets `_header`, from `given` or else from the headers that were set one by one. */
export function storeHead(message: OutgoingMessage, firstLine: string, given?: GivenHeaders): void {
  const state = message[kState];
  state.present = 0;
  let head = firstLine + fieldLines(message, state, given);
  if (message.sendDate && !(state.present & DATE)) head += httpDate();
  if (message.chunkedEncoding && (message.statusCode === 204 || message.statusCode === 304)) {
    // Some peers would wait for the last chunk and some would take it for the next message.
    message.chunkedEncoding = false;
    message.shouldKeepAlive = false;
  }
  head += connectionLines(message, state);
  head += framingLine(message, state);
  if (state.present & TRAILER && !message.chunkedEncoding) throw ERR_HTTP_TRAILER_INVALID();
  message._header = `${head}\r\n`;
  message._headerSent = false;
  if (state.present & EXPECT) sendHead(message, state);
}

/** For trailers and interim responses, whose fields decide nothing. */
export function plainLines(state: SendState, given: GivenHeaders, kind: 'Header' | 'Trailer'): string {
  const flat = flatten(given);
  let text = '';
  for (let i = 0; i < flat.length; i += 2) {
    const field = fieldName(flat[i], `${kind} name`);
    const value = flat[i + 1];
    let values: unknown[] = [value];
    if (kind === 'Trailer' && Array.isArray(value))
      values = state.uniqueKeys?.has(field.key) ? [value.join('; ')] : value;
    for (const each of values.map(String)) {
      if (!checkValue(field, each, state.isLenient, `${kind.toLowerCase()} content`)) state.isAscii = false;
      text += `${field.prefix}${each}\r\n`;
    }
  }
  return text;
}
