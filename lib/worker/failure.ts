// An uncaught value on its way to the parent. A structured clone would lose an error's `code` and the like.
import { load } from 'eddy:library';
import { isNativeError } from '../util/types.ts';
import { ERR_WORKER_UNSERIALIZABLE_ERROR } from './errors.ts';
import { clone } from './parcel.ts';

type Property = [key: string, value: Failure, enumerable: boolean];

export type Failure =
  | { kind: 'error'; base: number; properties: Property[] }
  | { kind: 'list'; items: Failure[] }
  | { kind: 'value'; value: unknown }
  | { kind: 'symbol'; key: string }
  | { kind: 'lost' };

const BASES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError, AggregateError, Error];

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The error's own properties, and those that its classes add to the built-in one. */
function propertiesOf(error: object, base: object, within: object[]): Property[] {
  const found = new Map<string, Property>();
  for (let owner = error; owner !== null && owner !== base; owner = Object.getPrototypeOf(owner)) {
    for (const key of Object.getOwnPropertyNames(owner)) {
      const read = found.has(key) ? undefined : attempt(() => ({ value: Reflect.get(error, key) as unknown }));
      if (read === undefined || typeof read.value === 'function' || within.includes(read.value as object)) continue;
      const enumerable = owner === error && Object.prototype.propertyIsEnumerable.call(owner, key);
      found.set(key, [key, packFailure(read.value, within), enumerable]);
    }
  }
  return [...found.values()];
}

export function packFailure(value: unknown, within: object[] = []): Failure {
  if (isNativeError(value) || value instanceof Error) {
    const base = BASES.findIndex((Base) => value instanceof Base || Base === Error);
    return { kind: 'error', base, properties: propertiesOf(value, BASES[base].prototype, [...within, value]) };
  }
  if (Array.isArray(value) && value.some(isNativeError)) {
    const items = value.filter((item) => !within.includes(item));
    return { kind: 'list', items: items.map((item) => packFailure(item, [...within, value])) };
  }
  const key = typeof value === 'symbol' ? Symbol.keyFor(value) : undefined;
  if (key !== undefined) return { kind: 'symbol', key };
  return (
    attempt<Failure>(() => ({ kind: 'value', value: clone(value) })) ??
    attempt<Failure>(() => ({ kind: 'value', value: load('util/inspect').inspect(value) })) ?? { kind: 'lost' }
  );
}

export function unpackFailure(failure: Failure): unknown {
  if (failure.kind === 'value') return failure.value;
  if (failure.kind === 'symbol') return Symbol.for(failure.key);
  if (failure.kind === 'list') return failure.items.map(unpackFailure);
  if (failure.kind === 'lost') return ERR_WORKER_UNSERIALIZABLE_ERROR();
  const error = Object.setPrototypeOf(new Error(), BASES[failure.base].prototype);
  delete error.stack;
  for (const [key, value, enumerable] of failure.properties) {
    Object.defineProperty(error, key, { value: unpackFailure(value), enumerable, writable: true, configurable: true });
  }
  return error;
}
