// `util.inspect`: walks a value, minding cycles, depth and custom inspectors.
import { engineClassName, proxyParts } from 'native:introspect';
import { kInspect } from '../core/properties.ts';
import { validateObject } from '../core/validate.ts';
import { colors, paint } from './colors.ts';
import { arrange, type Frame, groupInColumns } from './inspect/layout.ts';
import { BUILT_IN_CLASSES, findClassName, type Identity, plainTitle, tagOf, title } from './inspect/names.ts';
import { defaults, type InspectOptions, type Printer, type Settings, type Stylize } from './inspect/options.ts';
import { type Outline, outlineOf } from './inspect/outline.ts';
import { escapeText, primitiveText, quote } from './inspect/primitives.ts';
import { highlightRegExp } from './inspect/regexp.ts';
import { widthOf } from './width.ts';

export type { InspectOptions };

type CustomInspector = (this: unknown, depth: number | null, options: object, print: typeof inspect) => unknown;

const BARE_KEY = /^[a-zA-Z_]\w*$/;
const INHERITED_LEVELS = 3;
/** Characters of output at one margin, after which nothing deeper is printed. */
const OUTPUT_BUDGET = 2 ** 27;
const PAIR: Frame = { label: '', open: '[', close: ']' };
const PROXY: Frame = { label: '', open: 'Proxy [', close: ']' };

function stylizeNoColor(text: string): string {
  return text;
}

function stylizeWithColor(text: string, kind: string): string {
  const style = inspect.styles[kind];
  if (style === undefined) return text;
  return typeof style === 'function' ? style(text) : paint(text, inspect.colors[style]);
}

const isObject = (value: unknown): value is object =>
  typeof value === 'object' ? value !== null : typeof value === 'function';

function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message === 'Maximum call stack size exceeded';
}

class Walk implements Printer {
  readonly settings: Settings & { stylize: Stylize };
  readonly maxItems: number;
  margin = 0;
  #depthLimit: number;
  /** How many objects enclose the value being printed. */
  #level = 0;
  /** The level of the object that was opened last. */
  #lastOpened = 0;
  readonly #ancestors: object[] = [];
  #cycles: Map<object, number> | undefined;
  readonly #outputByMargin: number[] = [];

  constructor(settings: Settings & { stylize: Stylize }) {
    this.settings = settings;
    this.maxItems = Math.max(0, settings.maxArrayLength ?? Number.POSITIVE_INFINITY);
    this.#depthLimit =
      settings.depth === null || settings.depth === undefined ? Number.POSITIVE_INFINITY : settings.depth;
  }

  style(text: string, style: string): string {
    return this.settings.stylize(text, style);
  }

  child(value: unknown, indent = 2): string {
    this.margin += indent;
    const text = this.print(value);
    this.margin -= indent;
    return text;
  }

  print(value: unknown): string {
    if (!isObject(value)) return primitiveText(this, value, this.settings.stylize);
    let target = value;
    let proxies = 0;
    for (let parts = proxyParts(target); parts !== undefined; parts = proxyParts(target)) {
      if (parts[0] === null) return this.style('<Revoked Proxy>', 'special');
      if (this.settings.showProxy) return this.#proxy(parts);
      target = parts[0] as object;
      proxies++;
    }
    let text = this.settings.customInspect ? this.#custom(target, value) : undefined;
    if (text !== undefined) return text;
    text = this.#ancestors.includes(target) ? this.#backReference(target) : this.#object(target);
    for (; proxies > 0; proxies--) text = this.style('Proxy(', 'special') + text + this.style(')', 'special');
    return text;
  }

  pair(key: unknown, value: unknown): string {
    this.margin += 2;
    const text = arrange(this, PAIR, [this.print(key), this.print(value)], this.#mayShareLine(this.#level));
    this.margin -= 2;
    return text;
  }

  backingBuffer(buffer: ArrayBufferLike): string {
    if (this.#ancestors.includes(buffer)) return this.#backReference(buffer);
    this.margin += 2;
    const text = this.#object(buffer, false);
    this.margin -= 2;
    return text;
  }

  element(list: object, index: PropertyKey): string {
    const descriptor = Object.getOwnPropertyDescriptor(list, index) ?? { value: Reflect.get(list, index) };
    return this.#content(descriptor, list, 2);
  }

  property(owner: object, key: PropertyKey, receiver = owner): string {
    const descriptor = Object.getOwnPropertyDescriptor(owner, key) ?? {
      value: Reflect.get(owner, key),
      enumerable: true,
    };
    const name = this.#keyText(key, descriptor.enumerable !== false);
    const hugs = this.settings.compact === true && descriptor.value !== undefined && !this.#inList;
    const text = this.#content(descriptor, receiver, hugs ? 3 : 2);
    const movesDown = hugs && widthOf(text) > this.settings.breakLength;
    return movesDown ? `${name}:\n${' '.repeat(this.margin + 3)}${text}` : `${name}: ${text}`;
  }

  get #inList(): boolean {
    const parent = this.#ancestors.at(-1);
    return Array.isArray(parent) || (ArrayBuffer.isView(parent) && 'length' in parent);
  }

  #keyText(key: PropertyKey, enumerable: boolean): string {
    let text: string;
    if (typeof key !== 'string') text = this.style(escapeText(String(key)), 'symbol');
    else if (key === '__proto__') text = "['__proto__']";
    else text = BARE_KEY.test(key) ? this.style(key, 'name') : this.style(quote(key), 'string');
    return enumerable ? text : `[${text}]`;
  }

