import { load } from 'eddy:library';
import { type ChildHandle, environmentPairs, spawn as spawnNatively } from 'native:child';
import type { Pipe } from 'native:pipe';
import { errorName } from 'native:system';
import { AbortError } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateAbortSignal, validateArray, validateObject, validateOneOf, validateString } from '../core/validate.ts';
import { channel } from '../diagnostics/channel.ts';
import type { AbortSignal } from '../events/abort.ts';
import { EventEmitter } from '../events/emitter.ts';
import { callError, ESRCH } from '../io/errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { holdInput, Socket } from '../net/socket.ts';
import { type Command, toCommand, toRequest, validateLimits } from './command.ts';
import { spawnError } from './errors.ts';
import type { Peer } from './ipc.ts';
import { killSignalNumber, type Signal, signalName, signalNumber } from './signals.ts';
import { planStdio, type StdioPlan } from './stdio.ts';

/** These come as an 'error' event. The others are thrown. */
const EXPECTED_FAILURES = new Set(['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT']);

const created = channel('child_process');
const spawnStarts = channel('tracing:child_process.spawn:start');
const spawnEnds = channel('tracing:child_process.spawn:end');
const spawnErrors = channel('tracing:child_process.spawn:error');

/** How many things must still end before 'close': the process, its output streams and its channel. */
const kOpenParts = Symbol('openParts');
const lentStreams = new WeakSet<object>();

export type ChildProcess = InstanceType<typeof ChildProcess>;
export const ChildProcess = legacyConstructor(
  class ChildProcess extends EventEmitter {
    declare connected: boolean;
    declare signalCode: string | null;
    declare exitCode: number | null;
    declare killed: boolean;
    declare spawnfile: string | null;
    declare spawnargs: string[];
    declare pid: number | undefined;
    declare stdin?: Socket | null;
    declare stdout?: Socket | null;
    declare stderr?: Socket | null;
    declare stdio?: (Socket | null)[];
    declare channel?: Peer['channel'];
    declare send?: Peer['send'];
    declare disconnect?: Peer['disconnect'];
    declare _handle: ChildHandle | null;
    declare [kOpenParts]: number;

    static override construct(self: ChildProcess): void {
      EventEmitter.call(self);
      self.connected = false;
      self.signalCode = null;
      self.exitCode = null;
      self.killed = false;
      self.spawnfile = null;
      self._handle = null;
      self[kOpenParts] = 1;
      if (created.hasSubscribers) created.publish({ process: self });
    }

    /** Returns 0 or a negative error. */
    spawn(options: Command): number {
      validateObject(options, 'options');
      const plan = planStdio(options.stdio, false);
      const command = describeChannel(options, plan);
      validateString(command.file, 'options.file');
      if (command.args !== undefined) validateArray(command.args, 'options.args');
      this.spawnfile = command.file;
      this.spawnargs = command.args ?? [];
      if (spawnStarts.hasSubscribers) spawnStarts.publish({ process: this, options });
      const { status, pid, pipes, handle } = spawnNatively(toRequest(command, plan.sources));
      this.pid = handle && pid;
      if (pipes.length > 0) openStreams(this, pipes, plan, command.serialization === 'advanced');
      if (handle) watch(this, handle);
      else fail(this, status);
      return status;
    }

    kill(signal: Signal = 'SIGTERM'): boolean {
      const number = signal === 0 ? 0 : signalNumber(signal);
      const status = this._handle?.kill(number) ?? ESRCH;
      if (status === 0) this.killed = true;
      else if (status !== ESRCH) this.emit('error', callError(status, 'kill'));
      return status === 0;
    }

    [Symbol.dispose](): void {
      if (!this.killed) this.kill();
    }

    ref(): void {
      this._handle?.ref();
    }

    unref(): void {
      this._handle?.unref();
    }
  },
);

