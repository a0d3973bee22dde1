import { load } from 'eddy:library';
import { defer } from 'native:loop';
import { openChannel, openNamed } from 'native:port';
import { Thread } from 'native:worker';
import { validateNumber, validateObject } from '../core/validate.ts';
import { channel } from '../diagnostics/channel.ts';
import { EventEmitter } from '../events/emitter.ts';
import { currentFrame, setFrame, tracking } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import { process } from '../process/process.ts';
import { addressOf, type Briefing, type Letter, type ResourceLimits, type ToParent } from './control.ts';
import { Endpoint } from './endpoint.ts';
import { isMainThread } from './identity.ts';
import { entryOf, kInternal, launchOf, type WorkerOptions } from './options.ts';
import { readTransfers } from './parcel.ts';
import type { ProfileHandle, Questions } from './questions.ts';
import type { Receiver, Sender } from './stdio.ts';
import { thisThread } from './this-thread.ts';

export { kInternal };

type Utilization = { idle: number; active: number; utilization: number };
type CpuUsage = { user: number; system: number };

const created = channel('worker_threads');
let hasLetterbox = false;

/** A worker gets its letters over its control channel, and the main thread has none. */
function openLetterbox(): void {
  hasLetterbox = true;
  const onMessage = (letter: unknown): void => load('worker/letters').deliver(letter as Letter);
  new Endpoint(openNamed(addressOf(0)), { onMessage }).start();
}

export class Worker extends EventEmitter {
  readonly performance = {
    eventLoopUtilization: (later?: Utilization, earlier?: Utilization) => this.#utilization(later, earlier),
  };
  readonly #thread: Thread;
  readonly #control: Endpoint;
  readonly #messages: Endpoint;
  readonly #name: string;
  readonly #captured: boolean[];
  readonly #streams: [Sender?, Receiver?, Receiver?] = [];
  /** What async_hooks sees. */
  readonly #resource = { hasRef: () => this.#isRefed };
  #questions: Questions | undefined;
  #isRefed: boolean | undefined = true;
  #isOnline = false;
  #hasEnded = false;

