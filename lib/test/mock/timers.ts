// `mock.timers`: a clock that moves only when the test says so.
import { load } from 'eddy:library';
import { AbortError, ERR_INVALID_ARG_VALUE, ERR_INVALID_STATE } from '../../core/errors.ts';
import { validateAbortSignal, validateNumber, validateStringArray } from '../../core/validate.ts';
import { AbortController, AbortSignal, onAbort } from '../../events/abort.ts';
import { DOMException } from '../../events/dom-exception.ts';
import { TIMEOUT_MAX } from '../../loop/timers.ts';
import { isDate } from '../../util/types.ts';

type Callback = (...args: unknown[]) => void;
type Replacement = [owner: object, members: object];

interface WaitOptions {
  signal?: AbortSignal;
}

const IMMEDIATE = -1;

class Clock {
  now = 0;
  lastId = 0;
  /** Soonest first. */
  readonly due: Timeout[] = [];

  schedule(timer: Timeout, at: number): void {
    this.cancel(timer);
    timer.runAt = at;
    this.due.splice(
      this.due.findLastIndex((other) => other.runAt < at || (other.runAt === at && other.id < timer.id)) + 1,
      0,
      timer,
    );
  }

  readonly cancel = (handle: unknown): void => {
    const index = this.due.findIndex((timer) => timer === handle || timer.id === handle);
    if (index >= 0) this.due.splice(index, 1);
  };

  advance(milliseconds: number): void {
    this.now += milliseconds;
    while (this.due.length > 0 && this.due[0].runAt <= this.now) {
      const [timer] = this.due;
      if (timer.repeats) this.schedule(timer, timer.runAt + Math.max(timer.delay, 1));
      else this.due.shift();
      timer.fire();
    }
  }
}

class Timeout {
  readonly id: number;
  readonly delay: number;
  readonly repeats: boolean;
  readonly fire: () => void;
  runAt = 0;
  readonly #clock: Clock;
  #isReferenced = true;

  constructor(clock: Clock, callback: Callback, delay: number, args: unknown[], repeats = false) {
    this.#clock = clock;
    this.id = ++clock.lastId;
    this.delay = delay > TIMEOUT_MAX ? 1 : Number(delay) || 0;
    this.repeats = repeats;
    this.fire = () => callback.apply(this, args);
    this.refresh();
  }

  hasRef(): boolean {
    return this.#isReferenced;
  }

  ref(): this {
    this.#isReferenced = true;
    return this;
  }

  unref(): this {
    this.#isReferenced = false;
    return this;
  }

  refresh(): this {
    this.#clock.schedule(this, this.#clock.now + this.delay);
    return this;
  }

  close(): this {
    this.#clock.cancel(this);
    return this;
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

const abortError = (signal: AbortSignal): Error => new AbortError(undefined, { cause: signal.reason });

function sleep<T>(clock: Clock, delay: number, value?: T, { signal }: WaitOptions = {}): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    validateAbortSignal(signal, 'options.signal');
    if (signal?.aborted) throw abortError(signal);
    const stopListening =
      signal &&
      onAbort(signal, () => {
        timer.close();
        reject(abortError(signal));
      });
    const timer = new Timeout(
      clock,
      () => {
        stopListening?.();
        resolve(value);
      },
      delay,
      [],
    );
  });
}

function repeat<T>(
  clock: Clock,
  delay: number,
  value?: T,
  { signal }: WaitOptions = {},
): AsyncIterableIterator<T | undefined> {
  validateAbortSignal(signal, 'options.signal');
  let owed = 0;
  let wake = (): void => {};
  // The timer starts now, so that a tick before the first `next()` counts.
  const timer = new Timeout(
    clock,
    () => {
      owed++;
      wake();
    },
    delay,
    [],
    true,
  );
  async function* ticks(): AsyncGenerator<T | undefined> {
    const stopListening = signal && onAbort(signal, () => wake());
    try {
      for (;;) {
        if (owed === 0 && !signal?.aborted)
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        if (signal?.aborted) throw abortError(signal);
        owed--;
        yield value;
      }
    } finally {
      timer.close();
      stopListening?.();
    }
  }
  return ticks();
}

function mockDate(clock: Clock, Real: DateConstructor): object {
  function MockDate(...args: unknown[]): unknown {
    if (!new.target) return new Real(clock.now).toString();
    return Reflect.construct(Real, args.length === 0 ? [clock.now] : args, new.target);
  }
  Object.defineProperties(MockDate, Object.getOwnPropertyDescriptors(Real));
  return Object.assign(MockDate, { now: () => clock.now, toString: () => Real.toString(), isMock: true });
}

