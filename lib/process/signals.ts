// A signal is watched while `process` has a listener for it.

import { hasOption } from 'native:engine';
import { kill as sendSignal } from 'native:process';
import { SignalWatcher } from 'native:signal_watcher';
import { signalTable, systemError } from 'native:system';
import { ERR_INVALID_ARG_TYPE, ERR_UNKNOWN_SIGNAL } from '../core/errors.ts';
import { isMainThread } from '../worker/identity.ts';
import { runFinalTasks } from './exit.ts';
import { process } from './process.ts';
import { emitWarning } from './warnings.ts';

const FATAL = /^SIG(INT|TERM|HUP|QUIT|KILL)$/;
const numbers = new Map<unknown, number>(signalTable());
const watchers = new Map<unknown, SignalWatcher>();

/** What the runtime must do about a signal before the program hears of it. */
export const beforeListeners = new Map<unknown, () => void>();

export function onNewListener(name: string | symbol): void {
  const number = numbers.get(name);
  if (number === undefined || watchers.has(name) || !isMainThread()) return;
  if (name === 'SIGPROF' && hasOption('--inspect')) {
    emitWarning('process.on(SIGPROF) is reserved while debugging');
    return;
  }
  const watcher = new SignalWatcher();
  watcher.onSignal = () => {
    beforeListeners.get(name)?.();
    process.emit(name, name, number);
  };
  try {
    watcher.start(number);
  } catch (error) {
    watcher.close();
    throw error;
  }
  watchers.set(name, watcher);
}

export function onRemoveListener(name: string | symbol): void {
  if (process.listenerCount(name) > 0) return;
  watchers.get(name)?.close();
  watchers.delete(name);
}

export function kill(pid: number, signal?: string | number): true {
  const target = pid === null ? Number.NaN : Number(pid);
  if (target !== (target | 0)) throw ERR_INVALID_ARG_TYPE('pid', 'number', pid);
  const number = Number.isInteger(signal) ? (signal as number) | 0 : numbers.get(signal || 'SIGTERM');
  if (number === undefined) throw ERR_UNKNOWN_SIGNAL(signal);
  if (target === process.pid && FATAL.test(String(signal || 'SIGTERM')) && !watchers.has(signal || 'SIGTERM'))
    runFinalTasks();
  const status = process._kill(target, number);
  if (status) throw systemError(status, 'kill');
  return true;
}

export const signalling = { kill, _kill: sendSignal };
