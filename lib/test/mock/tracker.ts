// `mock` and `t.mock`: makes mocks, and remembers them so that it can undo them all.
import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { stackFrames } from 'native:introspect';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors.ts';
import {
  type AnyFunction,
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
} from '../../core/validate.ts';
import { findDescriptor, MockFunctionContext, MockPropertyContext } from './functions.ts';
import type { ModuleOptions } from './modules.ts';
import type { MockTimers } from './timers.ts';

interface MockOptions {
  times?: number;
  getter?: boolean;
  setter?: boolean;
}

const isOptions = (value: unknown): boolean => typeof value === 'object' && value !== null;

/** The functions come first, and the options may stand in place of any of them. */
function splitOptions(args: unknown[], functionCount: number): [functions: unknown[], options: MockOptions] {
  const early = args.slice(0, functionCount).findIndex(isOptions);
  const at = early < 0 ? functionCount : early;
  const { [at]: options = {} } = args;
  validateObject(options, 'options');
  return [args.slice(0, at), options];
}

function timesOf({ times = Number.POSITIVE_INFINITY }: MockOptions): number {
  if (times !== Number.POSITIVE_INFINITY) validateInteger(times, 'options.times', 1);
  return times;
}

function validateKey(key: unknown, name: string): asserts key is string | symbol {
  if (typeof key !== 'string' && typeof key !== 'symbol') throw ERR_INVALID_ARG_TYPE(name, ['string', 'symbol'], key);
}

export class MockTracker {
  #mocks: { restore(): void }[] = [];
  #timers: MockTimers | undefined;

  get timers(): MockTimers {
    this.#timers ??= new (load('test/mock/timers').MockTimers)();
    return this.#timers;
  }

  fn(...args: unknown[]): AnyFunction {
    const [[original = function () {}, implementation = original], options] = splitOptions(args, 2);
    validateFunction(original, 'original');
    validateFunction(implementation, 'implementation');
    const context = new MockFunctionContext(original, implementation, timesOf(options));
    this.#mocks.push(context);
    return MockFunctionContext.standIn(context);
  }

  method(object: object, key: unknown, ...args: unknown[]): AnyFunction {
    validateKey(key, 'methodName');
    if (typeof object !== 'function') validateObject(object, 'object');
    const [[given], options] = splitOptions(args, 1);
    if (given !== undefined) validateFunction(given, 'implementation');
    const { getter = false, setter = false } = options;
    validateBoolean(getter, 'options.getter');
    validateBoolean(setter, 'options.setter');
    const times = timesOf(options);
    if (getter && setter) throw ERR_INVALID_ARG_VALUE('options.setter', setter, "cannot be used with 'options.getter'");
    // Reading a lazily defined method turns it into an ordinary one.
    if (!getter && !setter && findDescriptor(object, key)?.get) Reflect.get(object, key);
    const descriptor = findDescriptor(object, key);
    const slot = getter ? 'get' : setter ? 'set' : 'value';
    const original: unknown = descriptor?.[slot];
    if (descriptor === undefined || typeof original !== 'function')
      throw ERR_INVALID_ARG_VALUE('methodName', original, 'must be a method');
    const putBack = () => Object.defineProperty(object, key, descriptor);
    const context = new MockFunctionContext(
      original as AnyFunction,
      given ?? (original as AnyFunction),
      times,
      putBack,
    );
    const standIn = MockFunctionContext.standIn(context);
    Object.defineProperty(object, key, {
      ...descriptor,
      [slot]: standIn,
    });
    this.#mocks.push(context);
    return standIn;
  }

  #accessor(kind: 'getter' | 'setter', object: object, key: unknown, args: unknown[]): AnyFunction {
    const [[implementation], options] = splitOptions(args, 1);
    if (options[kind] === false) throw ERR_INVALID_ARG_VALUE(`options.${kind}`, false, 'cannot be false');
    return this.method(object, key, implementation, { [kind]: true, ...options });
  }

  getter(object: object, key: unknown, ...args: unknown[]): AnyFunction {
    return this.#accessor('getter', object, key, args);
  }

  setter(object: object, key: unknown, ...args: unknown[]): AnyFunction {
    return this.#accessor('setter', object, key, args);
  }

  property(object: object, key: unknown, ...replacement: unknown[]): object {
    validateObject(object, 'object');
    validateKey(key, 'propertyName');
    const context = new MockPropertyContext(object, key, replacement);
    this.#mocks.push(context);
    return new Proxy(object, {
      get: (target, name, receiver) => (name === 'mock' ? context : Reflect.get(target, name, receiver)),
    });
  }

  get module() {
    return hasOption('--experimental-test-module-mocks') ? this.#module : undefined;
  }

  #module(specifier: unknown, options: ModuleOptions = {}): object {
    const caller = stackFrames(1, 1)[0]?.scriptName ?? '';
    const context = load('test/mock/modules').mockModule(specifier, options, caller);
    this.#mocks.push(context);
    return context;
  }

  /** Newest first, so that a method that was mocked twice ends up as it began. */
  restoreAll(): void {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset(): void {
    this.restoreAll();
    this.#timers?.reset();
    this.#mocks = [];
  }
}
