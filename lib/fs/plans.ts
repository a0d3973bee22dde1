// An operation of several steps is a generator that yields each one, so that it too is written once.
import { nextTick } from '../loop/ticks.ts';
import { setTimeout } from '../loop/timers.ts';
import { type Done, fail, type Mode, type Operation, type Step } from './forms.ts';

export type Plan<T = void> = Generator<Step<unknown>, T, unknown>;

/** `const stats = yield* call(stat, path)`. */
export function* call<T, A extends unknown[]>(operation: Operation<T, A>, ...args: A): Plan<T> {
  return (yield (done) => operation(done, ...args)) as T;
}

export function pause(done: Mode, milliseconds: number): void {
  if (done === undefined) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
  else setTimeout(done, milliseconds, null);
}

/** Resumes a plan, doing each step at once, until it ends. */
function followNow<T>(plan: Plan<T>): T {
  let state = plan.next();
  while (!state.done) {
    let value: unknown;
    try {
      value = state.value();
    } catch (error) {
      state = plan.throw(error);
      continue;
    }
    state = plan.next(value);
  }
  return state.value;
}

function followLater<T>(plan: Plan<T>, done: Done<T>): void {
  const resume = (error: unknown, value?: unknown): void => {
    let state: IteratorResult<Step<unknown>, T>;
    try {
      state = error ? plan.throw(error) : plan.next(value);
    } catch (thrown) {
      fail(done, thrown);
      return;
    }
    if (!state.done) start(state.value);
    else if (state.value === undefined) fail(done, null);
    else done(null, state.value);
  };
  const start = (step: Step<unknown>): void => {
    try {
      step(resume);
    } catch (error) {
      nextTick(resume, error);
    }
  };
  // What fails before the first step is a bad argument, and is thrown.
  const first = plan.next();
  if (first.done) nextTick(done, null, first.value);
  else start(first.value);
}

export function follow<T>(done: Mode<T>, plan: Plan<T>): T {
  return done === undefined ? followNow(plan) : (followLater(plan, done) as T);
}

/** Follows plans that do not depend on each other, several at a time. A failure is told once those under way are over. */
export function together(done: Mode, plans: Plan[]): void {
  const WIDTH = 16;
  if (done === undefined) {
    for (const plan of plans) followNow(plan);
    return;
  }
  let next = 0;
  let running = Math.min(plans.length, WIDTH);
  let failure: Error | null = null;
  const goOn = (error: Error | null): void => {
    failure ??= error;
    if (failure === null && next < plans.length) followLater(plans[next++], goOn);
    else if (--running === 0) fail(done, failure);
  };
  if (running === 0) nextTick(fail, done, null);
  for (let started = running; started > 0; started--) goOn(null);
}
