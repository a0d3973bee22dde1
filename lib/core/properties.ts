// Ways of defining the properties of modules, globals and web classes.

export const kInspect: unique symbol = Symbol.for('nodejs.util.inspect.custom');
export const kPromisify: unique symbol = Symbol.for('nodejs.util.promisify.custom');
/** On a function whose callback takes several results: the names under which `promisify` gives them. */
export const kPromisifyNames: unique symbol = Symbol('promisifyNames');

/** Inherits nothing, as programs add `get` and the like to `Object.prototype`. */
const dataProperty = (value: unknown, enumerable: boolean) =>
  ({ __proto__: null, value, enumerable, writable: true, configurable: true }) as PropertyDescriptor;

/** Defines properties that are computed on first use and are ordinary from then on. */
export function defineLazy<T extends object, L extends Record<string, () => unknown>>(
  target: T,
  loaders: L,
  enumerable = true,
): T & { [K in keyof L]: ReturnType<L[K]> } {
  for (const [key, loader] of Object.entries(loaders)) {
    const set = (value: unknown): void => {
      Reflect.defineProperty(target, key, dataProperty(value, enumerable));
    };
    const get = (): unknown => {
      const value = loader();
      set(value);
      return value;
    };
    Object.defineProperty(target, key, { get, set, enumerable, configurable: true });
  }
  return target as T & { [K in keyof L]: ReturnType<L[K]> };
}

/** Defines writable properties that do not show in loops or `inspect`. */
export function defineHidden(target: object, values: object): void {
  for (const key of Reflect.ownKeys(values)) {
    Object.defineProperty(target, key, dataProperty(Reflect.get(values, key), false));
  }
}

/** Shapes a class as Web IDL asks: enumerable members and a `Symbol.toStringTag`. */
export function webInterface(Class: { name: string; prototype: object }): void {
  for (const key of Object.getOwnPropertyNames(Class.prototype)) {
    if (key !== 'constructor') Object.defineProperty(Class.prototype, key, { enumerable: true });
  }
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
  toFastProperties(Class);
}

/**
 * Redefining a property turns an object into a hash table, where `instanceof` and static calls are several times
 * slower. V8 turns it back when a loop looks through it as a prototype.
 */
export function toFastProperties<T extends object>(target: T): T {
  for (const _ in Object.create(target)) break;
  return target;
}