  #content({ value, get, set }: PropertyDescriptor, receiver: object, indent: number): string {
    if (get === undefined) return set === undefined ? this.child(value, indent) : this.style('[Setter]', 'special');
    const kind = set === undefined ? 'Getter' : 'Getter/Setter';
    const { getters } = this.settings;
    const special = (text: string): string => this.style(text, 'special');
    if (getters !== true && getters !== (set === undefined ? 'get' : 'set')) return special(`[${kind}]`);
    let result: unknown;
    try {
      result = get.call(receiver);
    } catch (error) {
      return `${special(`[${kind}:`)} <Inspection threw (${this.child(error)})>${special(']')}`;
    }
    if (typeof result === 'object' && result !== null) return `${special(`[${kind}]`)} ${this.child(result)}`;
    return `${special(`[${kind}:`)} ${this.child(result)}${special(']')}`;
  }

  #proxy(parts: unknown[]): string {
    if (this.#level > this.#depthLimit) return this.style('Proxy [Array]', 'special');
    this.#level++;
    const entries = parts.map((part) => this.child(part));
    return arrange(this, PROXY, entries, this.#mayShareLine(this.#level--));
  }

  #custom(target: object, receiver: object): string | undefined {
    const inspector = (target as { [kInspect]?: CustomInspector })[kInspect];
    if (typeof inspector !== 'function' || inspector === inspect) return undefined;
    // On a prototype, the inspector is meant for instances.
    if (Object.getOwnPropertyDescriptor(target, 'constructor')?.value?.prototype === target) return undefined;
    const depth = this.settings.depth === null ? null : this.#depthLimit - this.#level;
    const isForeign = target !== receiver || !(target instanceof Object);
    const result = inspector.call(receiver, depth, isForeign ? this.#guardedSettings() : { ...this.settings }, inspect);
    if (result === receiver) return undefined;
    if (typeof result === 'string')
      return this.margin === 0 ? result : result.replaceAll('\n', `\n${' '.repeat(this.margin)}`);
    return this.print(result);
  }

  /** Code of another context must get no object through which to reach this one. */
  #guardedSettings(): object {
    const plain = Object.entries(this.settings).filter(([, value]) => !isObject(value));
    const stylize = (text: unknown, style: string): unknown => {
      try {
        return `${this.style(text as string, style)}`;
      } catch {
        return text;
      }
    };
    return Object.assign(Object.create(null), Object.fromEntries(plain), {
      stylize: Object.setPrototypeOf(stylize, null),
    });
  }

  #backReference(target: object): string {
    this.#cycles ??= new Map();
    if (!this.#cycles.has(target)) this.#cycles.set(target, this.#cycles.size + 1);
    return this.style(`[Circular *${this.#cycles.get(target)}]`, 'special');
  }

  #className(value: object, level: number): string | null {
    const found = findClassName(value);
    const prototype: object | null = found === undefined ? Object.getPrototypeOf(value) : null;
    if (prototype === null) return found ?? null;
    if (level > this.#depthLimit) return `${engineClassName(value)} <Complex prototype>`;
    const inherited = this.#className(prototype, level + 1);
    return `${engineClassName(value)} <${inherited ?? inspect(prototype, { ...this.settings, customInspect: false, depth: -1 })}>`;
  }

  /** With `showHidden`: the data and accessors that a program's own classes give the value. */
  #inheritedEntries(value: object): string[] {
    const entries: string[] = [];
    const shadowed = new Set<PropertyKey>(['constructor', ...Reflect.ownKeys(value)]);
    let prototype: object | null = Object.getPrototypeOf(value);
    for (let i = 0; prototype !== null && i < INHERITED_LEVELS; i++, prototype = Object.getPrototypeOf(prototype)) {
      if (BUILT_IN_CLASSES.has(Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value?.name)) break;
      for (const key of Reflect.ownKeys(prototype)) {
        if (shadowed.has(key)) continue;
        shadowed.add(key);
        if (typeof Object.getOwnPropertyDescriptor(prototype, key)?.value === 'function') continue;
        const entry = this.property(prototype, key, value);
        entries.push(this.settings.colors ? paint(entry, [2, 22]) : entry);
      }
    }
    return entries;
  }

