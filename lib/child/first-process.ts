// As PID 1 of a container, the kernel gives this process no default action for signals, and every orphan.
import { reapOrphans } from 'native:child';
import { obeySignals } from 'native:leaving';
import { SignalWatcher } from 'native:signal_watcher';
import { setTimeout } from '../loop/timers.ts';
import { process } from '../process/process.ts';
import { signalNumber } from './signals.ts';

const RETRY_MILLISECONDS = 20;

function reap(): void {
  if (!reapOrphans()) setTimeout(reap, RETRY_MILLISECONDS).unref();
}

export function actAsInit(): void {
  obeySignals(false);
  process.on('removeListener', () => obeySignals(false));
  Object.assign(new SignalWatcher(), { onSignal: reap }).start(signalNumber('SIGCHLD'));
  reap();
}
