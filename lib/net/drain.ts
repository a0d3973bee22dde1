// `--drain`: on SIGTERM each server finishes what it has begun, and then the process ends.
import { writeStandard } from 'native:process';
import { SignalWatcher } from 'native:signal_watcher';
import { signalNumber } from '../child/signals.ts';
import { setImmediate } from '../loop/immediates.ts';
import { setTimeout, TIMEOUT_MAX } from '../loop/timers.ts';
import { process } from '../process/process.ts';
import { beforeListeners } from '../process/signals.ts';
import { DEFAULT_SECONDS, draining, kDrain } from './drain-hook.ts';
import type { Server } from './server.ts';

const BAD_OPTION_EXIT_CODE = 9;
// Once the servers are done, how long other work may keep the process: longer if the program handles SIGTERM.
const LINGER = 1000;
const LINGER_FOR_HANDLERS = 5000;

/** Each server that listens or still has connections, with where it listened. */
const servers = new Map<Server, string>();
let linger = LINGER;

function describe(server: Server): string {
  const address = server.address();
  return typeof address === 'string' ? address : `port ${address?.port}`;
}

export function watchServer(server: Server): void {
  servers.set(server, describe(server));
  server.once('close', () => {
    if (server.listening) return;
    servers.delete(server);
    leaveIfDrained();
  });
  if (draining.hasBegun) setImmediate(() => server[kDrain]());
}

function leaveIfDrained(): void {
  if (draining.hasBegun && servers.size === 0) setTimeout(() => servers.size === 0 && process.exit(), linger).unref();
}

function cut(seconds: number): void {
  const open = [...servers].filter(([server]) => server._connections > 0);
  for (const [{ _connections: count }, where] of open) {
    writeStandard(
      2,
      `eddy: --drain: cut ${count} connection${count === 1 ? '' : 's'} on ${where} after ${seconds} s\n`,
    );
  }
  process.exit(open.length > 0 ? 1 : process.exitCode);
}

export function drainOnSigterm(option: string): void {
  const seconds = option === '' ? DEFAULT_SECONDS : Number(option);
  if (!(seconds >= 0)) {
    writeStandard(2, `eddy: --drain takes a number of seconds, not '${option}'\n`);
    process.exit(BAD_OPTION_EXIT_CODE);
  }
  const onSignal = (): void => {
    if (draining.hasBegun) return;
    draining.hasBegun = true;
    if (process.listenerCount('SIGTERM') > 0) linger = LINGER_FOR_HANDLERS;
    setTimeout(cut, Math.min(seconds * 1000, TIMEOUT_MAX), seconds).unref();
    setImmediate(() => {
      for (const server of [...servers.keys()]) server[kDrain]();
      leaveIfDrained();
    });
  };
  beforeListeners.set('SIGTERM', onSignal);
  Object.assign(new SignalWatcher(), { onSignal }).start(signalNumber('SIGTERM'));
}
