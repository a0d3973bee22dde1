// Each operation is written once, as `(done, ...arguments)`. Without `done` it returns its result or throws;
// with it, it starts the work and its return value means nothing. The three public forms are made from that.
import { validateFunction } from '../core/validate.ts';

export type Done<T = void> = (error: Error | null, value: T) => void;
export type Mode<T = void> = Done<T> | undefined;
export type Operation<T, A extends unknown[]> = (done: Mode<T>, ...args: A) => T;
/** An operation with its arguments given. */
export type Step<T> = (done?: Done<T>) => T;

export function fail(done: Done<never>, error: unknown): void {
  (done as (error: unknown) => void)(error);
}

/** Runs a step, and passes its result through `shape`. */
export function shaped<T, R>(done: Mode<R>, step: Step<T>, shape: (value: T) => R): R {
  if (done === undefined) return shape(step());
  step((error, value) => {
    if (error) return fail(done, error);
    let result: R;
    try {
      result = shape(value);
    } catch (thrown) {
      return fail(done, thrown);
    }
    done(null, result);
  });
  return undefined as R;
}

function named<F extends object>(form: F, name: string, length: number): F {
  return Object.defineProperties(form, { name: { value: name }, length: { value: length } });
}

export function syncForm<T, A extends unknown[]>(operation: Operation<T, A>): (...args: A) => T {
  return named(operation.bind(undefined, undefined), `${operation.name}Sync`, operation.length - 1);
}

/** The callback follows the `required` arguments and any of the optional ones. */
export function callbackForm<T, A extends unknown[]>(
  operation: Operation<T, A>,
  required: number,
  { label = 'cb', isCheckedLast = false } = {},
) {
  function form(...args: unknown[]): void {
    let at = required;
    while (at < args.length && typeof args[at] !== 'function') at++;
    // Native code refuses a null callback, once the other arguments have had their turn to be wrong.
    if (at >= args.length && isCheckedLast) operation(null as never, ...(args as A));
    if (at === args.length) at = Math.max(at - 1, required);
    const done = args[at];
    validateFunction(done, label);
    args.length = at;
    operation(done as Done<T>, ...(args as A));
  }
  return named(form, operation.name, operation.length);
}

// An error made by native code has no frames. Once the caller's promise follows this one, V8 can name the
// functions that await it.
async function throwWithCallers(error: unknown): Promise<never> {
  await Promise.resolve().then();
  if (error instanceof Error && 'syscall' in error) Error.captureStackTrace(error, throwWithCallers);
  throw error;
}

export function promised<T>(step: (done: Done<T>) => unknown): Promise<T> {
  return new Promise<T>((resolve) => step((error, value) => resolve(error ? throwWithCallers(error) : value)));
}

export function promiseForm<T, A extends unknown[]>(operation: Operation<T, A>): (...args: A) => Promise<T> {
  const form = (...args: A): Promise<T> =>
    new Promise<T>((resolve) => operation((error, value) => resolve(error ? throwWithCallers(error) : value), ...args));
  return named(form, operation.name, operation.length - 1);
}
