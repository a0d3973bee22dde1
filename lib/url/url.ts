import { load } from 'eddy:library';
import * as native from 'native:url';
import type { Blob } from '../buffer/blob.ts';
import { ERR_MISSING_ARGS } from '../core/errors.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import { defineUncloneable } from '../worker/transferable.ts';
import { ERR_INVALID_URL } from './errors.ts';
import { parseForm, serializeForm } from './form.ts';
import { type Query, queryOf, URLSearchParams } from './search-params.ts';

const { offsets } = native;

/** In place of a base: the first argument is an href that has just been parsed. */
const kParsed = Symbol('parsed');
const SHOWN = 'href origin protocol username password host hostname port pathname search searchParams hash';

function parseHref(input: string, base: string | undefined): string | undefined {
  if (base !== undefined) return native.resolve(input, base);
  const result = native.parse(input);
  if (typeof result === 'string') return result;
  return result ? input : undefined;
}

function requireHref(input: string, base?: string): string {
  const href = parseHref(input, base);
  if (href === undefined) throw ERR_INVALID_URL(input, base);
  return href;
}

const optionalText = (value: unknown): string | undefined => (value === undefined ? value : `${value}`);

export class URL {
  #href = '';
  #protocolEnd = 0;
  #usernameEnd = 0;
  /** At the `@`, if there is one. */
  #hostStart = 0;
  #hostEnd = 0;
  #port = 0;
  #pathnameStart = 0;
  #searchStart = 0;
  #hashStart = 0;
  #params: URLSearchParams | undefined;
  #query: Query | undefined;

  constructor(input: unknown, base: unknown = undefined) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('url');
    this.#adopt(base === kParsed ? (input as string) : requireHref(`${input}`, optionalText(base)));
  }

  static parse(input: unknown, base: unknown = undefined): URL | null {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('url');
    const href = parseHref(`${input}`, optionalText(base));
    return href === undefined ? null : new URL(href, kParsed);
  }

  static canParse(input: unknown, base: unknown = undefined): boolean {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('url');
    return base === undefined ? native.canParse(`${input}`) : native.canResolve(`${input}`, `${base}`);
  }

  static createObjectURL(blob: Blob): string {
    return load('buffer/object-urls').createObjectURL(blob);
  }

  static revokeObjectURL(url: string): void {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('url');
    load('buffer/object-urls').revokeObjectURL(url);
  }

  /** Takes the href that native code returned last. */
  #adopt(href: string): void {
    this.#href = href;
    this.#protocolEnd = offsets[native.kProtocolEnd] | 0;
    this.#usernameEnd = offsets[native.kUsernameEnd] | 0;
    this.#hostStart = offsets[native.kHostStart] | 0;
    this.#hostEnd = offsets[native.kHostEnd] | 0;
    this.#port = offsets[native.kPort] | 0;
    this.#pathnameStart = offsets[native.kPathnameStart] | 0;
    this.#searchStart = offsets[native.kSearchStart] | 0;
    this.#hashStart = offsets[native.kHashStart] | 0;
  }

  /** Changes to the search parameters are serialized only when someone looks, so that a run of them is linear. */
  #currentHref(): string {
    const query = this.#query;
    if (query?.isChanged) {
      query.isChanged = false;
      this.#adopt(native.withSearch(this.#href, serializeForm(query.list)));
    }
    return this.#href;
  }

  static #change(url: URL, change: (href: string, value: string) => string, value: unknown, replacesQuery = false) {
    const query = url.#query;
    const text = `${value}`;
    url.#adopt(change(url.#currentHref(), text));
    if (replacesQuery && query !== undefined) query.list = parseForm(url.#href.slice(url.#searchStart, url.#hashStart));
  }

  toString(): string {
    return this.#currentHref();
  }

  get href(): string {
    return this.#currentHref();
  }

  set href(value: string) {
    URL.#change(this, (_, text) => requireHref(text), value, true);
  }

  get origin(): string {
    const protocol = this.#href.slice(0, this.#protocolEnd);
    if (/^(?:https?|wss?|ftp):$/.test(protocol)) return `${protocol}//${this.#hostUpTo(this.#pathnameStart)}`;
    const inner = protocol === 'blob:' ? URL.parse(this.#href.slice(this.#pathnameStart, this.#searchStart)) : null;
    return inner?.protocol === 'http:' || inner?.protocol === 'https:' ? inner.origin : 'null';
  }

  get protocol(): string {
    return this.#href.slice(0, this.#protocolEnd);
  }

  set protocol(value: string) {
    URL.#change(this, native.withProtocol, value);
  }

  get username(): string {
    return this.#href.slice(this.#protocolEnd + 2, this.#usernameEnd);
  }

  set username(value: string) {
    URL.#change(this, native.withUsername, value);
  }

  get password(): string {
    return this.#href.slice(this.#usernameEnd + 1, this.#hostStart);
  }

  set password(value: string) {
    URL.#change(this, native.withPassword, value);
  }

  #hostUpTo(end: number): string {
    return this.#href.slice(this.#hostStart + (this.#href[this.#hostStart] === '@' ? 1 : 0), end);
  }

  get host(): string {
    const end = this.#port < 0 ? this.#hostEnd : this.#pathnameStart;
    return this.#hostUpTo(end);
  }

  set host(value: string) {
    URL.#change(this, native.withHost, value);
  }

  get hostname(): string {
    const end = this.#hostEnd;
    return this.#hostUpTo(end);
  }

  set hostname(value: string) {
    URL.#change(this, native.withHostname, value);
  }

  get port(): string {
    return this.#port < 0 ? '' : `${this.#port}`;
  }

  set port(value: string | number) {
    URL.#change(this, native.withPort, value);
  }

  get pathname(): string {
    return this.#href.slice(this.#pathnameStart, this.#searchStart);
  }

  set pathname(value: string) {
    URL.#change(this, native.withPathname, value);
  }

  get search(): string {
    const href = this.#currentHref();
    return this.#hashStart - this.#searchStart > 1 ? href.slice(this.#searchStart, this.#hashStart) : '';
  }

  set search(value: string) {
    URL.#change(this, native.withSearch, value, true);
  }

  get searchParams(): URLSearchParams {
    if (this.#params === undefined) {
      this.#params = new URLSearchParams(this.#href.slice(this.#searchStart, this.#hashStart));
      this.#query = queryOf(this.#params);
    }
    return this.#params;
  }

  get hash(): string {
    return this.#href.length - this.#hashStart > 1 ? this.#href.slice(this.#hashStart) : '';
  }

  set hash(value: string) {
    URL.#change(this, native.withHash, value);
  }

  toJSON(): string {
    return this.#currentHref();
  }

  [kInspect](depth: number | null, options: object): string {
    const { name } = this.constructor;
    if (depth !== null && depth < 0) return `${name} {}`;
    const fields = Object.fromEntries(SHOWN.split(' ').map((key) => [key, Reflect.get(this, key)]));
    return `${name} ${load('util/inspect').inspect(fields, options)}`;
  }
}

webInterface(URL);
defineUncloneable(URL);
for (const key of ['parse', 'canParse', 'createObjectURL', 'revokeObjectURL']) {
  Object.defineProperty(URL, key, { enumerable: true });
}

/** True of a URL from any implementation, and false of what `url.parse` returns. */
export function isURL(value: unknown): value is URL {
  const url = value as { href?: unknown; protocol?: unknown; auth?: unknown; path?: unknown } | null | undefined;
  return Boolean(url?.href && url.protocol && url.auth === undefined && url.path === undefined);
}
