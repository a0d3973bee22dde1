// `--drain`: on SIGTERM each server finishes what it has begun, and then the process ends.
import { writeStandard } from 'native:process';
import { SignalWatcher } from 'native:signal_watcher';
import { StreamSocket } from 'native:stream_socket';
import { signalNumber } from '../child/signals.ts';
import { setImmediate } from '../loop/immediates.ts';
import { setTimeout, TIMEOUT_MAX } from '../loop/timers.ts';
import { process } from '../process/process.ts';
import { DEFAULT_SECONDS, kDrain } from './drain-hook.ts';
import type { Server } from './server.ts';

const BAD_OPTION_EXIT_CODE = 9;
// Once the servers are done, how long other work may keep the process: longer if the program handles SIGTERM.
const LINGER = 1000;
const LINGER_FOR_HANDLERS = 5000;

/** Each server that listens or still has connections, with where it listened. */
const servers = new Map<Server, string>();
let linger: number | undefined;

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
  if (linger !== undefined) setImmediate(stopAccepting, server);
}

function leaveIfDrained(): void {
  if (linger !== undefined && servers.size === 0)
    setTimeout(() => servers.size === 0 && process.exit(), linger).unref();
}

function stopAccepting(server: Server): void {
  // Closing would reset the connections that the kernel has completed and we have not yet taken.
  if (server._handle instanceof StreamSocket) server._handle.acceptWaiting();
  server[kDrain]();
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
  let hasHandlers = false;
  process.on('newListener', (name: unknown) => {
    hasHandlers ||= name === 'SIGTERM';
  });
  const onSignal = (): void => {
    if (linger !== undefined) return;
    linger = hasHandlers ? LINGER_FOR_HANDLERS : LINGER;
    setTimeout(cut, Math.min(seconds * 1000, TIMEOUT_MAX), seconds).unref();
    setImmediate(() => {
      for (const server of [...servers.keys()]) stopAccepting(server);
      leaveIfDrained();
    });
  };
  Object.assign(new SignalWatcher(), { onSignal }).start(signalNumber('SIGTERM'));
}
