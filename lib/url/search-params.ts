import { load } from 'eddy:library';
import { ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../core/errors.ts';
import { defineHidden, kInspect, webInterface } from '../core/properties.ts';
import { validateFunction } from '../core/validate.ts';
import { ERR_ARG_NOT_ITERABLE, ERR_INVALID_TUPLE } from './errors.ts';
import { parseForm, serializeForm } from './form.ts';
import type { ShowOptions } from './inspect.ts';

/** What a URL shares with its search parameters. */
export interface Query {
  /** Each name, then its value. */
  list: string[];
  /** The list has changed since the URL last took it in. */
  isChanged: boolean;
}

const toText = (value: unknown): string => `${value}`.toWellFormed();

function listOfPairs(pairs: Iterable<unknown>): string[] {
  const list: string[] = [];
  for (const pair of pairs) {
    if (Object(pair) !== pair || typeof (pair as unknown[])[Symbol.iterator] !== 'function') throw ERR_INVALID_TUPLE();
    const items = Array.isArray(pair) ? pair : [...(pair as unknown[])];
    if (items.length !== 2) throw ERR_INVALID_TUPLE();
    list.push(toText(items[0]), toText(items[1]));
  }
  return list;
}

function listOfRecord(record: object): string[] {
  const list: string[] = [];
  for (const key of Reflect.ownKeys(record)) {
    if (!Object.prototype.propertyIsEnumerable.call(record, key)) continue;
    const name = toText(key);
    const value = toText(Reflect.get(record, key));
    // Two keys may become one once their lone surrogates are replaced.
    const at = name.includes('\ufffd') ? findName(list, name) : -1;
    if (at < 0) list.push(name, value);
    else list[at + 1] = value;
  }
  return list;
}

function listOf(init: unknown): string[] {
  if (init === undefined || init === null) return [];
  if (typeof init !== 'object' && typeof init !== 'function') return parseForm(toText(init));
  const iterate: unknown = (init as unknown[])[Symbol.iterator];
  if (iterate === undefined || iterate === null) return listOfRecord(init);
  if (typeof iterate !== 'function') throw ERR_ARG_NOT_ITERABLE();
  return listOfPairs(init as unknown[]);
}

/** Drops the pairs from `start` on that have this name, and this value if one is given. */
function removePairs(list: string[], start: number, name: string, value?: string): void {
  let size = start;
  for (let i = start; i < list.length; i += 2) {
    if (list[i] === name && (value === undefined || list[i + 1] === value)) continue;
    list[size++] = list[i];
    list[size++] = list[i + 1];
  }
  if (size < list.length) list.length = size;
}

function findName(list: string[], name: string, start = 0): number {
  for (let i = start; i < list.length; i += 2) if (list[i] === name) return i;
  return -1;
}

type Pick<T> = (list: string[], at: number) => T;

const pickName: Pick<string> = (list, at) => list[at];
const pickValue: Pick<string> = (list, at) => list[at + 1];
const pickPair: Pick<[string, string]> = (list, at) => [list[at], list[at + 1]];

function pickAll<T>(list: string[], pick: Pick<T>, start = 0): T[] {
  return Array.from({ length: (list.length - start) / 2 }, (_, i) => pick(list, start + i * 2));
}

class URLSearchParamsIterator<T> {
  readonly #query: Query;
  readonly #pick: Pick<T>;
  #next = 0;

  constructor(query: Query, pick: Pick<T>) {
    this.#query = query;
    this.#pick = pick;
  }

  next(): IteratorResult<T, undefined> {
    if (typeof this !== 'object' || this === null || !(#next in this))
      throw ERR_INVALID_THIS('URLSearchParamsIterator');
    const { list } = this.#query;
    const at = this.#next;
    if (at >= list.length) return { value: undefined, done: true };
    this.#next += 2;
    return { value: this.#pick(list, at), done: false };
  }

  [kInspect](depth: number | null, options: ShowOptions): string {
    const rest = pickAll(this.#query.list, this.#pick, this.#next);
    return load('url/inspect').inspectItems('URLSearchParams Iterator', rest, false, depth, options);
  }
}

interface URLSearchParamsIterator<T> extends IteratorObject<T, undefined> {}

Object.defineProperty(URLSearchParamsIterator, 'name', { value: 'URLSearchParams Iterator' });
webInterface(URLSearchParamsIterator);
Object.setPrototypeOf(URLSearchParamsIterator.prototype, Iterator.prototype);
Reflect.deleteProperty(URLSearchParamsIterator.prototype, 'constructor');

let readQuery: (params: unknown) => Query;

export const queryOf = (params: URLSearchParams): Query => readQuery(params);

export class URLSearchParams {
  readonly #query: Query;

  static {
    readQuery = (params) => {
      if (typeof params === 'object' && params !== null && #query in params) return params.#query;
      throw ERR_INVALID_THIS('URLSearchParams');
    };
  }

  constructor(init: unknown = undefined) {
    this.#query = { list: listOf(init), isChanged: false };
  }

  get size(): number {
    return readQuery(this).list.length / 2;
  }

  append(name: string, value: string): void {
    const query = readQuery(this);
    if (arguments.length < 2) throw ERR_MISSING_ARGS('name', 'value');
    query.list.push(toText(name), toText(value));
    query.isChanged = true;
  }

  delete(name: string, value: string | undefined = undefined): void {
    const query = readQuery(this);
    if (arguments.length < 1) throw ERR_MISSING_ARGS('name');
    removePairs(query.list, 0, toText(name), value === undefined ? value : toText(value));
    query.isChanged = true;
  }

  get(name: string): string | null {
    const { list } = readQuery(this);
    if (arguments.length < 1) throw ERR_MISSING_ARGS('name');
    const at = findName(list, toText(name));
    return at < 0 ? null : list[at + 1];
  }

  getAll(name: string): string[] {
    const { list } = readQuery(this);
    if (arguments.length < 1) throw ERR_MISSING_ARGS('name');
    const wanted = toText(name);
    const values: string[] = [];
    for (let at = findName(list, wanted); at >= 0; at = findName(list, wanted, at + 2)) values.push(list[at + 1]);
    return values;
  }

  has(name: string, value: string | undefined = undefined): boolean {
    const { list } = readQuery(this);
    if (arguments.length < 1) throw ERR_MISSING_ARGS('name');
    const wanted = toText(name);
    const match = value === undefined ? value : toText(value);
    let at = findName(list, wanted);
    while (at >= 0 && match !== undefined && list[at + 1] !== match) at = findName(list, wanted, at + 2);
    return at >= 0;
  }

  set(name: string, value: string): void {
    const query = readQuery(this);
    if (arguments.length < 2) throw ERR_MISSING_ARGS('name', 'value');
    const wanted = toText(name);
    const text = toText(value);
    const at = findName(query.list, wanted);
    if (at < 0) {
      query.list.push(wanted, text);
    } else {
      query.list[at + 1] = text;
      removePairs(query.list, at + 2, wanted);
    }
    query.isChanged = true;
  }

  sort(): void {
    const query = readQuery(this);
    const { list } = query;
    const order: number[] = [];
    for (let at = 0; at < list.length; at += 2) order.push(at);
    order.sort((a, b) => (list[a] < list[b] ? -1 : Number(list[a] > list[b])));
    query.list = [];
    for (const at of order) query.list.push(list[at], list[at + 1]);
    query.isChanged = true;
  }

  entries(): URLSearchParamsIterator<[string, string]> {
    return new URLSearchParamsIterator(readQuery(this), pickPair);
  }

  forEach(callback: (value: string, name: string, params: this) => void, thisArg: unknown = undefined): void {
    const query = readQuery(this);
    validateFunction(callback, 'callback');
    for (let i = 0; i < query.list.length; i += 2) callback.call(thisArg, query.list[i + 1], query.list[i], this);
  }

  keys(): URLSearchParamsIterator<string> {
    return new URLSearchParamsIterator(readQuery(this), pickName);
  }

  values(): URLSearchParamsIterator<string> {
    return new URLSearchParamsIterator(readQuery(this), pickValue);
  }

  toString(): string {
    return serializeForm(readQuery(this).list);
  }

  [kInspect](depth: number | null, options: ShowOptions): string {
    const pairs = pickAll(readQuery(this).list, pickPair);
    return load('url/inspect').inspectItems(this.constructor.name, pairs, true, depth, options);
  }
}

export interface URLSearchParams {
  [Symbol.iterator](): URLSearchParamsIterator<[string, string]>;
}

webInterface(URLSearchParams);
defineHidden(URLSearchParams.prototype, { [Symbol.iterator]: URLSearchParams.prototype.entries });
