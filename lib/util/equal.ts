// Deep comparison, for `assert` and `util.isDeepStrictEqual`.
import { load } from 'eddy:library';
import { kindOf as builtInKind, haveSameBytes, namedKeys } from 'native:introspect';
import * as types from './types.ts';

/** `partial` asks only that the first value contain the second. `structural` is strict but for prototypes. */
export type Mode = 'loose' | 'strict' | 'structural' | 'partial';

type Bag = Record<PropertyKey, unknown>;
type OpenPair = { actual: object; expected: object; outer: OpenPair | undefined };
type Test<T> = (actual: T, expected: T) => boolean;

const { propertyIsEnumerable: isListed, toString: typeTag } = Object.prototype;
const typedName = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)
  ?.get as () => string;
const BOXES = [
  [types.isNumberObject, Number],
  [types.isStringObject, String],
  [types.isBooleanObject, Boolean],
  [types.isBigIntObject, BigInt],
  [types.isSymbolObject, Symbol],
] as const;

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
// biome-ignore lint/suspicious/noDoubleEquals: this is what loose means
export const isLooselyEqual = (a: unknown, b: unknown): boolean => a == b || Object.is(a, b);
const isFloatArray = (value: object): value is Float64Array =>
  types.isFloat64Array(value) || types.isFloat32Array(value) || types.isFloat16Array(value);

function kindOf(value: object) {
  const kind = builtInKind(value);
  if (kind !== 'other') return kind;
  if (value instanceof Error) return 'error';
  if (types.isKeyObject(value)) return 'keyObject';
  if (types.isCryptoKey(value)) return 'cryptoKey';
  return Reflect.get(value, Symbol.toStringTag) === 'URL' && 'href' in value ? 'url' : kind;
}

/** Sharing an inherited constructor is enough, and is quicker to ask than the prototypes. */
function isOfSameClass(actual: object, expected: object, Class: unknown): boolean {
  const isInherited =
    Class === Object || Class === Array || (Class !== undefined && !Object.hasOwn(actual, 'constructor'));
  return (
    (isInherited && Class === expected.constructor) || Object.getPrototypeOf(actual) === Object.getPrototypeOf(expected)
  );
}

/** Tells values apart as `Object.prototype.toString` does, without building a string. */
function tagOf(value: object): string {
  const tag = (value as Bag)[Symbol.toStringTag];
  if (typeof tag === 'string') return tag;
  return Array.isArray(value) ? 'Array' : typeTag.call(value);
}

const isString = (key: PropertyKey): boolean => typeof key === 'string';
const indicesOf = (array: unknown[]): string[] => Object.keys(array).filter((key) => /^\d+$/.test(key));

function bytesOf(source: ArrayBufferView | ArrayBufferLike): Uint8Array {
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}

function unbox(value: object): unknown {
  const [, Box] = BOXES.find(([test]) => test(value)) as (typeof BOXES)[number];
  return Reflect.apply(Box.prototype.valueOf, value, []);
}

function isSubsequence<T>(actual: ArrayLike<T>, expected: ArrayLike<T>, matches: Test<T>): boolean {
  let found = 0;
  for (let i = 0; found < expected.length && actual.length - i >= expected.length - found; i++) {
    if (matches(actual[i], expected[found])) found++;
  }
  return found === expected.length;
}

/** Whether each wanted item can have an offered item of its own. An earlier choice gives way if it can. */
function canPairUp<T>(offered: T[], wanted: T[], matches: Test<T>): boolean {
  const takers: (T | undefined)[] = [];
  const free = new Set(offered.keys());
  const place = (item: T, tried: Set<number>): boolean => {
    for (const i of free) {
      if (!matches(offered[i], item)) continue;
      takers[i] = item;
      return free.delete(i);
    }
    return takers.some((taker, i) => {
      if (tried.has(i) || !matches(offered[i], item) || !place(taker as T, tried.add(i))) return false;
      takers[i] = item;
      return true;
    });
  };
  return wanted.every((item) => place(item, new Set()));
}

class Comparison {
  readonly #loose: boolean;
  readonly #partial: boolean;
  readonly #checksPrototypes: boolean;
  /** The objects that are being compared, innermost first. */
  #open: OpenPair | undefined;

  constructor(mode: Mode) {
    this.#loose = mode === 'loose';
    this.#partial = mode === 'partial';
    this.#checksPrototypes = mode === 'strict';
  }

