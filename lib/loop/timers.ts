import { kRefedTimers, now, schedule } from 'native:loop';
import { kInspect } from '../core/properties.ts';
import { validateFunction } from '../core/validate.ts';
import { emitWarning } from '../process/warnings.ts';
import { currentFrame, type Frame, setFrame, tracking } from './context.ts';
import { betweenCallbacks, type Callback } from './ticks.ts';
import { earliestList, type Link, link, postpone, unlink } from './timer-lists.ts';

export const TIMEOUT_MAX = 2 ** 31 - 1;
const CLEARED = -1;

const kRefed = Symbol('refed');
const kFrame = Symbol('frame');
const kId = Symbol('id');

// Only the timers whose number has been asked for.
const byId = new Map<string, Timeout>();
let nextId = 1;
const warned = new Set<string>();

function warnOfDelay(delay: number): void {
  const [type, problem] =
    delay > TIMEOUT_MAX
      ? ['TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer']
      : delay < 0
        ? ['TimeoutNegativeWarning', 'is a negative number']
        : ['TimeoutNaNWarning', 'is not a number'];
  if (warned.has(type)) return;
  if (!(delay > TIMEOUT_MAX)) warned.add(type);
  emitWarning(`${delay} ${problem}.\nTimeout duration was set to 1.`, type);
}

function toDuration(delay: unknown): number {
  const duration = delay === undefined ? 1 : (delay as number) * 1;
  if (duration >= 1 && duration <= TIMEOUT_MAX) return duration;
  if (!(duration >= 0 && duration < 1)) warnOfDelay(duration);
  return 1;
}

// Packages read the fields with an underscore, so they keep Node's names.
export class Timeout implements Link {
  declare _idleTimeout: number;
  declare _idlePrev: Link | null;
  declare _idleNext: Link | null;
  declare _idleStart: number;
  declare _onTimeout: Callback | null;
  declare _timerArgs: unknown[] | undefined;
  declare _repeat: number | null;
  declare _destroyed: boolean;
  declare [kRefed]: boolean;
  declare [kFrame]: Frame | undefined;
  declare [kId]?: number;

  constructor(callback: Callback, delay: unknown, args: unknown[] | undefined, repeats: boolean) {
    const duration = toDuration(delay);
    this._idleTimeout = duration;
    this._idlePrev = null;
    this._idleNext = null;
    this._idleStart = 0;
    this._onTimeout = callback;
    this._timerArgs = args;
    this._repeat = repeats ? duration : null;
    this._destroyed = true;
    this[kRefed] = true;
    this[kFrame] = undefined;
    arm(this, now());
    tracking.noteTimer?.(this);
  }

  refresh(): this {
    if (this._idleTimeout >= 0) arm(this, now());
    return this;
  }

  ref(): this {
    return setRefed(this, true);
  }

  unref(): this {
    return setRefed(this, false);
  }

  hasRef(): boolean {
    return this[kRefed];
  }

  close(): this {
    clearTimeout(this);
    return this;
  }

  [Symbol.dispose](): void {
    clearTimeout(this);
  }

  [Symbol.toPrimitive](): number {
    this[kId] ??= nextId++;
    if (!this._destroyed) byId.set(String(this[kId]), this);
    return this[kId];
  }

  // Its neighbours would fill the screen.
  [kInspect](_depth: number, options: object, inspect: (value: unknown, options: object) => string): string {
    return inspect(this, { ...options, depth: 0, customInspect: false });
  }
}

function setRefed<T extends Timeout>(timer: T, refed: boolean): T {
  if (timer[kRefed] !== refed && !timer._destroyed) schedule[kRefedTimers] += refed ? 1 : -1;
  timer[kRefed] = refed;
  return timer;
}

function arm(timer: Timeout, start: number): void {
  timer._idleStart = start;
  link(timer, Math.trunc(timer._idleTimeout), start);
  if (!timer._destroyed) return;
  timer._destroyed = false;
  timer[kFrame] = currentFrame();
  if (timer[kRefed]) schedule[kRefedTimers]++;
  if (timer[kId] !== undefined) byId.set(String(timer[kId]), timer);
  tracking.tracker?.init(timer, 'Timeout');
}

function retire(timer: Timeout): void {
  if (timer._destroyed) return;
  timer._destroyed = true;
  timer[kFrame] = undefined;
  if (timer[kRefed]) schedule[kRefedTimers]--;
  if (timer[kId] !== undefined) byId.delete(String(timer[kId]));
  tracking.tracker?.destroy(timer);
}

export function setTimeout<A extends unknown[]>(
  callback: (...args: A) => unknown,
  delay?: number,
  ...args: A
): Timeout {
  validateFunction(callback, 'callback');
  return new Timeout(callback as Callback, delay, args.length === 0 ? undefined : args, false);
}

export function setInterval<A extends unknown[]>(
  callback: (...args: A) => unknown,
  delay?: number,
  ...args: A
): Timeout {
  validateFunction(callback, 'callback');
  return new Timeout(callback as Callback, delay, args.length === 0 ? undefined : args, true);
}

export function clearTimeout(handle: unknown): void {
  const timer = typeof handle === 'number' || typeof handle === 'string' ? byId.get(String(handle)) : handle;
  if (!(timer instanceof Timeout)) return;
  timer._onTimeout = null;
  timer._idleTimeout = CLEARED;
  unlink(timer);
  retire(timer);
}

export function clearInterval(handle: unknown): void {
  clearTimeout(handle);
}

function fire(timer: Timeout): void {
  // An interval counts from the start of its callback, so a slow callback does not make it drift.
  const start = timer._repeat ? now() : 0;
  unlink(timer);
  setFrame(timer[kFrame]);
  tracking.tracker?.before(timer);
  try {
    if (timer._timerArgs === undefined) timer._onTimeout?.();
    else timer._onTimeout?.(...timer._timerArgs);
  } finally {
    if (timer._repeat && timer._idleTimeout !== CLEARED && timer._onTimeout) {
      timer._idleTimeout = timer._repeat;
      arm(timer, start || now());
    } else if (timer._idleNext === null) {
      retire(timer);
    }
  }
  tracking.tracker?.after(timer);
}

/** Runs the timers that are due. If one throws, the loop calls this again for the rest. */
export function runTimers(time: number): void {
  let ticksMayWait = false;
  for (let list = earliestList(); list !== undefined && list.due <= time; list = earliestList()) {
    if (ticksMayWait) {
      ticksMayWait = false;
      betweenCallbacks();
      continue;
    }
    const timer = list._idleNext as Timeout;
    const due = timer._idleStart + list.duration;
    if (due > time) {
      postpone(list, due);
    } else {
      fire(timer);
      ticksMayWait = true;
    }
  }
}
