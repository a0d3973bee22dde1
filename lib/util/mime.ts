// MIME types, parsed and written as the WHATWG MIME Sniffing standard says.
import { defineError } from '../core/errors.ts';

const ERR_INVALID_MIME_SYNTAX = defineError(
  'ERR_INVALID_MIME_SYNTAX',
  TypeError,
  (part: string, text: string, at: number) =>
    `The MIME syntax for a ${part} in "${text}" is invalid${at < 0 ? '' : ` at ${at}`}`,
);

const NOT_TOKEN = /[^\w!#$%&'*+.^`|~-]/;
const NOT_QUOTABLE = /[^\t -~\x80-\xff]/;
const PARAMETER = /;[ \t\r\n]*([^;=]*)(?:=(?:"((?:\\.|[^\\"])*\\?)[^;]*|([^;]*)))?/gs;
const SPACE = ' \t\r\n';

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && SPACE.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

const isToken = (text: string): boolean => text !== '' && !NOT_TOKEN.test(text);

function toToken(value: unknown, part: string, whole?: string): string {
  const text = `${value}`;
  if (!isToken(text)) throw ERR_INVALID_MIME_SYNTAX(part, whole ?? text, text.search(NOT_TOKEN));
  return text.toLowerCase();
}

const lowerAscii = (name: unknown): string => `${name}`.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

export class MIMEParams {
  readonly #values = new Map<string, string>();

  delete(name: string): void {
    this.#values.delete(lowerAscii(name));
  }

  get(name: string): string | null {
    return this.#values.get(lowerAscii(name)) ?? null;
  }

  has(name: string): boolean {
    return this.#values.has(lowerAscii(name));
  }

  set(name: string, value: string): void {
    const key = toToken(name, 'parameter name');
    const text = `${value}`;
    if (NOT_QUOTABLE.test(text)) throw ERR_INVALID_MIME_SYNTAX('parameter value', text, text.search(NOT_QUOTABLE));
    this.#values.set(key, text);
  }

  entries(): MapIterator<[string, string]> {
    return this.#values.entries();
  }

  keys(): MapIterator<string> {
    return this.#values.keys();
  }

  values(): MapIterator<string> {
    return this.#values.values();
  }

  [Symbol.iterator](): MapIterator<[string, string]> {
    return this.entries();
  }

  toString(): string {
    const written = (value: string): string => (isToken(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`);
    return Array.from(this.#values, ([name, value]) => `${name}=${written(value)}`).join(';');
  }

  toJSON(): string {
    return this.toString();
  }
}

export class MIMEType {
  #type: string;
  #subtype: string;
  readonly #params = new MIMEParams();

  constructor(input: string) {
    const whole = `${input}`;
    const text = trimEnd(whole).replace(/^[ \t\r\n]+/, '');
    const slash = text.indexOf('/');
    this.#type = toToken(slash < 0 ? text : text.slice(0, slash), 'type', whole);
    if (slash < 0) throw ERR_INVALID_MIME_SYNTAX('type', whole, -1);
    const [subtype] = text.slice(slash + 1).split(';', 1);
    this.#subtype = toToken(trimEnd(subtype), 'subtype', whole);
    for (const [, name, quoted, bare = ''] of text.matchAll(PARAMETER)) {
      const value = quoted?.replace(/\\(.)/gs, '$1') ?? trimEnd(bare);
      const isValid = isToken(name) && !NOT_QUOTABLE.test(value) && (value !== '' || quoted !== undefined);
      if (isValid && !this.#params.has(name)) this.#params.set(name, value);
    }
  }

  /** Null rather than an error for bad input. */
  static parse(input: string): MIMEType | null {
    const text = `${input}`;
    try {
      return new MIMEType(text);
    } catch {
      return null;
    }
  }

  get type(): string {
    return this.#type;
  }

  set type(value: string) {
    this.#type = toToken(value, 'type');
  }

  get subtype(): string {
    return this.#subtype;
  }

  set subtype(value: string) {
    this.#subtype = toToken(value, 'subtype');
  }

  get essence(): string {
    return `${this.#type}/${this.#subtype}`;
  }

  get params(): MIMEParams {
    return this.#params;
  }

  toString(): string {
    const parameters = this.#params.toString();
    return parameters === '' ? this.essence : `${this.essence};${parameters}`;
  }

  toJSON(): string {
    return this.toString();
  }
}