  constructor(filename: unknown, options: WorkerOptions = {}) {
    super();
    const entry = entryOf(filename, options);
    const launch = launchOf(entry, options);
    this.#name = launch.name;
    this.#thread = new Thread(launch);
    tracking.tracker?.init(this.#resource, 'WORKER');
    const [nearControl, farControl] = openChannel();
    const [nearMessages, parentPort] = openChannel();
    this.#control = new Endpoint(nearControl, { onMessage: (message) => this.#onControl(message as ToParent) }).start();
    this.#messages = new Endpoint(nearMessages, {
      onMessage: (value) => this.emit('message', value),
      onMessageError: (error) => this.emit('messageerror', error),
    }).track();
    // Where this thread's own output is captured, so is that of its workers.
    const inherited = thisThread.briefing?.captured;
    this.#captured = [options.stdin, options.stdout || inherited?.[1], options.stderr || inherited?.[2]].map(Boolean);
    const briefing: Briefing = {
      type: 'briefing',
      entry,
      name: this.#name,
      parentPort,
      workerData: options.workerData,
      environmentData: thisThread.environmentData,
      resourceLimits: this.#thread.limits(),
      captured: this.#captured,
      hadChannel: 'send' in process || process.env.NODE_CHANNEL_FD !== undefined,
    };
    if (isMainThread() && !hasLetterbox) openLetterbox();
    try {
      this.#control.post(briefing, readTransfers(options.transferList));
      this.#thread.start(farControl, addressOf(this.#thread.id()));
    } finally {
      farControl.close();
      parentPort.close();
    }
    this.#watch(options);
  }

  #watch(options: WorkerOptions): void {
    const frame = currentFrame();
    this.#thread.onEnd = (code, failure) => {
      setFrame(frame);
      this.#onEnd(code, failure);
    };
    this.on('newListener', (name) => name === 'message' && this.#messages.setWanted(true));
    this.on('removeListener', (name) => name === 'message' && this.#messages.setWanted(this.listenerCount(name) > 0));
    for (const [fd, name] of [[1, 'stdout'] as const, [2, 'stderr'] as const]) {
      if (this.#captured[fd] && !options[name]) this.#output(fd).on('data', (chunk) => process[name].write(chunk));
    }
    // The worker sends a copy of its output until it is clear that nobody has asked for it.
    defer(() => this.#thread.setEcho(this.#streams[1] !== undefined || this.#streams[2] !== undefined));
    if (options[kInternal] !== undefined) return;
    nextTick(() => process.emit('worker', this));
    if (created.hasSubscribers) created.publish({ worker: this });
  }

  #onControl(message: ToParent): void {
    if (message.type === 'online') {
      this.#isOnline = true;
      this.emit('online');
    } else if (message.type === 'failure') {
      this.#messages.drain();
      this.emit('error', load('worker/failure').unpackFailure(message.failure));
    } else if (message.type === 'answer') {
      this.#questions?.onAnswer(message);
    } else {
      const stream =
        message.fd !== 0 && this.#captured[message.fd] ? this.#output(message.fd) : this.#streams[message.fd];
      if (stream !== undefined) load('worker/stdio').route(message, stream);
    }
  }

  #onEnd(code: number, failure: Error | undefined): void {
    // A listener that throws must not cost the program its 'exit' event.
    try {
      this.#control.drain();
      this.#messages.drain();
      if (failure !== undefined) this.emit('error', failure);
    } catch (error) {
      defer(() => this.#onEnd(code, failure === error ? undefined : failure));
      throw error;
    }
    this.#hasEnded = true;
    this.#messages.setRef(false);
    this.#messages.close();
    this.#control.close();
    this.#questions?.onEnd();
    for (const fd of [1, 2] as const) if (this.#streams[fd]) load('worker/stdio').Receiver.onEnd(this.#output(fd));
    nextTick(() => {
      this.#isRefed = undefined;
      tracking.tracker?.destroy(this.#resource);
    });
    this.emit('exit', code);
    this.removeAllListeners('message').removeAllListeners('messageerror');
  }

  #output(fd: 1 | 2): Receiver {
    if (this.#streams[fd] !== undefined) return this.#streams[fd];
    const { Receiver } = load('worker/stdio');
    const stream = new Receiver({ control: this.#control, fd });
    this.#streams[fd] = stream;
    this.#thread.setEcho(true);
    if (!this.#captured[fd]) stream.resume();
    if (this.#hasEnded) Receiver.onEnd(stream);
    return stream;
  }

  #utilization(later?: Utilization, earlier?: Utilization): Utilization {
    const times = this.#isOnline ? this.#thread.loopTimes() : undefined;
    if (times === undefined) return { idle: 0, active: 0, utilization: 0 };
    const end = (earlier && later) ?? { idle: times.idle, active: times.total - times.idle };
    const start = earlier ?? later;
    const idle = end.idle - (start?.idle ?? 0);
    const active = end.active - (start?.active ?? 0);
    return { idle, active, utilization: active / (idle + active) };
  }

  get #inquiry(): Questions {
    this.#questions ??= new (load('worker/questions').Questions)(this.#thread);
    return this.#questions;
  }

  #setRef(wanted: boolean): void {
    if (this.#hasEnded) return;
    this.#isRefed = wanted;
    this.#thread.setRef(wanted);
    this.#messages.setRef(wanted);
  }

  postMessage(value: unknown, transferList?: unknown): void {
    if (!this.#hasEnded) this.#messages.post(value, readTransfers(transferList));
  }

  terminate(): Promise<number | undefined> {
    if (this.#hasEnded) return Promise.resolve(undefined);
    this.#setRef(true);
    this.#thread.stop();
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.terminate();
  }

  ref(): void {
    this.#setRef(true);
  }

  unref(): void {
    this.#setRef(false);
  }

  get threadId(): number {
    return this.#hasEnded ? -1 : this.#thread.id();
  }

  get threadName(): string | null {
    return this.#hasEnded ? null : this.#name;
  }

  get stdin(): Sender | null {
    if (this.#captured[0]) this.#streams[0] ??= new (load('worker/stdio').Sender)({ control: this.#control, fd: 0 });
    return this.#streams[0] ?? null;
  }

  get stdout(): Receiver {
    return this.#output(1);
  }

  get stderr(): Receiver {
    return this.#output(2);
  }

  get resourceLimits(): Partial<ResourceLimits> {
    return this.#hasEnded ? {} : this.#thread.limits();
  }

  getHeapSnapshot(options: object = {}): Promise<object> {
    validateObject(options, 'options');
    return this.#inquiry.heapSnapshot(options);
  }

  getHeapStatistics(): Promise<object> {
    return this.#inquiry.ask('heapStatistics');
  }

  cpuUsage(earlier?: CpuUsage): Promise<CpuUsage> {
    if (!earlier) return this.#inquiry.ask('cpuUsage');
    validateObject(earlier, 'prev');
    validateNumber(earlier.user, 'prev.user', 0);
    validateNumber(earlier.system, 'prev.system', 0);
    return this.cpuUsage().then(({ user, system }) => ({ user: user - earlier.user, system: system - earlier.system }));
  }

  startCpuProfile(options?: object): Promise<ProfileHandle> {
    return this.#inquiry.startProfile('startCpuProfile', options);
  }

  startHeapProfile(options?: object): Promise<ProfileHandle> {
    return this.#inquiry.startProfile('startHeapProfile', options);
  }
}
