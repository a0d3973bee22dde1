// Header fields between objects, flat lists and the blocks that native code takes.
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { ERR_INVALID_HTTP_TOKEN } from '../http/errors.ts';
import { isToken } from '../http/field-rules.ts';
import * as errors from './errors.ts';

export const kSensitive: unique symbol = Symbol('sensitiveHeaders');

export type Headers = Record<string, unknown> & { [kSensitive]?: string[] };
/** Each name, then its value. */
export type HeaderList = unknown[] & { [kSensitive]?: string[] };

export const REQUEST_PSEUDO = [':method', ':authority', ':scheme', ':path', ':protocol', ':status'];
export const RESPONSE_PSEUDO = [':status'];
export const NO_PSEUDO: string[] = [];

const SINGLE_VALUED = new Set([
  ...REQUEST_PSEUDO,
  ...`access-control-allow-credentials access-control-max-age access-control-request-method age authorization
  content-encoding content-language content-length content-location content-md5 content-range content-type date dnt etag
  expires from host if-match if-modified-since if-none-match if-range if-unmodified-since last-modified location
  max-forwards proxy-authorization range referer retry-after tk upgrade-insecure-requests user-agent
  x-content-type-options`.split(/\s+/),
]);
const OF_HTTP1 = [
  'connection',
  'upgrade',
  'http2-settings',
  'transfer-encoding',
  'keep-alive',
  'proxy-connection',
  'te',
];

interface Name {
  readonly key: string;
  /** How the field starts in a block. */
  readonly start: string;
  readonly isPseudo: boolean;
  readonly isValid: boolean;
  readonly isSingle: boolean;
  readonly isOfHttp1: boolean;
}

const MOST_CACHED_NAMES = 1024;
const names = new Map<string, Name>();

export function nameOf(text: string): Name {
  let name = names.get(text);
  if (name !== undefined) return name;
  const key = text.toLowerCase();
  name = {
    key,
    start: `${key}\n`,
    isPseudo: key.startsWith(':'),
    isValid: isToken(text),
    isSingle: SINGLE_VALUED.has(key),
    isOfHttp1: OF_HTTP1.includes(key),
  };
  if (names.size === MOST_CACHED_NAMES) names.clear();
  names.set(text, name);
  return name;
}

/** Without a prototype. Made this way, V8 keeps it in its fast form. */
export const emptyHeaders = (): Headers => Object.setPrototypeOf({}, null);

export function copyHeaders(headers: Headers | null | undefined): Headers {
  if (headers !== undefined && (typeof headers !== 'object' || headers === null || Array.isArray(headers))) {
    throw ERR_INVALID_ARG_TYPE('headers', ['Object', 'Array'], headers);
  }
  return Object.setPrototypeOf({ ...headers }, null);
}

const UNUSUAL = /[\0\n\r\u0100-\uffff]/;

/** Only the low byte of each character is sent, so that is what must not end a line. */
function breaksLine(value: string): boolean {
  return UNUSUAL.test(value) && value.split('').some((unit) => [0, 10, 13].includes(unit.charCodeAt(0) & 0xff));
}

class Block {
  pseudo = '';
  ordinary = '';
  readonly #singles: string[] = [];
  readonly #allowedPseudo: readonly string[];
  readonly #sensitive: readonly string[] | undefined;
  readonly #isStrict: boolean;

  constructor(allowedPseudo: readonly string[], sensitive: string[] | undefined, isStrict: boolean) {
    if (sensitive !== undefined && !Array.isArray(sensitive)) {
      throw ERR_INVALID_ARG_VALUE('headers[http2.neverIndex]', sensitive);
    }
    this.#allowedPseudo = allowedPseudo;
    this.#sensitive = sensitive?.map((name) => name.toLowerCase());
    this.#isStrict = isStrict;
  }

  add(text: string, value: unknown): void {
    if (value === undefined || text === '') return;
    const name = nameOf(text);
    if (Array.isArray(value)) for (const item of value) this.#addOne(name, String(item));
    else this.#addOne(name, typeof value === 'string' ? value : String(value));
  }

  #addOne(name: Name, value: string): void {
    const { key } = name;
    if (name.isSingle && this.#isStrict) {
      if (this.#singles.includes(key)) throw errors.HEADER_SINGLE_VALUE(key);
      this.#singles.push(key);
    }
    if (name.isPseudo) {
      if (!this.#allowedPseudo.includes(key)) throw errors.INVALID_PSEUDOHEADER(key);
    } else if (!name.isValid) {
      throw ERR_INVALID_HTTP_TOKEN('Header name', key);
    } else if (name.isOfHttp1 && !(key === 'te' && value === 'trailers')) {
      throw errors.INVALID_CONNECTION_HEADERS(key);
    }
    // A peer must ignore or refuse such a field, and a proxy might turn it into two.
    if (breaksLine(value)) return;
    const field = name.start + value + (this.#sensitive?.includes(key) ? '\r' : '\n');
    if (name.isPseudo) this.pseudo += field;
    else this.ordinary += field;
  }
}

export function packHeaders(
  headers: Headers | HeaderList,
  allowedPseudo: readonly string[],
  isStrict: boolean,
): string {
  const block = new Block(allowedPseudo, headers[kSensitive], isStrict);
  if (Array.isArray(headers))
    for (let i = 0; i < headers.length; i += 2) block.add(headers[i] as string, headers[i + 1]);
  else for (const key in headers) block.add(key, headers[key]);
  return block.pseudo + block.ordinary;
}

/** One face for both forms in which a program may give headers. It works on a copy. */
export class Outgoing {
  readonly fields: Headers | HeaderList;

  constructor(given: Headers | HeaderList | undefined) {
    this.fields = Array.isArray(given)
      ? Object.assign([...given], { [kSensitive]: given[kSensitive] })
      : copyHeaders(given);
  }

  get(key: string): unknown {
    const { fields } = this;
    if (!Array.isArray(fields)) return fields[key];
    const at = fields.findIndex((name, index) => index % 2 === 0 && String(name).toLowerCase() === key);
    return at < 0 ? undefined : fields[at + 1];
  }

  /** For a field that is missing. */
  add(key: string, value: unknown): void {
    const { fields } = this;
    if (Array.isArray(fields)) fields.push(key, value);
    else fields[key] = value;
  }

  toObject(): Headers {
    const { fields } = this;
    if (!Array.isArray(fields)) return fields;
    const headers = emptyHeaders();
    for (let i = 0; i < fields.length; i += 2) {
      const key = fields[i] as string;
      headers[key] = key in headers ? [headers[key], fields[i + 1]].flat() : fields[i + 1];
    }
    if (fields[kSensitive] !== undefined) headers[kSensitive] = fields[kSensitive];
    return headers;
  }
}

export function receivedHeaders(list: readonly string[], sensitive: string[] | undefined): Headers {
  const headers = emptyHeaders();
  for (let i = 0; i < list.length; i += 2) {
    const key = list[i];
    const value = list[i + 1];
    const earlier = headers[key];
    if (earlier === undefined)
      headers[key] = key === 'set-cookie' ? [value] : key === ':status' ? Number(value) : value;
    else if (key === 'set-cookie') (earlier as string[]).push(value);
    else if (!SINGLE_VALUED.has(key)) headers[key] = `${earlier}${key === 'cookie' ? ';' : ','} ${value}`;
  }
  headers[kSensitive] = sensitive ?? [];
  return headers;
}
