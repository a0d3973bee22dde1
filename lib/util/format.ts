// `util.format`. Strings and numbers need no `inspect`, which loads only when something does.
import { load } from 'eddy:library';
import { proxyParts } from 'native:introspect';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import type { InspectOptions } from './inspect/options.ts';
import { defaults } from './inspect/options.ts';

type Options = InspectOptions | undefined;
type Placeholder = (value: unknown, options: Options) => string;

const PERCENT = 0x25;

let inspect: ((value: unknown, options: Options) => string) | undefined;

function show(value: unknown, options: Options): string {
  inspect ??= load('util/inspect').inspect;
  return inspect(value, options);
}

function showNumber(value: number | bigint, options: Options): string {
  const numericSeparator = options?.numericSeparator ?? defaults.numericSeparator;
  if (typeof value === 'number' && value !== 0 && !numericSeparator) return `${value}`;
  return load('util/inspect/primitives').numberText(value, numericSeparator);
}

const numeric =
  (convert: (text: string) => number, keepsBigInt: boolean): Placeholder =>
  (value, options) => {
    if (typeof value === 'symbol') return 'NaN';
    return showNumber(keepsBigInt && typeof value === 'bigint' ? value : convert(value as string), options);
  };

/** Whether the program, rather than the language, says how `value` turns into a string. */
function definesOwnText(value: object): boolean {
  const parts = proxyParts(value);
  if (parts !== undefined) return parts[0] !== null && definesOwnText(parts[0] as object);
  const keys = ['toString', Symbol.toPrimitive].filter((key) => typeof Reflect.get(value, key) === 'function');
  for (let owner: object | null = value; owner !== null; owner = Object.getPrototypeOf(owner)) {
    if (!keys.some((key) => Object.hasOwn(owner as object, key))) continue;
    const Class: unknown = Object.getOwnPropertyDescriptor(owner, 'constructor')?.value;
    return (
      owner === value || typeof Class !== 'function' || !load('util/inspect/names').BUILT_IN_CLASSES.has(Class.name)
    );
  }
  return false;
}

function asString(value: unknown, options: Options): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'bigint') return showNumber(value, options);
  if (typeof value !== 'object' || value === null || definesOwnText(value)) return String(value);
  return show(value, { ...options, depth: 0, colors: false, compact: 3 });
}

function asJson(value: unknown): string {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error instanceof TypeError && error.message.startsWith('Converting circular structure')) return '[Circular]';
    throw error;
  }
}

const asNumber = numeric(Number, true);
const asInteger = numeric(Number.parseInt, true);
const asFloat = numeric(Number.parseFloat, false);

/** Undefined if the letter names no placeholder. */
function fill(letter: string, value: unknown, options: Options): string | undefined {
  switch (letter) {
    case 's':
      return asString(value, options);
    case 'd':
      return asNumber(value, options);
    case 'i':
      return asInteger(value, options);
    case 'f':
      return asFloat(value, options);
    case 'j':
      return asJson(value);
    case 'O':
      return show(value, options);
    case 'o':
      return show(value, { ...options, showHidden: true, showProxy: true, depth: 4 });
    case 'c':
      return '';
    default:
      return undefined;
  }
}

function asWord(value: unknown, options: Options): string {
  if (typeof value === 'string') return value;
  return typeof value === 'number' && options === undefined && !defaults.colors
    ? showNumber(value, options)
    : show(value, options);
}

export function formatList(values: readonly unknown[], options?: InspectOptions): string {
  if (values.length === 0) return '';
  const template = values[0];
  if (values.length === 1) return asWord(template, options);
  let text = '';
  let next = 1;
  if (typeof template === 'string') {
    let copied = 0;
    for (let at = 1; at < template.length; at++) {
      if (template.charCodeAt(at - 1) !== PERCENT) continue;
      const letter = template[at++];
      const filled = next < values.length ? fill(letter, values[next], options) : undefined;
      if (filled !== undefined) next++;
      else if (letter !== '%') continue;
      text += template.slice(copied, at - 2) + (filled ?? '%');
      copied = at;
    }
    text += template.slice(copied);
  } else {
    text = asWord(template, options);
  }
  while (next < values.length) text += ` ${asWord(values[next++], options)}`;
  return text;
}

export function format(...values: unknown[]): string {
  return formatList(values);
}

export function formatWithOptions(options: InspectOptions, ...values: unknown[]): string {
  if (typeof options !== 'object' || options === null) throw ERR_INVALID_ARG_TYPE('inspectOptions', 'Object', options);
  return formatList(values, options);
}
