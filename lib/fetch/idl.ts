// Web IDL's conversions, with the messages that fetch gives in Node.

export function requireArguments(given: number, needed: number, method: string): void {
  if (given >= needed) return;
  throw new TypeError(
    `${method}: ${needed} argument${needed > 1 ? 's' : ''} required, but ${given > 0 ? 'only ' : ''}${given} found.`,
  );
}

const BEYOND_LATIN1 = /[\u0100-\uffff]/;

export function toByteString(value: unknown): string {
  const text = `${value}`;
  const index = text.search(BEYOND_LATIN1);
  if (index < 0) return text;
  const problem = `the character at index ${index} has a value of ${text.charCodeAt(index)} which is greater than 255`;
  throw new TypeError(`Cannot convert argument to a ByteString because ${problem}.`);
}

export function toEnum<T extends string>(value: unknown, choices: readonly T[], context: string): T {
  const text = `${value}` as T;
  if (choices.includes(text)) return text;
  throw new TypeError(`${context}: ${text} is not an accepted type. Expected one of ${choices.join(', ')}.`);
}

export function validateInit(value: unknown, context: string): void {
  if (value === undefined || value === null || Object(value) === value) return;
  throw new TypeError(`${context}: Expected ${String(value)} to be one of: Null, Undefined, Object.`);
}

const iteratorPrototype: object = Object.getPrototypeOf(Object.getPrototypeOf([].values()));

/** Gives a class `keys`, `values`, `entries` and `forEach`. They are live: each step asks `entriesOf` afresh. */
export function definePairIterators<T extends object>(
  Class: { name: string; prototype: T },
  entriesOf: (self: T) => readonly (readonly [string, unknown])[],
): void {
  type Pick = (entry: readonly [string, unknown]) => unknown;
  class PairIterator {
    readonly #target: T;
    readonly #pick: Pick;
    #index = 0;

    constructor(target: T, pick: Pick) {
      entriesOf(target);
      this.#target = target;
      this.#pick = pick;
    }

    next(): IteratorResult<unknown> {
      const entries = entriesOf(this.#target);
      if (this.#index >= entries.length) return { value: undefined, done: true };
      return { value: this.#pick(entries[this.#index++]), done: false };
    }
  }
  Object.setPrototypeOf(PairIterator.prototype, iteratorPrototype);
  Object.defineProperty(PairIterator.prototype, Symbol.toStringTag, {
    value: `${Class.name} Iterator`,
    configurable: true,
  });
  Reflect.deleteProperty(PairIterator.prototype, 'constructor');

  const methods = {
    keys(this: T): PairIterator {
      return new PairIterator(this, (entry) => entry[0]);
    },
    values(this: T): PairIterator {
      return new PairIterator(this, (entry) => entry[1]);
    },
    entries(this: T): PairIterator {
      return new PairIterator(this, (entry) => [entry[0], entry[1]]);
    },
    forEach(this: T, callback: (value: unknown, name: string, self: T) => void, thisArg: unknown = globalThis): void {
      if (typeof callback !== 'function') {
        throw new TypeError(`Failed to execute 'forEach' on '${Class.name}': parameter 1 is not of type 'Function'.`);
      }
      for (let i = 0; i < entriesOf(this).length; i++) {
        const [name, value] = entriesOf(this)[i];
        callback.call(thisArg, value, name, this);
      }
    },
  };
  Object.assign(Class.prototype, methods);
  Object.defineProperty(Class.prototype, Symbol.iterator, {
    value: methods.entries,
    writable: true,
    configurable: true,
  });
}