  matches(actual: unknown, expected: unknown): boolean {
    if (actual === expected) return actual !== 0 || this.#loose || Object.is(actual, expected);
    if (!isObject(actual) || !isObject(expected)) {
      return this.#loose && !isObject(actual) && !isObject(expected)
        ? isLooselyEqual(actual, expected)
        : Object.is(actual, expected);
    }
    // A cycle on one side must be a cycle on the other.
    let actualRepeats = false;
    let expectedRepeats = false;
    const outer = this.#open;
    for (let pair = outer; pair !== undefined; pair = pair.outer) {
      actualRepeats ||= pair.actual === actual;
      expectedRepeats ||= pair.expected === expected;
    }
    if (actualRepeats || expectedRepeats) return actualRepeats && expectedRepeats;
    this.#open = { actual, expected, outer };
    const result = this.#objects(actual, expected);
    this.#open = outer;
    return result;
  }

  #objects(actual: object, expected: object): boolean {
    const Class: unknown = this.#checksPrototypes && actual.constructor;
    if (this.#checksPrototypes && !isOfSameClass(actual, expected, Class)) return false;
    const tag = tagOf(actual);
    if (tag !== tagOf(expected) || Array.isArray(actual) !== Array.isArray(expected)) return false;
    if (Array.isArray(actual)) return this.#arrays(actual, expected as unknown[]) && this.#named(actual, expected);
    if (types.isTypedArray(actual))
      return (
        typedName.call(actual) === typedName.call(expected) &&
        this.#views(actual, expected) &&
        this.#named(actual, expected)
      );
    const isPlain = Class === Object && tag === '[object Object]';
    if (!isPlain && !this.#internals(actual, expected)) return false;
    return this.#properties(actual, expected, this.#keysOf(actual), this.#keysOf(expected));
  }

  #keysOf(value: object): PropertyKey[] {
    const keys: PropertyKey[] = Object.keys(value);
    if (this.#loose) return keys;
    const symbols = Object.getOwnPropertySymbols(value);
    for (let i = 0; i < symbols.length; i++) if (isListed.call(value, symbols[i])) keys.push(symbols[i]);
    return keys;
  }

  #namedKeysOf(list: object): PropertyKey[] {
    return this.#loose ? namedKeys(list, false).filter(isString) : namedKeys(list, false);
  }

