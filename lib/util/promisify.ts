// Conversions between functions that take a callback and functions that return a promise.
import { defineError } from '../core/errors.ts';
import { kPromisify, kPromisifyNames } from '../core/properties.ts';
import { type AnyFunction, validateFunction } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { emitWarning } from '../process/warnings.ts';
import { isPromise } from './types.ts';

type Promisified<T> = (...args: unknown[]) => Promise<T>;

const ERR_FALSY_VALUE_REJECTION = defineError(
  'ERR_FALSY_VALUE_REJECTION',
  Error,
  'Promise was rejected with falsy value',
);

/** Promisifying the result again gives the same function. */
function markPromisified<F extends object>(target: F): F {
  return Object.defineProperty(target, kPromisify, { value: target, configurable: true });
}

export function promisify<T = unknown>(original: AnyFunction): Promisified<T> {
  validateFunction(original, 'original');
  const custom: unknown = Reflect.get(original, kPromisify);
  if (custom) {
    validateFunction(custom, 'util.promisify.custom');
    return markPromisified(custom as Promisified<T>);
  }
  const names = Reflect.get(original, kPromisifyNames) as string[] | undefined;
  function promisified(this: unknown, ...args: unknown[]): Promise<T> {
    return new Promise((resolve, reject) => {
      args.push((error: unknown, ...results: T[]) => {
        if (error) reject(error);
        else if (names === undefined || results.length < 2) resolve(results[0]);
        else resolve(Object.fromEntries(names.map((name, i) => [name, results[i]])) as T);
      });
      const returned: unknown = Reflect.apply(original, this, args);
      if (typeof returned === 'object' && isPromise(returned)) {
        const advice = 'Calling promisify on a function that returns a Promise is likely a mistake.';
        emitWarning(advice, 'DeprecationWarning', 'DEP0174');
      }
    });
  }
  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
  return Object.defineProperties(markPromisified(promisified), Object.getOwnPropertyDescriptors(original));
}
promisify.custom = kPromisify;

function reportRejection(callback: (error: unknown) => void, reason: unknown): void {
  if (reason) {
    callback(reason);
    return;
  }
  const error = Object.assign(ERR_FALSY_VALUE_REJECTION(), { reason });
  Error.captureStackTrace(error, reportRejection);
  callback(error);
}

export function callbackify(original: (...args: never[]) => Promise<unknown>): (...args: unknown[]) => void {
  validateFunction(original, 'original');
  function callbackified(this: unknown, ...args: unknown[]): void {
    const last = args.pop();
    validateFunction(last, 'last argument');
    const callback = last.bind(this) as (error: unknown, result?: unknown) => void;
    (Reflect.apply(original, this, args) as Promise<unknown>).then(
      (result) => nextTick(callback, null, result),
      (reason) => nextTick(reportRejection, callback, reason),
    );
  }
  const own: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(original);
  if (typeof own.length?.value === 'number') own.length.value++;
  if (typeof own.name?.value === 'string') own.name.value += 'Callbackified';
  return Object.defineProperties(callbackified, own);
}
