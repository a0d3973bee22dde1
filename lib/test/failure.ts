// The error that stands for a failed test. What went wrong is its `cause`.
import { kShowsCode } from '../core/errors.ts';
import { inspect } from '../util/inspect.ts';

export type FailureType =
  | 'callbackAndPromisePresent'
  | 'cancelledByParent'
  | 'expectedFailure'
  | 'hookFailed'
  | 'multipleCallbackInvocations'
  | 'parentAlreadyFinished'
  | 'subtestsFailed'
  | 'testAborted'
  | 'testCodeFailure'
  | 'testTimeoutFailure'
  | 'uncaughtException'
  | 'unhandledRejection';

export interface TestFailure extends Error {
  code: 'ERR_TEST_FAILURE';
  failureType: FailureType;
  exitCode?: number | null;
  signal?: string | null;
}

/** Survives a custom inspector that throws. */
export function describeSafely(value: unknown, options?: object): string {
  try {
    return inspect(value, options);
  } catch {
    return inspect(value, { ...options, customInspect: false });
  }
}

const prototype = Object.create(Error.prototype, {
  [kShowsCode]: { value: true },
  toString: {
    value(this: TestFailure): string {
      return `${this.name} [${this.code}]: ${this.message}`;
    },
  },
});

export function testFailure(cause: unknown, failureType: FailureType, message?: string): TestFailure {
  const stated: unknown = message ?? (cause as Error | undefined)?.message ?? cause;
  const error = new Error(typeof stated === 'string' ? stated : describeSafely(stated));
  Object.assign(Object.setPrototypeOf(error, prototype), { code: 'ERR_TEST_FAILURE', failureType, cause });
  // The runner's own frames would tell the reader nothing.
  error.stack = String(error);
  return error as TestFailure;
}

export const isTestFailure = (value: unknown): value is TestFailure =>
  (value as TestFailure | undefined)?.code === 'ERR_TEST_FAILURE';

export const asFailure = (thrown: unknown, type: FailureType = 'testCodeFailure'): TestFailure =>
  isTestFailure(thrown) ? thrown : testFailure(thrown, type);

const WRAPPING_TYPES = ['testCodeFailure', 'hookFailed', 'uncaughtException', 'unhandledRejection'];

/** Whether the failure only carries something that the program threw. */
export const wrapsThrown = (value: unknown): value is TestFailure =>
  isTestFailure(value) && WRAPPING_TYPES.includes(value.failureType);

export const isCancellation = ({ failureType }: TestFailure): boolean =>
  failureType === 'cancelledByParent' || failureType === 'testAborted' || failureType === 'testTimeoutFailure';