  #named(actual: object, expected: object): boolean {
    return this.#properties(actual, expected, this.#namedKeysOf(actual), this.#namedKeysOf(expected));
  }

  #fits(actualSize: number, expectedSize: number): boolean {
    return this.#partial ? actualSize >= expectedSize : actualSize === expectedSize;
  }

  #properties(actual: object, expected: object, actualKeys: PropertyKey[], expectedKeys: PropertyKey[]): boolean {
    if (!this.#fits(actualKeys.length, expectedKeys.length)) return false;
    for (let i = 0; i < expectedKeys.length; i++) {
      const key = expectedKeys[i];
      if (key !== actualKeys[i] && !isListed.call(actual, key)) return false;
      if (!this.matches((actual as Bag)[key], (expected as Bag)[key])) return false;
    }
    return true;
  }

  #arrays(actual: unknown[], expected: unknown[]): boolean {
    if (!this.#fits(actual.length, expected.length)) return false;
    if (this.#partial) {
      const present = (array: unknown[]) => indicesOf(array).map((index) => array[Number(index)]);
      return isSubsequence(present(actual), present(expected), (left, right) => this.matches(left, right));
    }
    for (let i = 0; i < actual.length; i++) {
      const hasHole =
        (actual[i] === undefined && !Object.hasOwn(actual, i)) ||
        (expected[i] === undefined && !Object.hasOwn(expected, i));
      if (hasHole) return this.#properties(actual, expected, indicesOf(actual), indicesOf(expected));
      if (!this.matches(actual[i], expected[i])) return false;
    }
    return true;
  }

  #views(actual: ArrayBufferView, expected: object): boolean {
    if (!ArrayBuffer.isView(expected) || types.isTypedArray(actual) !== types.isTypedArray(expected)) return false;
    if (this.#loose && isFloatArray(actual)) {
      const other = expected as Float64Array;
      return actual.length === other.length && actual.every((number, i) => number === other[i]);
    }
    if (this.#partial && types.isTypedArray(actual))
      return isSubsequence<unknown>(actual, expected as Uint8Array, Object.is);
    return this.#bytes(actual, expected);
  }

  #bytes(actual: ArrayBufferView | ArrayBufferLike, expected: ArrayBufferView | ArrayBufferLike): boolean {
    return this.#partial
      ? isSubsequence(bytesOf(actual), bytesOf(expected), Object.is)
      : haveSameBytes(actual, expected);
  }

  #sets(actual: Set<unknown>, expected: Set<unknown>): boolean {
    if (!this.#fits(actual.size, expected.size)) return false;
    const wanted: unknown[] = [];
    for (const item of expected) if (!actual.has(item)) wanted.push(item);
    if (wanted.length === 0) return true;
    if (!this.#loose && !wanted.every(isObject)) return false;
    const offered = [...actual].filter((item) => !expected.has(item));
    return canPairUp(offered, wanted, (left, right) => this.matches(left, right));
  }

  #maps(actual: Map<unknown, unknown>, expected: Map<unknown, unknown>): boolean {
    if (!this.#fits(actual.size, expected.size)) return false;
    const wanted = new Map<unknown, unknown>();
    for (const [key, value] of expected) {
      if (!isObject(key) && actual.has(key) && this.matches(actual.get(key), value)) continue;
      if (!isObject(key) && !this.#loose) return false;
      wanted.set(key, value);
    }
    if (wanted.size === 0) return true;
    const offered = [...actual].filter(([key]) => isObject(key) || wanted.has(key) || !expected.has(key));
    return canPairUp(
      offered,
      [...wanted],
      (left, right) => this.matches(left[0], right[0]) && this.matches(left[1], right[1]),
    );
  }

  #errors(actual: Error, expected: Error): boolean {
    const agree = (key: string): boolean => {
      const wanted: unknown = Reflect.get(expected, key);
      if (this.#partial && (wanted === undefined || (key === 'message' && wanted === ''))) return true;
      return isListed.call(expected, key) || this.matches(Reflect.get(actual, key), wanted);
    };
    const causeCounts = [actual, expected].map((error) => Number(Object.hasOwn(error, 'cause')));
    return ['message', 'name', 'cause', 'errors'].every(agree) && this.#fits(causeCounts[0], causeCounts[1]);
  }

  #agreeOn(keys: string[], actual: object, expected: object): boolean {
    return keys.every((key) => this.matches((actual as Bag)[key], (expected as Bag)[key]));
  }

  #cryptoKeys(actual: object, expected: object): boolean {
    const [left, right] = [actual, expected].map((key) => load('crypto/key-object').KeyObject.from(key as never));
    return this.#agreeOn(['type', 'extractable', 'algorithm', 'usages'], actual, expected) && this.matches(left, right);
  }

  /** Compares the state that is not in properties. */
  #internals(actual: object, expected: object): boolean {
    const kind = kindOf(actual);
    if (kind !== kindOf(expected)) return false;
    switch (kind) {
      case 'date':
        return Object.is(Date.prototype.getTime.call(actual), Date.prototype.getTime.call(expected));
      case 'regExp':
        return this.#agreeOn(['source', 'flags', 'lastIndex'], actual, expected);
      case 'url':
        return this.#agreeOn(['href'], actual, expected);
      case 'boxed':
        return Object.is(unbox(actual), unbox(expected));
      case 'view':
        return this.#views(actual as DataView, expected);
      case 'buffer':
        return this.#bytes(actual as ArrayBuffer, expected as ArrayBuffer);
      case 'set':
        return this.#sets(actual as Set<unknown>, expected as Set<unknown>);
      case 'map':
        return this.#maps(actual as Map<unknown, unknown>, expected as Map<unknown, unknown>);
      case 'error':
        return this.#errors(actual as Error, expected as Error);
      case 'keyObject':
        return (actual as { equals(other: object): boolean }).equals(expected);
      case 'cryptoKey':
        return this.#cryptoKeys(actual, expected);
      default:
        // What these hold cannot be seen.
        return kind !== 'weak' && kind !== 'promise';
    }
  }
}

export function isDeepEqual(actual: unknown, expected: unknown, mode: Mode): boolean {
  return new Comparison(mode).matches(actual, expected);
}

export function isDeepStrictEqual(actual: unknown, expected: unknown, skipPrototype = false): boolean {
  return isDeepEqual(actual, expected, skipPrototype ? 'structural' : 'strict');
}

export function isPartialDeepStrictEqual(actual: unknown, expected: unknown): boolean {
  return isDeepEqual(actual, expected, 'partial');
}
