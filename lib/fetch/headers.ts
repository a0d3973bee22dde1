import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import { defineUncloneable } from '../worker/transferable.ts';
import { HeaderList, isPlainValue, isToken } from './header-list.ts';
import { definePairIterators, requireArguments, toByteString } from './idl.ts';

const isBlank = (code: number): boolean => code === 0x20 || code === 0x09 || code === 0x0a || code === 0x0d;

export function toHeaderName(name: unknown, method: string): string {
  const text = `${name}`;
  if (isToken(text)) return text;
  throw new TypeError(`${method}: "${toByteString(text)}" is an invalid header name.`);
}

export function toHeaderValue(value: unknown, method: string): string {
  const given = `${value}`;
  if (isPlainValue(given)) return given;
  let [start, end] = [0, toByteString(given).length];
  while (start < end && isBlank(given.charCodeAt(start))) start++;
  while (end > start && isBlank(given.charCodeAt(end - 1))) end--;
  const text = given.slice(start, end);
  if (/[\0\r\n]/.test(text)) throw new TypeError(`${method}: "${text}" is an invalid header value.`);
  return text;
}

function appendChecked(list: HeaderList, name: unknown, value: unknown): void {
  list.append(toHeaderName(name, 'Headers.append'), toHeaderValue(value, 'Headers.append'));
}

/** From a `HeadersInit`: another Headers, pairs, or a record. */
export function toHeaderList(init: unknown): HeaderList {
  if (Object(init) !== init) {
    throw new TypeError(
      'Headers constructor: Argument 1 could not be converted to one of: sequence<sequence<ByteString>>, record<ByteString, ByteString>.',
    );
  }
  const iterate = (init as Iterable<unknown>)[Symbol.iterator];
  const own = iterate === ownIterator ? findList(init as object) : undefined;
  if (own !== undefined) return own.clone();
  const list = new HeaderList();
  if (typeof iterate !== 'function') {
    for (const name of Object.keys(init as object)) appendChecked(list, name, (init as Record<string, unknown>)[name]);
    return list;
  }
  for (const entry of init as Iterable<Iterable<unknown>>) {
    if (Object(entry) !== entry) throw new TypeError(`Headers constructor: ${String(entry)} is not iterable.`);
    const pair = [...entry];
    if (pair.length !== 2)
      throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${pair.length}.`);
    appendChecked(list, pair[0], pair[1]);
  }
  return list;
}

let findList: (value: object) => HeaderList | undefined;
let freeze: (headers: Headers) => void;

export class Headers {
  readonly #list: HeaderList;
  #isImmutable = false;

  static {
    findList = (value) => (#list in value ? value.#list : undefined);
    freeze = (headers) => {
      headers.#isImmutable = true;
    };
    definePairIterators(Headers, (headers) => headers.#list.sorted());
  }

  constructor(init: unknown = undefined) {
    if (init instanceof HeaderList) this.#list = init;
    else this.#list = init === undefined ? new HeaderList() : toHeaderList(init);
  }

  #editable(): HeaderList {
    if (this.#isImmutable) throw new TypeError('immutable');
    return this.#list;
  }

  append(name: string, value: string): void {
    requireArguments(arguments.length, 2, 'Headers.append');
    appendChecked(this.#editable(), name, value);
  }

  delete(name: string): void {
    requireArguments(arguments.length, 1, 'Headers.delete');
    const key = toHeaderName(name, 'Headers.delete').toLowerCase();
    this.#editable().delete(key);
  }

  get(name: string): string | null {
    requireArguments(arguments.length, 1, 'Headers.get');
    return this.#list.get(toHeaderName(name, 'Headers.get').toLowerCase()) ?? null;
  }

  has(name: string): boolean {
    requireArguments(arguments.length, 1, 'Headers.has');
    return this.#list.get(toHeaderName(name, 'Headers.has').toLowerCase()) !== undefined;
  }

  set(name: string, value: string): void {
    requireArguments(arguments.length, 2, 'Headers.set');
    this.#editable().set(toHeaderName(name, 'Headers.set'), toHeaderValue(value, 'Headers.set'));
  }

  getSetCookie(): string[] {
    return this.#list.cookies();
  }

  [kInspect](depth: number, options: InspectDepth): string {
    const pairs = this.#list.pairs();
    const entries = pairs.flatMap((name, index) => (index % 2 === 0 ? [[name, pairs[index + 1]]] : []));
    return inspectFields('Headers', Object.fromEntries(entries), depth, options);
  }
}

const ownIterator: unknown = Reflect.get(Headers.prototype, Symbol.iterator);

/** A Headers that shows this very list. */
export function headersOver(list: HeaderList, isImmutable: boolean): Headers {
  const headers = new Headers(list);
  if (isImmutable) freeze(headers);
  return headers;
}

webInterface(Headers);
defineUncloneable(Headers);
