// What a process tells `eddy doctor PID` of itself. It may run in the middle of the program's own code.
import { heapFigures } from 'native:heap';
import { holds, pendingJobTypes } from 'native:holds';
import { kRefedImmediates, schedule } from 'native:loop';
import { allLinked } from '../loop/timer-lists.ts';
import type { Timeout } from '../loop/timers.ts';
import { process } from '../process/process.ts';
import { captureStack, describeFrame, origins } from './places.ts';

export interface Holder {
  kind: string;
  detail: string;
  createdAt?: string;
  count: number;
}

export interface RealmState {
  command: string[];
  uptimeSeconds: number;
  stack: string[];
  heap: { used: number; total: number; limit: number; external: number };
  keptAliveBy: Holder[];
}

const KINDS: Record<string, string | undefined> = {
  TCPSERVERWRAP: 'TCP server',
  TCPWRAP: 'TCP connection',
  PIPESERVERWRAP: 'Unix server',
  PIPEWRAP: 'pipe',
  TTYWRAP: 'terminal',
  UDPWRAP: 'UDP socket',
  PROCESSWRAP: 'child process',
  SIGNALWRAP: 'signal handler',
  FSEVENTWRAP: 'file watcher',
  STATWATCHER: 'file poller',
  MESSAGEPORT: 'message port',
  WORKER: 'worker',
};

/** Alike ones are counted together. */
export function listHolders(withDetails: boolean): Holder[] {
  const holders = new Map<string, Holder>();
  const add = (kind: string, detail: string, resource?: object): void => {
    const origin = resource && origins.get(resource);
    const createdAt = origin && describeFrame(origin);
    const key = `${kind} ${detail} ${createdAt}`;
    holders.set(key, { kind, detail, createdAt, count: (holders.get(key)?.count ?? 0) + 1 });
  };
  for (const { type, detail, isActive, handle } of holds(withDetails)) {
    if (isActive) add(KINDS[type] ?? type, 'pid' in handle ? `pid ${handle.pid}` : detail, handle);
  }
  for (const timer of allLinked() as Iterable<Timeout>) {
    if (timer.hasRef()) add(timer._repeat ? 'interval' : 'timer', `${timer._idleTimeout} ms`, timer);
  }
  for (const type of pendingJobTypes()) add('job', type);
  for (let i = 0; i < schedule[kRefedImmediates]; i++) add('immediate', '');
  return [...holders.values()];
}

export function describeSelf(): string {
  const heap = heapFigures();
  const state: RealmState = {
    command: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
    uptimeSeconds: process.uptime(),
    stack: captureStack().map(describeFrame),
    heap: {
      used: heap.used_heap_size,
      total: heap.total_heap_size,
      limit: heap.heap_size_limit,
      external: heap.external_memory,
    },
    keptAliveBy: listHolders(true),
  };
  return JSON.stringify(state);
}