  #export(namespace: object, key: PropertyKey): string {
    try {
      Reflect.get(namespace, key);
    } catch {
      return `${this.#keyText(key, true)}: ${this.style('<uninitialized>', 'special')}`;
    }
    return this.property(namespace, key);
  }

  #detail(value: object, key: string): string {
    let detail: unknown;
    try {
      detail = Reflect.get(value, key);
    } catch {
      // The buffer of a view is detached.
      detail = Reflect.get((value as DataView).buffer, key);
    }
    return `${this.style(`[${key}]`, 'string')}: ${this.child(detail)}`;
  }

  #entries(value: object, outline: Outline, inherited: string[] | undefined): string[] {
    const entries = outline.contents?.() ?? [];
    if (outline.details !== undefined) entries.push(...outline.details.map((key) => this.#detail(value, key)));
    const firstProperty = entries.length;
    const isNamespace = outline.isNamespace;
    for (const key of outline.keys) entries.push(isNamespace ? this.#export(value, key) : this.property(value, key));
    if (inherited !== undefined) entries.push(...inherited);
    const { sorted } = this.settings;
    if (!sorted) return entries;
    const unordered = entries.splice(outline.isList ? firstProperty : 0);
    return entries.concat(unordered.sort(sorted === true ? undefined : sorted));
  }

  /** Runs `print` one level down, inside `value`. */
  #within<T>(value: object, print: () => T): T {
    const { margin } = this;
    this.#ancestors.push(value);
    this.#level++;
    try {
      return print();
    } finally {
      this.#level--;
      this.#ancestors.pop();
      this.margin = margin;
    }
  }

  #object(value: object, withContents = true): string {
    const className = this.#className(value, this.#level);
    const identity: Identity = { className, tag: tagOf(value, className, this.settings.showHidden) };
    const isTooDeep = this.#level > this.#depthLimit;
    this.#ancestors.push(value);
    const outline = outlineOf(this, value, identity);
    this.#ancestors.pop();
    if (!withContents) outline.contents = () => [];
    const showsInherited = this.settings.showHidden && !isTooDeep;
    const inherited = showsInherited ? this.#within(value, () => this.#inheritedEntries(value)) : undefined;

    const isEmpty = outline.keys.length === 0 && outline.contents === undefined && !inherited?.length;
    if (isEmpty || (isTooDeep && outline.alwaysLabelled)) {
      if (outline.label === '') return outline.open + outline.close;
      return outline.labelStyle === '' ? outline.label : this.style(outline.label, outline.labelStyle);
    }
    if (isTooDeep)
      return this.style(className === null ? plainTitle(value, identity) : `[${title(identity, '')}]`, 'special');

    this.#lastOpened = this.#level;
    let entries: string[];
    try {
      entries = this.#within(value, () => this.#entries(value, outline, inherited));
    } catch (error) {
      if (!isStackOverflow(error)) throw error;
      const reason = 'Inspection interrupted prematurely. Maximum call stack size exceeded.';
      return this.style(`[${plainTitle(value, identity)}: ${reason}]`, 'special');
    }
    return this.#assemble(value, outline, entries);
  }

  #assemble(value: object, outline: Outline, entries: string[]): string {
    const { compact } = this.settings;
    const cycle = this.#cycles?.get(value);
    if (cycle !== undefined) {
      const mark = this.style(`<ref *${cycle}>`, 'special');
      if (compact === true) outline.open = `${mark} ${outline.open}`;
      else outline.label = outline.label === '' ? mark : `${mark} ${outline.label}`;
    }
    const mayGroup = outline.isList && typeof compact === 'number' && compact >= 1;
    const rows = mayGroup ? groupInColumns(this, entries, value as unknown[]) : entries;
    const text = arrange(this, outline, rows, rows.length === entries.length && this.#mayShareLine(this.#level));
    this.#outputByMargin[this.margin] = (this.#outputByMargin[this.margin] ?? 0) + text.length;
    if (this.#outputByMargin[this.margin] > OUTPUT_BUDGET) this.#depthLimit = -1;
    return text;
  }

  /** Only the innermost `compact` levels may be joined on one line. */
  #mayShareLine(level: number): boolean {
    const { compact } = this.settings;
    return typeof compact === 'number' && compact >= 1 && this.#lastOpened - level < compact;
  }
}

export function inspect(value: unknown, options?: InspectOptions | boolean, ...legacy: unknown[]): string {
  const settings: Settings & { stylize: Stylize } = { stylize: stylizeNoColor, ...defaults };
  if (legacy[0] !== undefined) settings.depth = legacy[0] as number;
  if (legacy[1] !== undefined) settings.colors = legacy[1] as boolean;
  if (typeof options === 'boolean') settings.showHidden = options;
  else if (options) Object.assign(settings, options);
  if (settings.colors) settings.stylize = stylizeWithColor;
  return new Walk(settings).print(value);
}

inspect.custom = kInspect;
Object.defineProperty(inspect, 'defaultOptions', {
  get: () => defaults,
  set(options: InspectOptions) {
    validateObject(options, 'options');
    Object.assign(defaults, options);
  },
});
inspect.colors = colors;
inspect.styles = Object.assign(Object.create(null), {
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp: highlightRegExp,
  module: 'underline',
}) as Record<string, string | ((text: string) => string) | undefined>;
