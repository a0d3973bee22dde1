import { ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { validateFunction, validateNumber } from '../core/validate.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { setTimeout, TIMEOUT_MAX, type Timeout } from '../loop/timers.ts';

export interface Idler {
  timer: Timeout | undefined;
  /** How far a write under way has got, or undefined if there is none. */
  progress(): number | undefined;
}

/** The `setTimeout` of a session or a stream. A long write that still moves counts as activity. */
export function setIdleTimer(idler: Idler, emitter: EventEmitter, delay: number, callback?: () => void): void {
  validateNumber(delay, 'msecs');
  if (delay < 0 || !Number.isFinite(delay)) throw ERR_OUT_OF_RANGE('msecs', 'a non-negative finite number', delay);
  if (callback !== undefined) validateFunction(callback, 'callback');
  stopIdleTimer(idler);
  if (delay === 0) {
    if (callback !== undefined) emitter.removeListener('timeout', callback);
    return;
  }
  let seen: number | undefined;
  const check = (): void => {
    const progress = idler.progress();
    if (progress === undefined || progress === seen) emitter.emit('timeout');
    else idler.timer?.refresh();
    seen = progress;
  };
  idler.timer = setTimeout(check, Math.min(delay, TIMEOUT_MAX)).unref();
  if (callback !== undefined) emitter.once('timeout', callback);
}

export function stopIdleTimer(idler: Idler): void {
  idler.timer?.close();
  idler.timer = undefined;
}
