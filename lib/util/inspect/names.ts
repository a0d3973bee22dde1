// What to call an object.
import { engineClassName } from 'native:introspect';

/** Prototypes whose members are not worth showing, and which a program's own `toString` is not on. */
export const BUILT_IN_CLASSES = new Set(
  `Object Function Array Number Boolean String Symbol Date Promise RegExp Error AggregateError EvalError RangeError
   ReferenceError SyntaxError TypeError URIError SuppressedError ArrayBuffer SharedArrayBuffer DataView Map BigInt Set
   WeakMap WeakSet WeakRef FinalizationRegistry Iterator DisposableStack AsyncDisposableStack Uint8Array Int8Array
   Uint16Array Int16Array Uint32Array Int32Array Uint8ClampedArray BigUint64Array BigInt64Array Float16Array
   Float32Array Float64Array`.split(/\s+/),
);

/** The language's classes by their prototypes, whatever a program does to `constructor` or `instanceof`. */
const KNOWN_PROTOTYPES = new Map<object, string>(
  [
    ...[Object, Function, Array, ArrayBuffer, Boolean, DataView, Date, Error, Map, Number, Promise, RegExp, Set],
    ...[String, WeakMap, WeakSet, AggregateError, RangeError, TypeError, Object.getPrototypeOf(Uint8Array)],
  ].map((Class) => [Class.prototype, Class.name]),
);

export interface Identity {
  /** Null if the object has no prototype. */
  className: string | null;
  /** `Symbol.toStringTag`, unless it says nothing new. */
  tag: string;
}

function isInstance(value: object, Class: unknown): boolean {
  try {
    return value instanceof (Class as ObjectConstructor);
  } catch {
    return false;
  }
}

/** The name of the nearest class in the prototype chain that `value` is an instance of. */
export function findClassName(value: object): string | undefined {
  for (let link: object | null = value; link !== null; link = Object.getPrototypeOf(link)) {
    const known = KNOWN_PROTOTYPES.get(link);
    if (known !== undefined && link !== value) return known;
    if (link === value && !Object.hasOwn(link, 'constructor')) continue;
    const Class: unknown = Object.getOwnPropertyDescriptor(link, 'constructor')?.value;
    if (typeof Class !== 'function' || Class.name === '' || Class.prototype === value) continue;
    if (isInstance(value, Class)) return String(Class.name);
  }
  return undefined;
}

export function tagOf(value: object, className: string | null, showHidden: boolean): string {
  let tag: unknown;
  try {
    tag = Reflect.get(value, Symbol.toStringTag);
  } catch {
    return '';
  }
  if (typeof tag !== 'string' || tag === className) return '';
  const isListed = showHidden ? Object.hasOwn : isEnumerable;
  return isListed(value, Symbol.toStringTag) ? '' : tag;
}

export function isEnumerable(value: object, key: PropertyKey): boolean {
  return Object.prototype.propertyIsEnumerable.call(value, key);
}

/** `Map(2)`, `Foo(2) [Map]` or `[Map(2): null prototype]`. `kind` stands in for a missing class. */
export function title({ className, tag }: Identity, kind: string, size = ''): string {
  if (className !== null) return tag === '' ? className + size : `${className}${size} [${tag}]`;
  return `[${kind}${size}: null prototype]${tag === '' || tag === kind ? '' : ` [${tag}]`}`;
}

/** The title of an object of no special kind. */
export function plainTitle(value: object, identity: Identity): string {
  if (identity.className !== null) return title(identity, '');
  const kind = engineClassName(value);
  return title(identity, kind === identity.tag ? 'Object' : kind);
}

function isClassSource(source: string): boolean {
  if (!source.startsWith('class') || !source.endsWith('}')) return false;
  // A method named "class" has its parameters straight after the word.
  return !/^class(?:\s|\/\/.*\n|\/\*[\s\S]*?\*\/)*\(/.test(source) && !/^class[\w$]/.test(source);
}

function classLabel(Class: { name: unknown }, { className, tag }: Identity): string {
  const words = ['class', String((Object.hasOwn(Class, 'name') && Class.name) || '(anonymous)')];
  if (className !== 'Function' && className !== null) words.push(`[${className}]`);
  if (tag !== '') words.push(`[${tag}]`);
  const parent: unknown = className === null ? '[null prototype]' : Object.getPrototypeOf(Class).name;
  if (parent) words.push(`extends ${String(parent)}`);
  return `[${words.join(' ')}]`;
}

export function functionLabel(value: { name: unknown }, identity: Identity, kind: string, name: string): string {
  if (isClassSource(Function.prototype.toString.call(value))) return classLabel(value, identity);
  const { className, tag } = identity;
  const words = [
    `[${kind}${className === null ? ' (null prototype)' : ''}${name === '' ? ' (anonymous)' : `: ${name}`}]`,
  ];
  if (className !== null && className !== kind) words.push(className);
  if (tag !== '') words.push(`[${tag}]`);
  return words.join(' ');
}
