// The rare paths of an emitter: unheard errors, rejected listeners and leaks.
import { load } from 'eddy:library';
import { defineError } from '../core/errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { emitWarning } from '../process/warnings.ts';
import { captureRejectionSymbol, type EventEmitter, type EventName, kCapture } from './emitter.ts';

const ERR_UNHANDLED_ERROR = defineError('ERR_UNHANDLED_ERROR', Error, (shown: string) => `Unhandled error. (${shown})`);

/** For the crash report: where each error that nobody listened for was emitted, and on what class. */
export const emitSites = new WeakMap<object, { className: string; stack?: string }>();

function describe(value: unknown, options?: object): string {
  try {
    return load('util/inspect').inspect(value, options);
  } catch {
    return String(value);
  }
}

/** What `emit('error', value)` throws when there is no listener. */
export function unhandledError(emitter: object, value: unknown, emit: object): Error {
  if (!(value instanceof Error)) return Object.assign(ERR_UNHANDLED_ERROR(describe(value)), { context: value });
  const site = { className: emitter.constructor?.name };
  Error.captureStackTrace(site, emit);
  emitSites.set(value, site);
  return value;
}

function reportRejection(emitter: EventEmitter, reason: unknown, name: EventName, args: unknown[]): void {
  const handler: unknown = Reflect.get(emitter, captureRejectionSymbol);
  if (typeof handler === 'function') {
    handler.call(emitter, reason, name, ...args);
    return;
  }
  // An async error listener that rejects must not be fed its own failure for ever.
  const capture = emitter[kCapture];
  emitter[kCapture] = false;
  try {
    emitter.emit('error', reason);
  } finally {
    emitter[kCapture] = capture;
  }
}

export function watchForRejection(emitter: EventEmitter, result: unknown, name: EventName, args: unknown[]): void {
  try {
    const { then } = result as PromiseLike<unknown>;
    if (typeof then !== 'function') return;
    then.call(result, undefined, (reason) => nextTick(reportRejection, emitter, reason, name, args));
  } catch (error) {
    emitter.emit('error', error);
  }
}

function warnOfLeak(kind: string, owner: object, advice: string, details: { type: unknown; count: number }): void {
  const what = `${details.count} ${String(details.type)} listeners added to ${describe(owner, { depth: -1 })}`;
  const warning = new Error(`Possible ${kind} memory leak detected. ${what}. ${advice}`);
  emitWarning(Object.assign(warning, { name: 'MaxListenersExceededWarning' }, details));
}

const adviceFor = (object: string, limit: number): string =>
  `MaxListeners is ${limit}. Use ${object}.setMaxListeners() to increase limit`;

export function warnOfEmitterLeak(emitter: object, type: EventName, count: number, limit: number): void {
  const details = { emitter, type, count };
  warnOfLeak('EventEmitter', emitter, adviceFor('emitter', limit), details);
}

export function warnOfTargetLeak(target: object, type: string, count: number, limit: number): void {
  const details = { target, type, count };
  warnOfLeak('EventTarget', target, adviceFor('events', limit), details);
}
