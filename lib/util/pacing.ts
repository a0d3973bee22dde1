// `util.debounce` and `util.throttle`: functions that hold calls back, and answer each with a promise.
import { AbortError, defineError } from '../core/errors.ts';
import { Queue } from '../core/queue.ts';
import * as check from '../core/validate.ts';
import { type AbortSignal, onAbort } from '../events/abort.ts';
import { clearTimeout, setTimeout, TIMEOUT_MAX, type Timeout } from '../loop/timers.ts';
import { process } from '../process/process.ts';

interface Call extends PromiseWithResolvers<unknown> {
  run(): unknown;
}

const ERR_THROTTLED = defineError('ERR_THROTTLED', Error, 'The call was dropped by the throttled function');

const now = (): number => process.uptime() * 1000;
const abortError = (cause?: unknown): Error => new AbortError(undefined, cause === undefined ? undefined : { cause });

function callOf(fn: check.AnyFunction, self: unknown, args: unknown[]): Call {
  return { ...Promise.withResolvers(), run: () => Reflect.apply(fn, self, args) };
}

/** One timer, whose hold on the loop can be set before it starts. */
class Alarm {
  #timer: Timeout | undefined;
  #holdsLoop = true;

  get isSet(): boolean {
    return this.#timer !== undefined;
  }

  set(delay: number, ring: () => void): void {
    this.clear();
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      ring();
    }, delay);
    this.holdLoop(this.#holdsLoop);
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  holdLoop(holds: boolean): void {
    this.#holdsLoop = holds;
    this.#timer?.[holds ? 'ref' : 'unref']();
  }
}

/** Makes the function that the program calls, with `members` and the controls that both kinds have. */
function paced(
  accept: (self: unknown, args: unknown[]) => Promise<unknown>,
  alarm: Alarm,
  signal: AbortSignal | undefined,
  members: { cancel(reason?: unknown): void },
) {
  if (signal?.aborted) throw abortError(signal.reason);
  if (signal) onAbort(signal, () => members.cancel(signal.reason));
  function call(this: unknown, ...args: unknown[]): Promise<unknown> {
    return signal?.aborted ? Promise.reject(abortError(signal.reason)) : accept(this, args);
  }
  const holding = (holds: boolean) => () => {
    alarm.holdLoop(holds);
    return call;
  };
  Object.defineProperties(call, Object.getOwnPropertyDescriptors(members));
  return Object.assign(call, { ref: holding(true), unref: holding(false) });
}

interface DebounceOptions {
  leading?: boolean;
  rejectOnCancel?: boolean;
  signal?: AbortSignal;
}

export function debounce(fn: check.AnyFunction, wait: number, options: DebounceOptions = {}) {
  check.validateFunction(fn, 'fn');
  check.validateInteger(wait, 'wait', 0, TIMEOUT_MAX);
  check.validateObject(options, 'options');
  const { leading = false, rejectOnCancel = false, signal } = options;
  check.validateBoolean(leading, 'options.leading');
  check.validateBoolean(rejectOnCancel, 'options.rejectOnCancel');
  check.validateAbortSignal(signal, 'options.signal');
  const alarm = new Alarm();
  const waiting: Call[] = [];

  function runLatest(): void {
    const calls = waiting.splice(0);
    const result = calls.length > 0 ? Promise.try(calls[calls.length - 1].run) : undefined;
    for (const { resolve } of calls) resolve(result);
  }
  function accept(self: unknown, args: unknown[]): Promise<unknown> {
    const call = callOf(fn, self, args);
    const runsNow = leading && !alarm.isSet;
    if (rejectOnCancel) waiting.pop()?.reject(new AbortError('The debounced call was superseded'));
    waiting.push(call);
    alarm.set(wait, runLatest);
    if (runsNow) runLatest();
    return call.promise;
  }
  const members = {
    cancel(reason?: unknown): void {
      alarm.clear();
      for (const { reject } of waiting.splice(0)) reject(abortError(reason));
    },
    flush(): void {
      alarm.clear();
      runLatest();
    },
    get pending(): Promise<unknown> | null {
      return waiting.at(-1)?.promise ?? null;
    },
    get pendingCount(): number {
      return waiting.length;
    },
  };
  return paced(accept, alarm, signal, members);
}

interface ThrottleOptions {
  concurrency?: number;
  maxPending?: number;
  overflow?: 'queue' | 'drop';
  /** Counts the calls in any span of `interval`, rather than in fixed windows. */
  strict?: boolean;
  signal?: AbortSignal;
}

export function throttle(fn: check.AnyFunction, limit: number, interval: number, options: ThrottleOptions = {}) {
  check.validateFunction(fn, 'fn');
  check.validateInteger(limit, 'limit', 1);
  check.validateInteger(interval, 'interval', 0, TIMEOUT_MAX);
  check.validateObject(options, 'options');
  const {
    concurrency = Number.POSITIVE_INFINITY,
    maxPending = Number.POSITIVE_INFINITY,
    overflow = 'queue',
    strict = false,
    signal,
  } = options;
  if (concurrency !== Number.POSITIVE_INFINITY) check.validateInteger(concurrency, 'options.concurrency', 1);
  if (maxPending !== Number.POSITIVE_INFINITY) check.validateInteger(maxPending, 'options.maxPending', 0);
  check.validateOneOf(overflow, 'options.overflow', ['queue', 'drop']);
  check.validateBoolean(strict, 'options.strict');
  check.validateAbortSignal(signal, 'options.signal');
  const alarm = new Alarm();
  const waiting = new Queue<Call>();
  /** When each recent call stops counting against the limit. */
  const expiries = new Queue<number>();
  let active = 0;

  function hasRoom(): boolean {
    while (expiries.length > 0 && expiries.at(0) <= now()) expiries.shift();
    return expiries.length < limit && active < concurrency;
  }
  function start({ run, resolve, reject }: Call): void {
    expiries.push(strict || expiries.length === 0 ? now() + interval : expiries.at(0));
    active++;
    const finish = (settle: (outcome: unknown) => void) => (outcome: unknown) => {
      active--;
      settle(outcome);
      startWaiting();
    };
    Promise.try(run).then(finish(resolve), finish(reject));
  }
  function startWaiting(): void {
    while (waiting.length > 0 && hasRoom()) start(waiting.shift());
    if (waiting.length === 0) alarm.clear();
    else if (expiries.length >= limit) alarm.set(Math.ceil(expiries.at(0) - now()), startWaiting);
  }
  function accept(self: unknown, args: unknown[]): Promise<unknown> {
    const call = callOf(fn, self, args);
    if (members.hasImmediateCapacity() || (overflow === 'queue' && waiting.length < maxPending)) {
      waiting.push(call);
      startWaiting();
    } else {
      // Dropping is routine, so it is no unhandled rejection.
      call.promise.catch(() => {});
      call.reject(ERR_THROTTLED());
    }
    return call.promise;
  }
  const members = {
    cancel(reason?: unknown): void {
      alarm.clear();
      while (expiries.length > 0) expiries.shift();
      while (waiting.length > 0) waiting.shift().reject(abortError(reason));
    },
    hasImmediateCapacity: (): boolean => waiting.length === 0 && !signal?.aborted && hasRoom(),
    get pending(): Promise<unknown> | null {
      return waiting.length > 0 ? waiting.at(waiting.length - 1).promise : null;
    },
    get pendingCount(): number {
      return waiting.length;
    },
    get activeCount(): number {
      return active;
    },
  };
  return paced(accept, alarm, signal, members);
}
