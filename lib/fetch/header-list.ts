// The header fields of a request or a response. Those that came from the network are parsed on first use.

interface Field {
  /** As it was first spelled. */
  readonly name: string;
  /** Repeated values are joined. */
  value: string;
}

const TOKEN = /^[!#$%&'*+\-.^_`|~0-9A-Za-z]+$/;
/** What needs neither trimming nor a closer look. */
const PLAIN_VALUE = /^[!-~](?:[ -~]*[!-~])?$/;

export const isToken = (text: string): boolean => TOKEN.test(text);
export const isPlainValue = (text: string): boolean => PLAIN_VALUE.test(text);

/** Each name and then its value, from the parser's block of lines (see src/http/parser.h). */
export function splitLines(lines: string): string[] {
  const pairs: string[] = [];
  for (let start = 0; start < lines.length; ) {
    const colon = lines.indexOf(':', start + 1);
    const end = lines.indexOf('\n', colon);
    pairs.push(lines.slice(start + 1, colon), lines.slice(colon + 1, end));
    start = end + 1;
  }
  return pairs;
}

/** Every `key` is a name in lower case. */
export class HeaderList {
  #lines: string;
  #fields: Map<string, Field> | undefined = undefined;
  #cookies: string[] | undefined = undefined;
  #sorted: [string, string][] | undefined = undefined;

  constructor(lines = '') {
    this.#lines = lines;
  }

  static fromPairs(pairs: readonly string[]): HeaderList {
    const list = new HeaderList();
    list.#appendPairs(pairs);
    return list;
  }

  get isEmpty(): boolean {
    return this.#lines === '' && !this.#fields?.size;
  }

  get(key: string): string | undefined {
    return this.isEmpty ? undefined : this.#open().get(key)?.value;
  }

  append(name: string, value: string, key = name.toLowerCase()): void {
    const fields = this.#open();
    const field = fields.get(key);
    if (field === undefined) fields.set(key, { name, value });
    else field.value += `${key === 'cookie' ? '; ' : ', '}${value}`;
    if (key === 'set-cookie') {
      this.#cookies ??= [];
      this.#cookies.push(value);
    }
    this.#sorted = undefined;
  }

  set(name: string, value: string, key = name.toLowerCase()): void {
    this.#open().set(key, { name, value });
    if (key === 'set-cookie') this.#cookies = [value];
    this.#sorted = undefined;
  }

  setIfAbsent(key: string, value: string): void {
    if (this.get(key) === undefined) this.set(key, value, key);
  }

  delete(key: string): void {
    this.#open().delete(key);
    if (key === 'set-cookie') this.#cookies = undefined;
    this.#sorted = undefined;
  }

  cookies(): string[] {
    this.#open();
    return [...(this.#cookies ?? [])];
  }

  /** Each name and then its value, in the order of arrival. */
  pairs(): string[] {
    const pairs: string[] = [];
    if (!this.isEmpty) for (const { name, value } of this.#open().values()) pairs.push(name, value);
    return pairs;
  }

  /** In the order of iteration, where each Set-Cookie stands alone. */
  sorted(): [string, string][] {
    if (this.#sorted !== undefined) return this.#sorted;
    const fields = this.#open();
    const entries: [string, string][] = [];
    for (const key of [...fields.keys()].sort()) {
      if (key !== 'set-cookie') entries.push([key, (fields.get(key) as Field).value]);
      else for (const cookie of this.cookies()) entries.push([key, cookie]);
    }
    this.#sorted = entries;
    return entries;
  }

  clone(): HeaderList {
    const copy = new HeaderList(this.#lines);
    for (const [key, { name, value }] of this.#fields ?? []) copy.#open().set(key, { name, value });
    copy.#cookies = this.#cookies?.slice();
    return copy;
  }

  #appendPairs(pairs: readonly string[]): void {
    for (let i = 0; i < pairs.length; i += 2) this.append(pairs[i], pairs[i + 1]);
  }

  #open(): Map<string, Field> {
    if (this.#fields === undefined) {
      this.#fields = new Map();
      if (this.#lines !== '') this.#appendPairs(splitLines(this.#lines));
      this.#lines = '';
    }
    return this.#fields;
  }
}