/** A child learns of its channel from its environment. */
function describeChannel(command: Command, { channelAt }: StdioPlan): Command {
  validateOneOf(command.serialization, 'options.serialization', [undefined, 'json', 'advanced']);
  if (command.envPairs !== undefined) validateArray(command.envPairs, 'options.envPairs');
  if (channelAt < 0) return command;
  const envPairs = (command.envPairs ?? environmentPairs()).filter((pair) => !pair.startsWith('NODE_CHANNEL_'));
  envPairs.push(`NODE_CHANNEL_FD=${channelAt}`, `NODE_CHANNEL_SERIALIZATION_MODE=${command.serialization ?? 'json'}`);
  return Object.assign(Object.create(null), command, { envPairs });
}

function endPart(child: ChildProcess): void {
  if (--child[kOpenParts] === 0) child.emit('close', child.exitCode, child.signalCode);
}

function openStreams(child: ChildProcess, pipes: (Pipe | undefined)[], plan: StdioPlan, isAdvanced: boolean): void {
  const onEnded = (): void => endPart(child);
  child.stdio = pipes.map((handle, index) => {
    if (handle === undefined) return null;
    if (index > 0 || index === plan.channelAt) child[kOpenParts]++;
    if (index === plan.channelAt) {
      load('child/ipc').connectToChild(child, handle, isAdvanced, onEnded);
      return null;
    }
    const socket = new Socket({ handle, readable: index > 0 });
    return index > 0 ? socket.on('close', onEnded) : socket;
  });
  [child.stdin, child.stdout, child.stderr] = child.stdio;
  // What a lent stream carries is for the child, until the program reads it again.
  for (const stream of plan.lent) {
    if (!(stream instanceof Socket)) continue;
    holdInput(stream.pause());
    lentStreams.add(stream);
  }
}

/** Output that nobody reads would keep its stream from closing. */
function discardOutput(child: ChildProcess): void {
  for (const stream of child.stdio ?? []) if (stream?.readable && !lentStreams.has(stream)) stream.resume();
}

function finish(child: ChildProcess, event: string, ...details: unknown[]): void {
  child.stdin?.destroy();
  child._handle?.close();
  child._handle = null;
  child.emit(event, ...details);
  nextTick(discardOutput, child);
  endPart(child);
}

function watch(child: ChildProcess, handle: ChildHandle): void {
  child._handle = handle;
  handle.onExit = (code, signal) => {
    child.signalCode = signalName(signal);
    child.exitCode = signal === 0 ? code : null;
    finish(child, 'exit', child.exitCode, child.signalCode);
  };
  if (spawnEnds.hasSubscribers) spawnEnds.publish({ process: child });
  nextTick(() => child.emit('spawn'));
}

function fail(child: ChildProcess, status: number): void {
  const isExpected = EXPECTED_FAILURES.has(errorName(status));
  const error = isExpected
    ? spawnError(status, 'spawn', `${child.spawnfile}`, child.spawnargs)
    : callError(status, 'spawn');
  if (spawnErrors.hasSubscribers) spawnErrors.publish({ process: child, error });
  if (!isExpected) {
    for (const stream of child.stdio ?? []) stream?.destroy();
    child.disconnect?.();
    throw error;
  }
  nextTick(() => {
    child.exitCode = status;
    finish(child, 'error', error);
  });
}

function killOnAbort(child: ChildProcess, signal: AbortSignal, killSignal: number): void {
  const abort = (): void => {
    if (child.kill(killSignal)) child.emit('error', new AbortError(undefined, { cause: signal.reason }));
  };
  if (signal.aborted) {
    nextTick(abort);
    return;
  }
  signal.addEventListener('abort', abort, { once: true });
  child.once('exit', () => signal.removeEventListener('abort', abort));
}

export function spawn(file: string, args?: unknown, options?: unknown): ChildProcess {
  const command = toCommand(file, args, options);
  const { timeout, signal } = command;
  validateLimits({ timeout });
  validateAbortSignal(signal, 'options.signal');
  const killSignal = killSignalNumber(command.killSignal);
  const child = new ChildProcess();
  child.spawn(command);
  if (child.pid === undefined) return child;
  if (timeout) {
    const timer = setTimeout(() => child.kill(killSignal), timeout);
    child.once('exit', () => clearTimeout(timer));
  }
  if (signal) killOnAbort(child, signal, killSignal);
  return child;
}