function timerReplacements(members: object, promised: object): Replacement[] {
  return [
    [globalThis, members],
    [load('node/timers').default, members],
    [load('node/timers/promises').default, promised],
  ];
}

const APIS: Record<string, (clock: Clock) => Replacement[]> = {
  setTimeout: (clock) =>
    timerReplacements(
      {
        setTimeout: (callback: Callback, delay: number, ...args: unknown[]) =>
          new Timeout(clock, callback, Math.max(delay, 0), args),
        clearTimeout: clock.cancel,
      },
      { setTimeout: sleep.bind(undefined, clock) },
    ),
  setInterval: (clock) =>
    timerReplacements(
      {
        setInterval: (callback: Callback, delay: number, ...args: unknown[]) =>
          new Timeout(clock, callback, delay, args, true),
        clearInterval: clock.cancel,
      },
      { setInterval: repeat.bind(undefined, clock) },
    ),
  setImmediate: (clock) =>
    timerReplacements(
      {
        setImmediate: (callback: Callback, ...args: unknown[]) => new Timeout(clock, callback, IMMEDIATE, args),
        clearImmediate: clock.cancel,
      },
      { setImmediate: sleep.bind(undefined, clock, IMMEDIATE) },
    ),
  Date: (clock) => [[globalThis, { Date: mockDate(clock, Date) }]],
  'scheduler.wait': (clock) => [
    [
      load('node/timers/promises').default.scheduler,
      { wait: (delay: number, options?: WaitOptions) => sleep(clock, delay, undefined, options) },
    ],
  ],
  'AbortSignal.timeout': (clock) => {
    const timeout = (delay: number): AbortSignal => {
      const controller = new AbortController();
      new Timeout(
        clock,
        () => controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError')),
        delay,
        [],
      );
      return controller.signal;
    };
    return [[AbortSignal, { timeout }]];
  },
};

function validateTime(time: unknown, name: string): asserts time is number {
  validateNumber(time, name);
  if (Number.isNaN(time)) throw ERR_INVALID_ARG_VALUE(name, time, `epoch must be a positive integer received ${time}`);
  if (time < 0) throw ERR_INVALID_ARG_VALUE('time', 'positive integer', String(time));
}

export class MockTimers {
  #clock: Clock | undefined;
  #undo: (() => void)[] = [];

  get #running(): Clock {
    if (this.#clock === undefined)
      throw ERR_INVALID_STATE('You should enable MockTimers first by calling the .enable function');
    return this.#clock;
  }

  enable({ apis = Object.keys(APIS), now = 0 }: { apis?: string[]; now?: number | Date } = {}): void {
    if (this.#clock !== undefined) throw ERR_INVALID_STATE('MockTimers is already enabled!');
    validateStringArray(apis, 'options.apis');
    const unknown = apis.find((name) => !Object.hasOwn(APIS, name));
    if (unknown !== undefined)
      throw ERR_INVALID_ARG_VALUE('options.apis', unknown, `option ${unknown} is not supported`);
    const start = isDate(now) ? now.getTime() : now;
    validateTime(start, 'now');
    if (apis.includes('Date') && 'isMock' in Date) throw ERR_INVALID_STATE('Date is already being mocked!');
    const clock = Object.assign(new Clock(), { now: start });
    this.#clock = clock;
    for (const [owner, members] of apis.flatMap((name) => APIS[name](clock))) {
      for (const [key, value] of Object.entries(members)) {
        const descriptor = Object.getOwnPropertyDescriptor(owner, key);
        this.#undo.unshift(() =>
          descriptor ? Object.defineProperty(owner, key, descriptor) : Reflect.deleteProperty(owner, key),
        );
        Object.defineProperty(owner, key, { value, writable: true, configurable: true });
      }
    }
  }

  tick(milliseconds = 1): void {
    const clock = this.#running;
    validateTime(milliseconds, 'time');
    clock.advance(milliseconds);
  }

  /** Moves the clock without firing timers. */
  setTime(time = 0): void {
    validateTime(time, 'time');
    this.#running.now = time;
  }

  runAll(): void {
    const clock = this.#running;
    clock.advance(Math.max(0, (clock.due.at(-1)?.runAt ?? 0) - clock.now));
  }

  reset(): void {
    for (const undo of this.#undo.splice(0)) undo();
    this.#clock?.due.splice(0);
    this.#clock = undefined;
  }

  [Symbol.dispose](): void {
    this.reset();
  }
}
