// One run of a test's function or of a hook. It can be cut short, and knows the work that it started.
import { stackFrames } from 'native:introspect';
import { AsyncLocalStorage } from '../async/storage.ts';
import { onAbort } from '../events/abort.ts';
import { currentFrame, type Frame, setFrame } from '../loop/context.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { fileURLToPath } from '../url/file-url.ts';
import { originalFrame } from '../util/call-sites.ts';
import { isPromise } from '../util/types.ts';
import type { Place } from './events.ts';
import { asFailure, type TestFailure, testFailure } from './failure.ts';
import type { Body, Limits } from './options.ts';
import type { Test } from './test.ts';

export type HookName = 'before' | 'after' | 'beforeEach' | 'afterEach';

export interface Hook extends Limits {
  name: HookName;
  fn: Body;
  place: Place | undefined;
  frame: Frame | undefined;
  /** Kept for `before` and `after`, which run once. */
  outcome?: Promise<TestFailure | undefined>;
}

const running = new AsyncLocalStorage<Step>();

/** The step whose function, or some callback of it, is running. */
export const currentStep = (): Step | undefined => running.getStore();

export const outsideTests = <T>(action: () => T): T => running.exit(action);

/** Where the program called the function that calls this. */
export function callerPlace(): Place | undefined {
  const [frame] = stackFrames(2, 1).map((found) => originalFrame(found));
  if (!frame?.scriptName) return undefined;
  const file = frame.scriptName.startsWith('file:') ? fileURLToPath(frame.scriptName) : frame.scriptName;
  return { line: frame.lineNumber, column: frame.column, file };
}

export function abortFailure(reason: unknown): TestFailure {
  return testFailure(reason ?? 'The test was aborted', 'testAborted');
}

/** Calls a function that takes a callback. */
function callBack(fn: Body, context: unknown): Promise<void> {
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  let calls = 0;
  function done(error?: unknown): void {
    if (++calls === 2) {
      const failure = testFailure('callback invoked multiple times', 'multipleCallbackInvocations');
      Error.captureStackTrace(failure, done);
      throw failure;
    }
    if (error) reject(error);
    else resolve();
  }
  const returned = fn.call(context, context, done);
  if (!isPromise(returned)) return promise;
  promise.catch(() => {});
  const refuse = (): never => {
    throw testFailure('passed a callback but also returned a Promise', 'callbackAndPromisePresent');
  };
  return returned.then(refuse, refuse);
}

export class Step {
  readonly test: Test;
  readonly hook: Hook | undefined;
  readonly #outcome = Promise.withResolvers<TestFailure | undefined>();
  #release: (() => void) | undefined;
  isOver = false;

  constructor(test: Test, hook?: Hook) {
    this.test = test;
    this.hook = hook;
  }

  /** Ends the step, if nothing has yet. */
  end(failure?: TestFailure): void {
    this.isOver = true;
    this.#release?.();
    this.#outcome.resolve(failure);
  }

  /** Runs `action` as part of this step, in the async context where the program declared it. */
  enter<T>(frame: Frame | undefined, action: () => T): T {
    const outer = currentFrame();
    setFrame(frame);
    try {
      return running.run(this, action);
    } finally {
      setFrame(outer);
    }
  }

  /** Resolves with the failure, if there is one. */
  run(action: () => unknown, frame: Frame | undefined, { timeout, signal }: Limits): Promise<TestFailure | undefined> {
    if (signal?.aborted) this.end(abortFailure(signal.reason));
    if (this.isOver) return this.#outcome.promise;
    const expire = (): void => this.end(testFailure(`test timed out after ${timeout}ms`, 'testTimeoutFailure'));
    const timer = Number.isFinite(timeout) ? setTimeout(expire, timeout as number).unref() : undefined;
    const stopListening = signal && onAbort(signal, () => this.end(abortFailure(signal.reason)));
    this.#release = () => {
      clearTimeout(timer);
      stopListening?.();
    };
    const fail = (thrown: unknown): void => this.end(asFailure(thrown));
    try {
      Promise.resolve(this.enter(frame, action)).then(() => this.end(), fail);
    } catch (thrown) {
      fail(thrown);
    }
    return this.#outcome.promise;
  }
}

export const invoke = (fn: Body, context: unknown): unknown =>
  fn.length === 2 ? callBack(fn, context) : fn.call(context, context);
