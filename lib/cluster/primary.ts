// node:cluster in the process that forks the workers.
import { type ForkOptions, fork as forkProcess } from '../child/fork.ts';
import { defineError } from '../core/errors.ts';
import { validatePort } from '../core/validate.ts';
import { EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { process } from '../process/process.ts';
import { hear, type ToPrimary, tell } from './protocol.ts';
import { SocketsOfWorker, socketPolicy } from './sockets.ts';
import { Worker, type WorkerProcess } from './worker.ts';

interface Settings extends Omit<ForkOptions, 'env'> {
  exec?: string;
  args?: string[];
  inspectPort?: number | (() => number);
}

const SCHED_NONE = 1;
const SCHED_RR = 2;
const INSPECTS = /--inspect(-brk|-port|-wait)?\b/;
const PORTS_ABOVE_PRIVILEGED = 65536 - 1024;

const badPolicy = defineError(
  'ERR_INTERNAL_ASSERTION',
  Error,
  (policy: unknown) => `Bad cluster.schedulingPolicy: ${policy}`,
);

const workers: Record<string, Worker> = {};
/** Also those that have been told to disconnect, which leave `workers` at once. */
const living = new Set<Worker>();
let onEmpty: (() => void)[] = [];
let isSetUp = false;
let lastId = 0;
let inspectorsStarted = 0;

function setupPrimary(options?: Settings): void {
  const defaults = { args: process.argv.slice(2), exec: process.argv[1], execArgv: process.execArgv, silent: false };
  const settings = { ...defaults, ...cluster.settings, ...options };
  cluster.settings = settings;
  nextTick(() => cluster.emit('setup', settings));
  if (isSetUp) return;
  if (cluster.schedulingPolicy !== SCHED_NONE && cluster.schedulingPolicy !== SCHED_RR)
    throw badPolicy(cluster.schedulingPolicy);
  isSetUp = true;
  socketPolicy.dealsConnections = cluster.schedulingPolicy === SCHED_RR;
}

/** Each worker's inspector gets a port of its own. */
function flagsFor(settings: Settings): string[] {
  const { execArgv = [], inspectPort } = settings;
  if (![...execArgv, process.env.NODE_OPTIONS ?? ''].some((flag) => INSPECTS.test(flag))) return [...execArgv];
  const next = (): number => {
    const port = Number(Reflect.get(process, 'debugPort')) + ++inspectorsStarted;
    return port > 0xffff ? port - PORTS_ABOVE_PRIVILEGED : port;
  };
  const chosen = 'inspectPort' in settings ? inspectPort : next;
  return [...execArgv, `--inspect-port=${validatePort(typeof chosen === 'function' ? chosen() : chosen)}`];
}

function announce(worker: Worker, state: string, event: string, ...details: unknown[]): void {
  worker.state = state;
  worker.emit(event, ...details);
  cluster.emit(event, worker, ...details);
}

function forgetIfGone(worker: Worker): void {
  if (worker.isConnected() || !worker.isDead()) return;
  delete workers[worker.id];
  living.delete(worker);
  if (living.size > 0) return;
  const callbacks = onEmpty;
  onEmpty = [];
  for (const callback of callbacks) callback();
}

function watch(worker: Worker): void {
  const sockets = new SocketsOfWorker(worker);
  const onEnding =
    (state: string, event: string) =>
    (...details: unknown[]) => {
      if (!worker.isConnected()) sockets.closeAll();
      forgetIfGone(worker);
      worker.exitedAfterDisconnect = Boolean(worker.exitedAfterDisconnect);
      announce(worker, state, event, ...details);
    };
  worker.process.once('exit', onEnding('dead', 'exit')).once('disconnect', onEnding('disconnected', 'disconnect'));
  worker.on('message', (message: unknown, handle: unknown) => cluster.emit('message', worker, message, handle));
  hear<ToPrimary>(worker.process, (message) => {
    if (message.act === 'verdict') sockets.onVerdict(message.id, message.isAccepted);
    else if (message.act === 'open' && !worker.exitedAfterDisconnect) sockets.open(message);
    else if (message.act === 'close') sockets.close(message.id);
    else if (message.act === 'online') announce(worker, 'online', 'online');
    else if (message.act === 'listening')
      announce(worker, 'listening', 'listening', { ...message.address, fd: message.address.fd });
    else if (message.act === 'leaving') worker.exitedAfterDisconnect = true;
  });
}

function fork(env?: object): Worker {
  setupPrimary();
  const id = ++lastId;
  const { exec, args, cwd, serialization, silent, stdio, uid, gid } = cluster.settings;
  const options = { cwd, serialization, silent, stdio, uid, gid, execArgv: flagsFor(cluster.settings) };
  const child = forkProcess(exec, args, { ...options, env: { ...process.env, ...env, NODE_UNIQUE_ID: `${id}` } });
  const worker = new Worker({ id, process: child as unknown as WorkerProcess });
  workers[id] = worker;
  living.add(worker);
  watch(worker);
  nextTick(() => cluster.emit('fork', worker));
  return worker;
}

function disconnect(callback?: () => void): void {
  if (typeof callback === 'function') living.size === 0 ? nextTick(callback) : onEmpty.push(callback);
  for (const worker of Object.values(workers)) if (worker.isConnected()) worker.disconnect();
}

Worker.prototype.disconnect = function (this: Worker) {
  this.exitedAfterDisconnect = true;
  tell(this.process, { act: 'disconnect' });
  delete workers[this.id];
  return this;
};

Worker.prototype.destroy = function (this: Worker, signal) {
  this.process.kill(signal || 'SIGTERM');
};

export const cluster = Object.assign(new EventEmitter(), {
  isWorker: false,
  isMaster: true,
  isPrimary: true,
  Worker,
  workers,
  settings: {} as Settings,
  SCHED_NONE,
  SCHED_RR,
  schedulingPolicy: process.env.NODE_CLUSTER_SCHED_POLICY === 'none' ? SCHED_NONE : SCHED_RR,
  setupPrimary,
  setupMaster: setupPrimary,
  fork,
  disconnect,
});
