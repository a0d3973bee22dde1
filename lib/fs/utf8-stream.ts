// fs.Utf8Stream: a writer for logs, which joins small writes and is no Node stream.
import { load } from 'eddy:library';
import { Buffer } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE_RANGE, ERR_INVALID_STATE } from '../core/errors.ts';
import { Queue } from '../core/queue.ts';
import {
  validateBoolean,
  validateFunction,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} from '../core/validate.ts';
import { EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { clearInterval, setInterval, type Timeout } from '../loop/timers.ts';
import { dirname } from '../path/posix.ts';
import type { Options } from './arguments.ts';
import { codeOf } from './errors.ts';
import type { Done } from './forms.ts';
import { call, follow, type Plan, pause } from './plans.ts';

type Data = string | Buffer;
type System = Record<string, (...args: unknown[]) => unknown>;
type Retry = (error: unknown, writing: number, waiting: number) => boolean;

const USUAL_MAX_WRITE = 16 * 1024;
const RETRY_DELAY = 100;

const DEFAULTS = {
  append: true,
  contentMode: 'utf8',
  fsync: false,
  maxLength: 0,
  maxWrite: USUAL_MAX_WRITE,
  minLength: 0,
  mkdir: false,
  periodicFlush: 0,
  sync: false,
};

type Settings = typeof DEFAULTS & { mode?: unknown; retryEAGAIN?: Retry };

function toSettings(options: Options): Settings {
  const settings: Options = { mode: options.mode, retryEAGAIN: options.retryEAGAIN };
  for (const [name, usual] of Object.entries(DEFAULTS)) {
    settings[name] = options[name] ?? usual;
    if (typeof usual === 'boolean') validateBoolean(settings[name], `options.${name}`);
    if (typeof usual === 'number') validateUint32(settings[name], `options.${name}`);
  }
  const { contentMode, minLength, maxWrite, retryEAGAIN } = settings as Settings;
  validateOneOf(contentMode, 'options.contentMode', ['buffer', 'utf8']);
  if (retryEAGAIN !== undefined) validateFunction(retryEAGAIN, 'options.retryEAGAIN');
  if (minLength >= maxWrite) {
    throw ERR_INVALID_ARG_VALUE_RANGE('minLength', minLength, `should be smaller than maxWrite (${maxWrite})`);
  }
  return settings as Settings;
}

export class Utf8Stream extends EventEmitter {
  readonly #settings: Settings;
  readonly #system: System;
  #fd = -1;
  #file: string | null = null;
  readonly #waiting = new Queue<Data>();
  /** What a write has taken from `#waiting` and not yet got rid of. */
  #current: Data | undefined;
  #length = 0;
  readonly #flushes: Done[] = [];
  #timer: Timeout | undefined;
  #mustOpen = false;
  #isBusy = false;
  #isWriting = false;
  #owesDrain = false;
  #isDrainQueued = false;
  #isEnding = false;
  #isDestroyed = false;
  #isClosed = false;

  constructor(options: Options = {}) {
    super();
    validateObject(options, 'options');
    this.#settings = toSettings(options);
    if (options.fs !== undefined) validateObject(options.fs, 'options.fs');
    this.#system = Object.assign(Object.create(load('node/fs').default), options.fs);
    const target = options.fd ?? options.dest;
    if (typeof target === 'number') {
      this.#fd = target;
      nextTick(() => this.emit('ready'));
    } else if (typeof target === 'string') this.reopen(target);
    else throw ERR_INVALID_ARG_TYPE('fd', ['number', 'string'], target);
    if (this.periodicFlush > 0) this.#timer = setInterval(() => this.flush(), this.periodicFlush).unref();
  }

  get fd(): number {
    return this.#fd;
  }

  get file(): string | null {
    return this.#file;
  }

  get writing(): boolean {
    return this.#isBusy;
  }

  declare readonly periodicFlush: number;

  static {
    for (const name of [...Object.keys(DEFAULTS), 'mode'] as (keyof Settings)[]) {
      Object.defineProperty(Utf8Stream.prototype, name, {
        configurable: true,
        get(this: Utf8Stream) {
          return this.#settings[name];
        },
      });
    }
  }

  write(data: Data): boolean {
    this.#refuseIfDestroyed();
    const { contentMode, maxLength, minLength } = this.#settings;
    if (contentMode === 'utf8') validateString(data, 'data');
    else if (!Buffer.isBuffer(data)) throw ERR_INVALID_ARG_TYPE('data', 'Buffer', data);
    if (maxLength > 0 && this.#length + data.length > maxLength) this.emit('drop', data);
    else {
      this.#waiting.push(data);
      this.#length += data.length;
      if (this.#length >= minLength) this.#work();
    }
    return this.#length < Math.max(minLength, USUAL_MAX_WRITE);
  }

  flush(callback: Done = () => {}): void {
    validateFunction(callback, 'cb');
    if (this.#isDestroyed) nextTick(callback, ERR_INVALID_STATE('Utf8Stream is destroyed'), undefined);
    else this.#flushes.push(callback);
    this.#owesDrain ||= !this.#isDrainQueued;
    this.#work();
  }

  flushSync(): void {
    this.#refuseIfDestroyed();
    if (this.#fd < 0) throw ERR_INVALID_STATE('Invalid file descriptor');
    // What is on its way to the system stays there. It must not be written twice.
    const underWay = this.#isWriting ? this.#current : undefined;
    if (underWay !== undefined) this.#current = undefined;
    try {
      while (this.#current !== undefined || this.#waiting.length > 0) follow(undefined, this.#writing(false));
    } finally {
      if (underWay !== undefined)
        this.#current =
          this.#current === undefined
            ? underWay
            : Buffer.concat([underWay, this.#current].map((each) => Buffer.from(each)));
    }
    follow(undefined, this.#syncing());
  }

  reopen(file?: string): void {
    this.#refuseIfDestroyed();
    if (this.#isEnding) return;
    this.#owesDrain ||= this.#file !== null;
    this.#file = file ?? this.#file;
    if (this.#file === null) throw ERR_INVALID_STATE('Unable to reopen a file descriptor, you must pass a file');
    this.#mustOpen = true;
    this.#work(true);
  }

  end(): void {
    this.#refuseIfDestroyed();
    this.#isEnding = true;
    this.#work();
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.#work();
  }

  [Symbol.dispose](): void {
    this.destroy();
  }

  #refuseIfDestroyed(): void {
    if (this.#isDestroyed) throw ERR_INVALID_STATE('Utf8Stream is destroyed');
  }

  /** A call of the file system, in whichever form the plan is followed. */
  *#call(name: string, ...args: unknown[]): Plan<unknown> {
    return yield (done) => (done ? this.#system[name](...args, done) : this.#system[`${name}Sync`](...args));
  }

  #nextTask(): Plan | undefined {
    if (this.#mustOpen && !this.#isDestroyed) return this.#opening();
    const isWanted = this.#isEnding || this.#flushes.length > 0 || this.#length >= this.#settings.minLength;
    const hasData = this.#current !== undefined || this.#waiting.length > 0;
    return hasData && isWanted && this.#fd >= 0 && !this.#isDestroyed ? this.#writing(true) : undefined;
  }

  /** Does what there is to do, one thing at a time. After an error it waits to be asked again. */
  #work(throws = false): void {
    while (!this.#isBusy && !this.#isClosed) {
      const task = this.#nextTask();
      if (task === undefined) {
        this.#settle();
        return;
      }
      this.#isBusy = true;
      if (!this.#settings.sync) {
        follow((error) => this.#afterTask(error) && this.#work(), task);
        return;
      }
      try {
        follow(undefined, task);
      } catch (error) {
        this.#afterTask(error as Error, throws);
        return;
      }
      this.#isBusy = false;
    }
  }

  #afterTask(error: Error | null, throws = false): boolean {
    this.#isBusy = false;
    if (!error) return true;
    const flushes = this.#flushes.splice(0);
    for (const callback of flushes) nextTick(callback, error, undefined);
    if (!throws || this.listenerCount('error') > 0) this.emit('error', error);
    if (throws) throw error;
    return this.#isDestroyed;
  }

  /** With nothing left to write: answers flushes, and then closes or says 'drain'. */
  #settle(): void {
    const flushes = this.#flushes.splice(0);
    if (flushes.length > 0) {
      this.#isBusy = true;
      follow((error) => {
        this.#isBusy = false;
        for (const callback of flushes) callback(error, undefined);
        this.#work();
      }, this.#syncing());
    } else if (this.#isEnding || this.#isDestroyed) this.#close();
    else if (this.#owesDrain) {
      this.#owesDrain = false;
      this.#sayDrain();
    }
  }

  #sayDrain(): void {
    if (this.#isDrainQueued) return;
    this.#isDrainQueued = true;
    nextTick(() => {
      this.#isDrainQueued = false;
      this.emit('drain');
    });
  }

  *#opening(): Plan {
    const { append, mkdir, mode, sync } = this.#settings;
    const file = this.#file as string;
    const old = this.#fd;
    this.#mustOpen = false;
    if (mkdir) yield* this.#call('mkdir', dirname(file), { recursive: true });
    this.#fd = (yield* this.#call('open', file, append ? 'a' : 'w', mode)) as number;
    if (old > 2) yield* this.#call('close', old);
    if (sync) nextTick(() => this.emit('ready'));
    else this.emit('ready');
  }

  #takeBatch(): Data {
    const first = this.#current ?? this.#waiting.shift();
    const pieces = [first];
    for (let size = first.length; this.#waiting.length > 0; ) {
      size += this.#waiting.at(0).length;
      if (size > this.#settings.maxWrite || typeof this.#waiting.at(0) !== typeof first) break;
      pieces.push(this.#waiting.shift());
    }
    if (pieces.length === 1) return first;
    return typeof first === 'string' ? pieces.join('') : Buffer.concat(pieces as Buffer[]);
  }

  *#writing(isAnnounced: boolean): Plan {
    if (this.#current === undefined || !isAnnounced) this.#current = this.#takeBatch();
    const data = this.#current;
    const size = Buffer.byteLength(data);
    let count: number;
    try {
      this.#isWriting ||= isAnnounced;
      count = ((yield* this.#call('write', this.#fd, data)) as number | undefined) ?? size;
    } catch (error) {
      const isPassing = codeOf(error) === 'EAGAIN' || codeOf(error) === 'EBUSY';
      if (!isPassing || this.#settings.retryEAGAIN?.(error, data.length, this.#length - data.length) === false)
        throw error;
      yield* call(pause, RETRY_DELAY);
      return;
    } finally {
      if (isAnnounced) this.#isWriting = false;
    }
    // A short write may end inside a character, so what is left goes on as bytes.
    const whole = this.#current;
    this.#current = whole === data && count >= size ? undefined : Buffer.from(whole).subarray(count);
    this.#length += (this.#current?.length ?? 0) - whole.length;
    this.#owesDrain = true;
    if (isAnnounced) this.emit('write', count);
    if (this.#settings.fsync) this.#system.fsyncSync(this.#fd);
  }

  *#syncing(): Plan {
    try {
      if (!this.#settings.fsync && this.#fd >= 0) yield* this.#call('fsync', this.#fd);
    } catch (error) {
      if (codeOf(error) !== 'EINVAL') throw error; // A pipe or a terminal has nothing to sync.
    }
  }

  #close(): void {
    const isFinished = !this.#isDestroyed;
    this.#isClosed = this.#isDestroyed = true;
    clearInterval(this.#timer);
    const announce: Done = (error) => {
      if (error) this.emit('error', error);
      else if (isFinished) this.emit('finish');
      this.emit('close');
    };
    follow(
      () => (this.#fd > 2 ? follow(announce, this.#call('close', this.#fd) as Plan) : announce(null)),
      this.#syncing(),
    );
  }
}
