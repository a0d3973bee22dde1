// The start of a worker's thread.

import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { hooks, startAnswering, takeControlPort } from 'native:thread';
import { offerWorker } from 'native:worker_inspection';
import { settings } from '../modules/settings.ts';
import { beforeLeaving } from '../process/exit.ts';
import { process } from '../process/process.ts';
import { setCrashReporter } from '../process/uncaught.ts';
import type { Briefing, Descriptor, ToParent, ToWorker } from './control.ts';
import { Endpoint } from './endpoint.ts';
import { threadId } from './identity.ts';
import { thisThread } from './this-thread.ts';

const STREAM_NAMES = ['stdin', 'stdout', 'stderr'] as const;
const MAIN_THREAD_ONLY = ['_debugProcess', '_debugEnd'];

const control = new Endpoint(takeControlPort(), { onMessage: (message) => onControl(message as ToWorker) });
const streams: (object | undefined)[] = [];
let waitingStreams = 0;

const tell = (message: ToParent): void => void control.post(message);

function onControl(message: ToWorker): void {
  if (message.type === 'briefing') runProgram(message);
  else if (message.type === 'letter') load('worker/letters').deliver(message);
  else load('worker/stdio').route(message, streamOf(message.fd));
}

function openStream(fd: Descriptor): object {
  const { Receiver, Sender, directOutput } = load('worker/stdio');
  const onWaiting = (isWaiting: boolean): void => {
    waitingStreams = isWaiting ? waitingStreams | (1 << fd) : waitingStreams & ~(1 << fd);
    control.setRef(waitingStreams !== 0);
  };
  const line = { control, fd, onWaiting };
  const isCaptured = thisThread.briefing?.captured[fd];
  if (fd === 0) {
    const receiver = new Receiver(line);
    if (!isCaptured) Receiver.onEnd(receiver);
    return receiver;
  }
  if (!isCaptured) return directOutput(line);
  const sender = new Sender(line);
  beforeLeaving(() => Sender.flush(sender));
  return sender;
}

function streamOf(fd: Descriptor): object {
  streams[fd] ??= openStream(fd);
  return streams[fd];
}

/** The channel to the parent process belongs to the main thread. */
function refuseChannel(): void {
  const refuse = (what: string) => (): never => {
    throw load('worker/errors').ERR_WORKER_UNSUPPORTED_OPERATION(`process.${what}`);
  };
  for (const name of ['send', 'disconnect']) {
    Reflect.set(process, name, Object.assign(refuse(`${name}()`), { disabled: true }));
  }
  for (const name of ['channel', 'connected']) Object.defineProperty(process, name, { get: refuse(name) });
}

function offerToDebuggers({ name, entry }: Briefing): void {
  if (hasOption('--permission') && !hasOption('--allow-inspector')) return;
  const workerId = String(threadId());
  const url = entry.kind === 'file' ? encodeURI(`file://${entry.text.toWellFormed()}`) : '';
  const title = `[worker ${workerId}]${name ? ` ${name}` : ''}`;
  const hasWaited = offerWorker(JSON.stringify({ workerId, type: 'worker', title, url }));
  settings.pausesAtEntry = hasWaited && entry.kind !== 'eval';
}

function runProgram(briefing: Briefing): void {
  thisThread.briefing = briefing;
  thisThread.environmentData = briefing.environmentData;
  if (briefing.hadChannel) refuseChannel();
  control.setRef(false);
  tell({ type: 'online' });
  startAnswering();
  const { kind, text } = briefing.entry;
  if (kind !== 'internal') offerToDebuggers(briefing);
  if (kind !== 'internal') load('modules/main').runWorkerMain(kind, text);
  else (load as (id: string) => { run(data: unknown): void })(text).run(briefing.workerData);
}

export function runWorker(): void {
  hooks.stopHere = () => {};
  hooks.answer = (question) => tell(load('worker/answers').answer(question));
  setCrashReporter((error) => tell({ type: 'failure', failure: load('worker/failure').packFailure(error) }));
  for (const fd of [0, 1, 2] as const) {
    Object.defineProperty(process, STREAM_NAMES[fd], { get: () => streamOf(fd), enumerable: true, configurable: true });
  }
  for (const name of MAIN_THREAD_ONLY) Reflect.deleteProperty(process, name);
  // As in Node, the program starts from the poll phase.
  control.start().setRef(true);
}
