import { AbortError, ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } from '../core/errors.ts';
import { validateAbortSignal, validateBoolean, validateNumber, validateObject } from '../core/validate.ts';
import { type AbortSignal, addAbortListener } from '../events/abort.ts';
import { Immediate } from './immediates.ts';
import { Timeout } from './timers.ts';

export interface TimerOptions {
  signal?: AbortSignal;
  ref?: boolean;
}

const aborted = (signal: AbortSignal): Error => new AbortError(undefined, { cause: signal.reason });

function readOptions(options: TimerOptions, delay?: number): TimerOptions {
  if (delay !== undefined) validateNumber(delay, 'delay');
  validateObject(options, 'options');
  const { signal, ref = true } = options;
  validateAbortSignal(signal, 'options.signal');
  validateBoolean(ref, 'options.ref');
  if (signal?.aborted) throw aborted(signal);
  return { signal, ref };
}

function wait<T>(
  start: (done: () => void) => Timeout | Immediate,
  value: T,
  options: TimerOptions,
  delay?: number,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const { signal, ref } = readOptions(options, delay);
    const timer = start(() => {
      listening?.[Symbol.dispose]();
      resolve(value);
    });
    if (!ref) timer.unref();
    const listening =
      signal &&
      addAbortListener(signal, () => {
        timer[Symbol.dispose]();
        reject(aborted(signal));
      });
  });
}

export function setTimeout<T>(delay?: number, value?: T, options: TimerOptions = {}): Promise<T | undefined> {
  return wait((done) => new Timeout(done, delay, undefined, false), value, options, delay);
}

export function setImmediate<T>(value?: T, options: TimerOptions = {}): Promise<T | undefined> {
  return wait((done) => new Immediate(done, undefined), value, options);
}

export async function* setInterval<T>(
  delay?: number,
  value?: T,
  options: TimerOptions = {},
): AsyncGenerator<T | undefined> {
  const { signal, ref } = readOptions(options, delay);
  let owed = 0;
  let wake: (() => void) | undefined;
  const tick = (): void => {
    owed++;
    wake?.();
  };
  using timer = new Timeout(tick, delay, undefined, true);
  if (!ref) timer.unref();
  using _listening =
    signal &&
    addAbortListener(signal, () => {
      timer.close();
      wake?.();
    });
  for (;;) {
    for (; owed > 0; owed--) yield value;
    if (signal?.aborted) throw aborted(signal);
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
  }
}

class Scheduler {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  yield(): Promise<undefined> {
    if (this !== scheduler) throw ERR_INVALID_THIS('Scheduler');
    return setImmediate();
  }

  wait(delay: number, options?: TimerOptions): Promise<undefined> {
    if (this !== scheduler) throw ERR_INVALID_THIS('Scheduler');
    return setTimeout(delay, undefined, options);
  }
}

export const scheduler: Scheduler = Object.create(Scheduler.prototype);
