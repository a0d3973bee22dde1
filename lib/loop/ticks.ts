import { enqueueMicrotask, kTicksQueued, runMicrotasks, schedule } from 'native:loop';
import { validateFunction } from '../core/validate.ts';
import { currentFrame, type Frame, setFrame, tracking } from './context.ts';

export type Callback = (this: unknown, ...args: unknown[]) => unknown;

interface Tick {
  callback: Callback;
  args: unknown[];
  frame: Frame | undefined;
  next: Tick | undefined;
}

let first: Tick | undefined;
let last: Tick | undefined;
let closed = false;
let reportRejections: (() => boolean) | undefined;

export function nextTick<A extends unknown[]>(callback: (...args: A) => unknown, ...args: A): void {
  validateFunction(callback, 'callback');
  if (closed) return;
  const tick: Tick = { callback: callback as Callback, args, frame: currentFrame(), next: undefined };
  if (last === undefined) {
    first = tick;
    schedule[kTicksQueued] = 1;
  } else {
    last.next = tick;
  }
  last = tick;
  tracking.tracker?.init(tick, 'TickObject');
}

function runTick(tick: Tick): void {
  const { callback, args } = tick;
  // Spreading is several times slower than a plain call.
  if (args.length === 0) callback();
  else if (args.length === 1) callback(args[0]);
  else if (args.length === 2) callback(args[0], args[1]);
  else callback(...args);
}

/** Runs the ticks, then the microtasks, until both are empty. If a tick throws, the loop calls this again. */
export function runTicks(): void {
  do {
    while (first !== undefined) {
      const tick: Tick = first;
      first = tick.next;
      if (first === undefined) last = undefined;
      else tick.next = undefined;
      setFrame(tick.frame);
      const { tracker } = tracking;
      if (tracker === undefined) runTick(tick);
      else tracker.run(tick, runTick);
    }
    setFrame(undefined);
    runMicrotasks();
  } while (first !== undefined || reportRejections?.());
  schedule[kTicksQueued] = 0;
}

/** What follows each callback of a batch, such as the timers that are due together. */
export function betweenCallbacks(): void {
  if (schedule[kTicksQueued] === 0) runMicrotasks();
  if (schedule[kTicksQueued] !== 0) runTicks();
}

/** Has `report` called once ticks and microtasks are empty, and again for as long as it returns true. */
export function afterMicrotasks(report: () => boolean): void {
  reportRejections = report;
  schedule[kTicksQueued] = 1;
}

/** The process is exiting, so later ticks are dropped. */
export function closeTickQueue(): void {
  closed = true;
}

export function queueMicrotask(callback: () => unknown): void {
  validateFunction(callback, 'callback');
  const { tracker } = tracking;
  if (tracker === undefined) {
    enqueueMicrotask(callback);
    return;
  }
  const resource = { callback };
  tracker.init(resource, 'Microtask');
  enqueueMicrotask(() => tracker.run(resource, () => callback()));
}
