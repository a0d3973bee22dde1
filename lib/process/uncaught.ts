import { load } from 'eddy:library';
import { originOf, setCapturing } from 'native:uncaught';
import { defineError, ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateFunction } from '../core/validate.ts';
import { tracking } from '../loop/context.ts';
import { isMainThread } from '../worker/identity.ts';
import { emitExit, exitNow, getExitCode, prepareToLeave, setExitCode } from './exit.ts';
import { process } from './process.ts';

export type SourcePlace = ReturnType<typeof originOf>;
/** Returns true if it has dealt with the error. */
type Interceptor = (error: unknown) => unknown;
type Origin = 'uncaughtException' | 'unhandledRejection';

const NO_HANDLER_EXIT_CODE = 6;
const HANDLER_FAILED_EXIT_CODE = 7;

const ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET = defineError(
  'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET',
  Error,
  '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active',
);

const interceptors: Interceptor[] = [];
let capture: ((error: unknown) => void) | null = null;
let report = (error: unknown, place: SourcePlace): void => load('process/crash-report').printCrash(error, place);

/** These are methods of `process`. */
export const captureMethods = {
  setUncaughtExceptionCaptureCallback(callback: typeof capture): void {
    if (callback !== null && typeof callback !== 'function') {
      throw ERR_INVALID_ARG_TYPE('fn', ['Function', 'null'], callback);
    }
    if (callback !== null && capture !== null) throw ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET();
    capture = callback;
    setCapturing(capture !== null);
  },
  /** Monitoring packages wrap this. Returns whether the program has handled the error. */
  _fatalException: (error: unknown, isRejection?: boolean): boolean =>
    offerToProgram(error, isRejection ? 'unhandledRejection' : 'uncaughtException'),
  hasUncaughtExceptionCaptureCallback: (): boolean => capture !== null,
  addUncaughtExceptionCaptureCallback(callback: Interceptor): void {
    validateFunction(callback, 'fn');
    interceptors.unshift(callback);
  },
};

/** Replaces the printing of a fatal error, as a worker sends it to its parent instead. */
export function setCrashReporter(reporter: typeof report): void {
  report = reporter;
}

function offerToProgram(error: unknown, origin: Origin): boolean {
  process.emit('uncaughtExceptionMonitor', error, origin);
  if (capture === null) {
    return interceptors.some((offer) => offer(error) === true) || process.emit('uncaughtException', error, origin);
  }
  capture(error);
  return true;
}

function crash(error: unknown, place: SourcePlace): void {
  try {
    if (!process._exiting) setExitCode(1);
    emitExit(1);
  } catch {
    // The first error is the one to report.
  }
  prepareToLeave();
  report(error, place);
  exitNow(getExitCode() ?? 1);
}

/** Treats `error` as if nothing had caught it. Returns only if the program handles it. */
export function raiseUncaught(error: unknown, origin: Origin = 'uncaughtException', place = originOf(error)): void {
  let handled: boolean;
  try {
    const offer = Reflect.get(process, '_fatalException');
    if (typeof offer !== 'function') exitNow(NO_HANDLER_EXIT_CODE);
    handled = offer.call(process, error, origin === 'unhandledRejection');
  } catch (failure) {
    prepareToLeave();
    report(failure, originOf(failure));
    exitNow(isMainThread() ? HANDLER_FAILED_EXIT_CODE : 1);
    return;
  }
  if (!handled) crash(error, place);
}

export function onUncaught(error: unknown, place: SourcePlace): void {
  raiseUncaught(error, 'uncaughtException', place);
  tracking.tracker?.unwind();
}
