// What a test's function is given: `t`.
import { load } from 'eddy:library';
import { validateFunction, validateNumber, validateObject, validateString } from '../core/validate.ts';
import { currentFrame } from '../loop/context.ts';
import { clearTimeout, setTimeout, TIMEOUT_MAX } from '../loop/timers.ts';
import { process } from '../process/process.ts';
import type { Place } from './events.ts';
import { testFailure, wrapsThrown } from './failure.ts';
import { type Body, declare, type Limits, validateLimits } from './options.ts';
import { Plan } from './plan.ts';
import { callerPlace, type HookName } from './step.ts';
import { Test } from './test.ts';

type Assertion = (...args: never[]) => unknown;

const customAssertions = new Map<string, Assertion>();

export function register(name: string, fn: Assertion): void {
  validateString(name, 'name');
  validateFunction(fn, 'fn');
  customAssertions.set(name, fn);
}

export function addHook(
  test: Test,
  name: HookName,
  fn: unknown,
  limits: Limits | undefined,
  place: Place | undefined,
): void {
  validateLimits(limits ?? {});
  if (typeof fn !== 'function') return;
  test.addHook({
    name,
    fn: fn as Body,
    place,
    frame: currentFrame(),
    timeout: limits?.timeout,
    signal: limits?.signal,
  });
}

/** Each call counts towards the plan. */
function countedAssertions(test: Test, context: TestContext): object {
  const { assertions, failFalsy } = load('assert/assert');
  const all = {
    ...assertions,
    ...load('test/snapshots').snapshotAssertions(context),
    ...Object.fromEntries(customAssertions),
  };
  const counted = Object.create(null);
  for (const [name, assertion] of Object.entries(all)) {
    counted[name] = function check(...args: unknown[]): unknown {
      test.plan?.count();
      if (assertion === assertions.ok && !args[0]) failFalsy(undefined, check, args);
      return Reflect.apply(assertion, context, args);
    };
  }
  return counted;
}

async function poll<T>(condition: () => T, interval: number, timeout: number): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  let lastFailure: ErrorOptions | undefined;
  let retry: unknown;
  let isOver = false;
  const deadline = setTimeout(() => reject(new Error('waitFor() timed out', lastFailure)), timeout);
  const attempt = async (): Promise<void> => {
    try {
      resolve(await condition());
    } catch (cause) {
      lastFailure = { cause };
      if (!isOver) retry = setTimeout(attempt, interval);
    }
  };
  void attempt();
  try {
    return await promise;
  } finally {
    isOver = true;
    clearTimeout(deadline);
    clearTimeout(retry);
  }
}

export class SuiteContext {
  readonly #test: Test;

  constructor(test: Test) {
    this.#test = test;
  }

  get name(): string {
    return this.#test.name;
  }

  get fullName(): string {
    return this.#test.fullName;
  }

  get filePath(): string | undefined {
    return this.#test.entry;
  }

  get signal() {
    return this.#test.signal;
  }

  get passed(): boolean {
    return this.#test.step.isOver && this.#test.failure === undefined;
  }

  get attempt(): number {
    return this.#test.root.attempts?.number ?? 0;
  }

  diagnostic(message: string): void {
    this.#test.diagnostics.push(message);
  }

  log(message: string, data?: unknown): void {
    validateString(message, 'message');
    this.#test.root.publish('test:log', { ...this.#test.identity, message, data });
  }
}

export class TestContext extends SuiteContext {
  readonly #test: Test;
  #assert: object | undefined;

  constructor(test: Test) {
    super(test);
    this.#test = test;
  }

  get error(): unknown {
    const { failure } = this.#test;
    return wrapsThrown(failure) ? failure.cause : (failure ?? null);
  }

  get tags(): readonly string[] {
    return this.#test.tags;
  }

  get workerId(): number | undefined {
    return Number(process.env.NODE_TEST_WORKER_ID) || undefined;
  }

  get assert(): object {
    this.#assert ??= countedAssertions(this.#test, this);
    return this.#assert;
  }

  get mock() {
    this.#test.mocks ??= new (load('test/mock/tracker').MockTracker)();
    return this.#test.mocks;
  }

  plan(count: number, options?: { wait?: boolean | number }): void {
    if (this.#test.plan !== undefined) throw testFailure('cannot set plan more than once', 'testCodeFailure');
    this.#test.plan = new Plan(count, options);
  }

  runOnly(value: boolean): void {
    this.#test.wantsOnly = Boolean(value);
  }

  skip(message?: string): void {
    this.#test.skip = message || true;
  }

  todo(message?: string): void {
    this.#test.todo = message || true;
  }

  test(...args: unknown[]): Promise<void> {
    return this.#test.root.declare(Test, this.#test, declare(args, undefined, callerPlace()));
  }

  before(fn?: Body, options?: Limits): void {
    addHook(this.#test, 'before', fn, options, callerPlace());
  }

  after(fn?: Body, options?: Limits): void {
    addHook(this.#test, 'after', fn, options, callerPlace());
  }

  beforeEach(fn?: Body, options?: Limits): void {
    addHook(this.#test, 'beforeEach', fn, options, callerPlace());
  }

  afterEach(fn?: Body, options?: Limits): void {
    addHook(this.#test, 'afterEach', fn, options, callerPlace());
  }

  waitFor<T>(condition: () => T, options: { interval?: number; timeout?: number } = {}): Promise<T> {
    validateFunction(condition, 'condition');
    validateObject(options, 'options');
    const { interval = 50, timeout = 1000 } = options;
    validateNumber(interval, 'options.interval', 0, TIMEOUT_MAX);
    validateNumber(timeout, 'options.timeout', 0, TIMEOUT_MAX);
    return poll(condition, interval, timeout);
  }
}
