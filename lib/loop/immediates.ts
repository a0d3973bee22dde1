import { kImmediates, kRefedImmediates, kTicksQueued, schedule } from 'native:loop';
import { Queue } from '../core/queue.ts';
import { validateFunction } from '../core/validate.ts';
import { currentFrame, type Frame, setFrame, tracking } from './context.ts';
import { betweenCallbacks, type Callback } from './ticks.ts';

const kRefed = Symbol('refed');
const kFrame = Symbol('frame');
const NOT_RUNNING = -1;

const queue = new Queue<Immediate>();
let leftInTurn = NOT_RUNNING;

export class Immediate {
  declare _onImmediate: Callback | null;
  declare _argv: unknown[] | undefined;
  declare _destroyed: boolean;
  declare [kRefed]: boolean;
  declare [kFrame]: Frame | undefined;

  constructor(callback: Callback, args: unknown[] | undefined) {
    this._onImmediate = callback;
    this._argv = args;
    this._destroyed = false;
    this[kRefed] = true;
    this[kFrame] = currentFrame();
    schedule[kImmediates]++;
    schedule[kRefedImmediates]++;
    queue.push(this);
    tracking.tracker?.init(this, 'Immediate');
  }

  ref(): this {
    if (!this._destroyed) setRefed(this, true);
    return this;
  }

  unref(): this {
    setRefed(this, false);
    return this;
  }

  hasRef(): boolean {
    return this[kRefed];
  }

  [Symbol.dispose](): void {
    clearImmediate(this);
  }
}

function setRefed(immediate: Immediate, refed: boolean): void {
  if (immediate[kRefed] === refed) return;
  immediate[kRefed] = refed;
  schedule[kRefedImmediates] += refed ? 1 : -1;
}

function retire(immediate: Immediate): void {
  immediate._destroyed = true;
  setRefed(immediate, false);
  schedule[kImmediates]--;
}

export function setImmediate<A extends unknown[]>(callback: (...args: A) => unknown, ...args: A): Immediate {
  validateFunction(callback, 'callback');
  return new Immediate(callback as Callback, args.length === 0 ? undefined : args);
}

export function clearImmediate(immediate: unknown): void {
  if (!(immediate instanceof Immediate) || immediate._destroyed) return;
  retire(immediate);
  immediate._onImmediate = null;
  tracking.tracker?.destroy(immediate);
  // With none left to run, no check phase will come to take the cleared ones out.
  while (leftInTurn === NOT_RUNNING && schedule[kImmediates] === 0 && queue.length > 0) queue.shift();
}

function call(immediate: Immediate): void {
  if (immediate._argv === undefined) immediate._onImmediate?.();
  else immediate._onImmediate?.(...immediate._argv);
  immediate._onImmediate = null;
}

/** Runs those queued before this turn. If one throws, the loop calls this again for the rest. */
export function runImmediates(): void {
  if (leftInTurn === NOT_RUNNING) leftInTurn = queue.length;
  while (leftInTurn > 0) {
    leftInTurn--;
    const immediate = queue.shift();
    if (immediate._destroyed) continue;
    retire(immediate);
    setFrame(immediate[kFrame]);
    const { tracker } = tracking;
    if (tracker === undefined) call(immediate);
    else tracker.run(immediate, call);
    if (leftInTurn > 0 || schedule[kTicksQueued] !== 0) betweenCallbacks(); // Saves the loop a second way in.
  }
  leftInTurn = NOT_RUNNING;
}
