// Mock functions and mock properties: stand-ins that record their use.
import { ERR_INVALID_ARG_VALUE } from '../../core/errors.ts';
import { type AnyFunction, validateFunction, validateInteger } from '../../core/validate.ts';

interface Call {
  arguments: unknown[];
  error: unknown;
  result: unknown;
  stack: Error;
  target: unknown;
  this: unknown;
}

export function findDescriptor(object: object, key: PropertyKey): PropertyDescriptor | undefined {
  for (let owner: object | null = object; owner !== null; owner = Object.getPrototypeOf(owner)) {
    const descriptor = Object.getOwnPropertyDescriptor(owner, key);
    if (descriptor !== undefined) return descriptor;
  }
  return undefined;
}

export class MockFunctionContext {
  readonly #original: AnyFunction;
  readonly #times: number;
  readonly #putBack: (() => void) | undefined;
  readonly #once = new Map<number, AnyFunction>();
  #implementation: AnyFunction;
  #calls: Call[] = [];

  constructor(original: AnyFunction, implementation: AnyFunction, times: number, putBack?: () => void) {
    this.#original = original;
    this.#implementation = implementation;
    this.#times = times;
    this.#putBack = putBack;
  }

  /** The function that stands in for the original. */
  static standIn(context: MockFunctionContext): AnyFunction {
    const record = (args: unknown[], target: unknown, self: unknown, action: (fn: AnyFunction) => unknown): object => {
      const call: Call = Object.assign(Object.create(null), {
        arguments: args,
        error: undefined,
        result: undefined,
        stack: new Error(),
        target,
        this: self,
      });
      try {
        call.result = action(context.#next());
        if (target !== undefined) call.this = call.result;
        return call.result as object;
      } catch (error) {
        call.error = error;
        throw error;
      } finally {
        context.#calls.push(call);
      }
    };
    return new Proxy(context.#original, {
      apply: (_, self, args) => record(args, undefined, self, (fn) => Reflect.apply(fn, self, args)),
      construct: (target, args, newTarget) =>
        record(args, target, undefined, (fn) => Reflect.construct(fn, args, newTarget)),
      get: (target, key, receiver) => (key === 'mock' ? context : Reflect.get(target, key, receiver)),
    });
  }

  #next(): AnyFunction {
    const index = this.#calls.length;
    const implementation = this.#once.get(index) ?? this.#implementation;
    this.#once.delete(index);
    if (index + 1 === this.#times) this.restore();
    return implementation;
  }

  get calls(): Call[] {
    return [...this.#calls];
  }

  callCount(): number {
    return this.#calls.length;
  }

  mockImplementation(implementation: AnyFunction): void {
    validateFunction(implementation, 'implementation');
    this.#implementation = implementation;
  }

  mockImplementationOnce(implementation: AnyFunction, onCall = this.#calls.length): void {
    validateFunction(implementation, 'implementation');
    validateInteger(onCall, 'onCall', this.#calls.length);
    this.#once.set(onCall, implementation);
  }

  resetCalls(): void {
    this.#calls = [];
  }

  restore(): void {
    if (this.#putBack === undefined) this.#implementation = this.#original;
    else this.#putBack();
  }
}

interface Access {
  type: 'get' | 'set';
  value: unknown;
  stack: Error;
}

export class MockPropertyContext {
  readonly #once = new Map<number, unknown>();
  readonly #putBack: () => void;
  readonly #key: PropertyKey;
  readonly #isWritable: boolean;
  #accesses: Access[] = [];
  #value: unknown;

  constructor(object: object, key: PropertyKey, replacement: unknown[]) {
    const descriptor = Object.getOwnPropertyDescriptor(object, key);
    if (descriptor === undefined) throw ERR_INVALID_ARG_VALUE('propertyName', key, 'is not a property of the object');
    this.#key = key;
    this.#isWritable = descriptor.writable ?? descriptor.set !== undefined;
    this.#value = replacement.length > 0 ? replacement[0] : Reflect.get(object, key);
    this.#putBack = () => Object.defineProperty(object, key, descriptor);
    Object.defineProperty(object, key, {
      get: () => this.#access('get', this.#value),
      set: (value) => this.mockImplementation(value),
    });
  }

  #access(type: Access['type'], usual: unknown): unknown {
    const index = this.#accesses.length;
    const value = this.#once.has(index) ? this.#once.get(index) : usual;
    this.#once.delete(index);
    this.#accesses.push(Object.assign(Object.create(null), { type, value, stack: new Error() }));
    return value;
  }

  get accesses(): Access[] {
    return [...this.#accesses];
  }

  accessCount(): number {
    return this.#accesses.length;
  }

  mockImplementation(value: unknown): void {
    if (!this.#isWritable) throw ERR_INVALID_ARG_VALUE('propertyName', this.#key, 'cannot be set');
    this.#value = this.#access('set', value);
  }

  mockImplementationOnce(value: unknown, onAccess = this.#accesses.length): void {
    validateInteger(onAccess, 'onAccess', this.#accesses.length);
    this.#once.set(onAccess, value);
  }

  resetAccesses(): void {
    this.#accesses = [];
  }

  restore(): void {
    this.#putBack();
  }
}
