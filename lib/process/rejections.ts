// A rejection counts as unhandled if it has no handler once ticks and microtasks have run dry.
import { optionValue } from 'native:engine';
import { describeValue } from '../core/errors.ts';
import { currentFrame, type Frame, setFrame, tracking } from '../loop/context.ts';
import { afterMicrotasks } from '../loop/ticks.ts';
import { setExitCode } from './exit.ts';
import { process } from './process.ts';
import { raiseUncaught } from './uncaught.ts';
import { emitWarning } from './warnings.ts';

interface Rejection {
  reason: unknown;
  id: number;
  frame: Frame | undefined;
  domain: { emit(name: 'error', error: unknown): boolean } | null | undefined;
}

const pending = new Map<Promise<unknown>, Rejection>();
const reportedIds = new WeakMap<Promise<unknown>, number>();
const handledLate: Promise<unknown>[] = [];
let lastId = 0;

const ADVICE =
  'This error originated either by throwing inside of an async function without a catch block, ' +
  'or by rejecting a promise which was not handled with .catch().';

const hasStack = (reason: unknown): reason is Error =>
  typeof reason === 'object' && reason !== null && Object.hasOwn(reason, 'stack');

function describeReason(reason: unknown): string {
  if (typeof reason !== 'object' || reason === null) return String(reason);
  return `#<${describeValue(reason).replace('an instance of ', '')}>`;
}

function toError(reason: unknown): unknown {
  if (hasStack(reason)) return reason;
  const error = new Error(`${ADVICE} The promise rejected with the reason "${describeReason(reason)}".`);
  return Object.assign(error, { code: 'ERR_UNHANDLED_REJECTION', name: 'UnhandledPromiseRejection' });
}

function warn({ reason, id }: Rejection): void {
  const type = 'UnhandledPromiseRejectionWarning';
  emitWarning(hasStack(reason) ? String(reason.stack) : describeReason(reason), type);
  const remedy =
    'To terminate the node process on unhandled promise rejection, use the CLI flag `--unhandled-rejections=strict` ' +
    '(see https://nodejs.org/api/cli.html#cli_unhandled_rejections_mode).';
  const warning = new Error(`Unhandled promise rejection. ${ADVICE} ${remedy} (rejection id: ${id})`);
  emitWarning(Object.assign(warning, { name: type }, hasStack(reason) && { stack: reason.stack }));
}

function reportUnhandled(promise: Promise<unknown>, rejection: Rejection): void {
  const mode = optionValue('--unhandled-rejections') ?? 'throw';
  if (mode === 'strict') raiseUncaught(toError(rejection.reason), 'unhandledRejection');
  const { reason, domain } = rejection;
  const heard = domain ? domain.emit('error', reason) : process.emit('unhandledRejection', reason, promise);
  if (mode === 'none' || (heard && mode !== 'warn')) return;
  if (mode === 'throw') raiseUncaught(toError(rejection.reason), 'unhandledRejection');
  else warn(rejection);
  if (mode === 'warn-with-error-code') setExitCode(1);
}

function report(): boolean {
  if (pending.size === 0 && handledLate.length === 0) return false;
  for (let promise = handledLate.shift(); promise !== undefined; promise = handledLate.shift()) {
    if (process.emit('rejectionHandled', promise)) continue;
    const id = reportedIds.get(promise);
    const warning = new Error(`Promise rejection was handled asynchronously (rejection id: ${id})`);
    emitWarning(Object.assign(warning, { name: 'PromiseRejectionHandledWarning', id }));
  }
  const newestId = lastId;
  for (const [promise, rejection] of pending) {
    if (rejection.id > newestId) break;
    pending.delete(promise);
    reportedIds.set(promise, rejection.id);
    setFrame(rejection.frame);
    if (tracking.tracker === undefined) reportUnhandled(promise, rejection);
    else tracking.tracker.within(promise, () => reportUnhandled(promise, rejection));
  }
  return true;
}

export function onRejected(promise: Promise<unknown>, reason: unknown): void {
  pending.set(promise, { reason, id: ++lastId, frame: currentFrame(), domain: Reflect.get(process, 'domain') });
  afterMicrotasks(report);
}

export function onHandled(promise: Promise<unknown>): void {
  if (pending.delete(promise) || !reportedIds.has(promise)) return;
  handledLate.push(promise);
  afterMicrotasks(report);
}
