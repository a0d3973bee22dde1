// The channel between a parent and a child: `send`, 'message' and `disconnect`. It speaks Node's protocol.
import { load } from 'eddy:library';
import { kQueued } from 'native:byte_stream';
import { IpcChannel } from 'native:ipc_channel';
import type { Pipe } from 'native:pipe';
import { ERR_INVALID_ARG_TYPE, ERR_MISSING_ARGS } from '../core/errors.ts';
import { Queue } from '../core/queue.ts';
import { validateObject } from '../core/validate.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { callError, EBADF, ECANCELED } from '../io/errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { process } from '../process/process.ts';
import { emitWarning } from '../process/warnings.ts';
import { ERR_IPC_CHANNEL_CLOSED, ERR_IPC_DISCONNECTED } from './errors.ts';
import type { Parcel } from './handle-passing.ts';

type Callback = (error: Error | null) => void;

export interface SendOptions {
  keepOpen?: boolean;
  /** With no callback, a failure is ignored rather than emitted. */
  swallowErrors?: boolean;
}

/** A ChildProcess, or `process` in a child. */
export interface Peer extends EventEmitter {
  connected: boolean;
  channel: Control | null;
  send(message: unknown, handle?: unknown, options?: SendOptions | Callback, callback?: Callback): boolean;
  disconnect(): void;
}

/** A message whose `cmd` starts with "NODE_". These go to 'internalMessage'. */
export interface Internal {
  cmd: string;
  [field: string]: unknown;
}

interface Letter {
  message: unknown;
  handle: unknown;
  options: SendOptions;
  callback: Callback | undefined;
}

const BACKLOG_BYTES = 128 * 1024;
const MOST_RESENDS = 3;
const NO_OPTIONS: SendOptions = {};
const QUIETLY: SendOptions = { swallowErrors: true };
const MESSAGE_TYPES = ['string', 'object', 'number', 'boolean'];

const isCallback = (argument: unknown, position: number): boolean => position > 0 && typeof argument === 'function';

function isInternal(message: unknown): message is Internal {
  const cmd = (message as Partial<Internal> | null)?.cmd;
  return typeof cmd === 'string' && cmd.length > 5 && cmd.startsWith('NODE_');
}

/** `peer.channel`. In a child it keeps the process alive only while somebody listens, unless told otherwise. */
class Control {
  readonly #native: IpcChannel;
  #listeners = 0;
  #isTold = false;
  readonly fd: number;

  constructor(native: IpcChannel) {
    this.#native = native;
    this.fd = native.descriptor();
  }

  ref(): void {
    this.#isTold = true;
    this.#native.ref();
  }

  unref(): void {
    this.#isTold = true;
    this.#native.unref();
  }

  refCounted(): void {
    if (++this.#listeners === 1 && !this.#isTold) this.#native.ref();
  }

  unrefCounted(): void {
    if (--this.#listeners === 0 && !this.#isTold) this.#native.unref();
  }
}

class Channel {
  readonly #peer: Peer;
  readonly #native: IpcChannel;
  readonly #isAdvanced: boolean;
  readonly #onClosed: (() => void) | undefined;
  /** Letters that the system has yet to take. */
  readonly #unsent = new Queue<Letter>();
  /** A handle whose arrival the other side has yet to confirm, and the letters that wait behind it. */
  #unconfirmed: { parcel: Parcel; resends: number } | undefined;
  readonly #held = new Queue<Letter>();
  /** Messages that came before anybody listened. */
  #unheard: [message: unknown, handle: unknown][] = [];
  #isOpen = true;

  constructor(peer: Peer, native: IpcChannel, isAdvanced: boolean, onClosed?: () => void) {
    this.#peer = peer;
    this.#native = native;
    this.#isAdvanced = isAdvanced;
    this.#onClosed = onClosed;
    native.onMessage = (data) => {
      this.#receive(typeof data === 'string' ? JSON.parse(data) : load('child/advanced-messages').decode(data));
      if (!peer.connected) this.#closeIfIdle();
    };
    native.onSent = (status) => {
      this.#report(this.#unsent.shift(), status);
      if (!peer.connected) this.#closeIfIdle();
    };
    native.onEnd = () => this.#close();
    peer.channel = new Control(native);
    peer.connected = true;
    peer.send = (...args: unknown[]) => this.#send(args);
    peer.disconnect = () => this.#disconnect();
    peer.on(
      'newListener',
      (name: string) => name === 'message' && this.#unheard.length > 0 && nextTick(() => this.#repeat()),
    );
  }

  #send(args: unknown[]): boolean {
    const at = args.findIndex(isCallback);
    const callback = at < 0 ? undefined : (args[at] as Callback);
    const [message, handle, options = NO_OPTIONS] = at < 0 ? args : args.slice(0, at);
    validateObject(options, 'options');
    const letter = { message, handle, options, callback };
    if (!this.#peer.connected) {
      nextTick(() => this.#fail(letter, ERR_IPC_CHANNEL_CLOSED()));
      return false;
    }
    if (message === undefined) throw ERR_MISSING_ARGS('message');
    if (!MESSAGE_TYPES.includes(typeof message)) throw ERR_INVALID_ARG_TYPE('message', MESSAGE_TYPES, message);
    if (handle) load('child/handle-passing').typeOfHandle(handle);
    if (this.#unconfirmed === undefined) return this.#post(letter);
    this.#held.push(letter);
    return this.#held.length === 1;
  }

  #post(letter: Letter): boolean {
    const parcel = letter.handle
      ? load('child/handle-passing').pack(this.#peer, letter.handle, letter.message, letter.options)
      : undefined;
    if (this.#write(letter, parcel) >= 0 && parcel) {
      this.#unconfirmed = { parcel, resends: 0 };
      this.#peer.channel?.refCounted();
    } else {
      parcel?.release();
    }
    return this.#native.queuedBytes() < BACKLOG_BYTES;
  }

  #write(letter: Letter, parcel?: Parcel): number {
    const message = parcel?.message ?? letter.message;
    const data = this.#isAdvanced ? load('child/advanced-messages').encode(message) : `${JSON.stringify(message)}`;
    const status = this.#isOpen ? this.#native.send(data, parcel?.descriptor()) : EBADF;
    if (status === kQueued) this.#unsent.push(letter);
    else if (status < 0 || letter.callback) nextTick(() => this.#report(letter, status));
    return status;
  }

  /** Outside the order of the program's messages. */
  #notify(message: unknown, parcel?: Parcel): void {
    this.#write({ message, handle: undefined, options: QUIETLY, callback: undefined }, parcel);
  }

  #report(letter: Letter, status: number): void {
    if (status < 0) this.#fail(letter, callError(status, 'write'));
    else letter.callback?.(null);
  }

  #fail({ callback, options }: Letter, error: Error): void {
    if (callback) callback(error);
    else if (!options.swallowErrors) this.#peer.emit('error', error);
  }

  #receive(message: unknown, handle?: unknown): void {
    if (!isInternal(message)) {
      if (this.#unheard.length > 0 || this.#peer.listenerCount('message') === 0) this.#unheard.push([message, handle]);
      else this.#peer.emit('message', message, handle);
    } else if (message.cmd === 'NODE_HANDLE') {
      const fd = this.#native.takeDescriptor();
      this.#notify({ cmd: fd < 0 ? 'NODE_HANDLE_NACK' : 'NODE_HANDLE_ACK' });
      if (fd >= 0) this.#receive(message.msg, load('child/handle-passing').unpack(this.#peer, message, fd));
    } else if (message.cmd === 'NODE_HANDLE_ACK' || message.cmd === 'NODE_HANDLE_NACK') {
      this.#confirm(message.cmd === 'NODE_HANDLE_ACK');
    } else {
      this.#peer.emit('internalMessage', message, handle);
    }
  }

  #repeat(): void {
    const unheard = this.#unheard;
    this.#unheard = [];
    for (const [message, handle] of unheard) this.#receive(message, handle);
  }

  #confirm(hasArrived: boolean): void {
    const unconfirmed = this.#unconfirmed;
    if (unconfirmed === undefined) return;
    if (!hasArrived && unconfirmed.resends++ < MOST_RESENDS) {
      this.#notify(undefined, unconfirmed.parcel);
      return;
    }
    if (!hasArrived)
      emitWarning('Handle did not reach the receiving process correctly', 'SentHandleNotReceivedWarning');
    unconfirmed.parcel.release();
    this.#unconfirmed = undefined;
    this.#peer.channel?.unrefCounted();
    while (this.#unconfirmed === undefined && this.#held.length > 0) this.#post(this.#held.shift());
  }

  #disconnect(): void {
    if (!this.#peer.connected) {
      this.#peer.emit('error', ERR_IPC_DISCONNECTED());
      return;
    }
    this.#peer.connected = false;
    if (this.#unconfirmed === undefined) this.#peer.channel = null;
    nextTick(() => this.#closeIfIdle());
  }

  /** Disconnecting waits for what is on its way, in either direction. */
  #closeIfIdle(): void {
    if (this.#isOpen && !this.#unconfirmed && this.#unsent.length === 0 && !this.#native.isInsideMessage())
      this.#close();
  }

  #close(): void {
    this.#isOpen = this.#peer.connected = false;
    this.#peer.channel = null;
    this.#native.close();
    this.#unconfirmed?.parcel.release();
    for (const queue of [this.#unsent, this.#held]) {
      while (queue.length > 0) {
        const { callback } = queue.shift();
        if (callback)
          nextTick(callback, queue === this.#held ? ERR_IPC_CHANNEL_CLOSED() : callError(ECANCELED, 'write'));
      }
    }
    nextTick(() => {
      this.#peer.emit('disconnect');
      this.#onClosed?.();
    });
  }
}

export function connectToChild(child: EventEmitter, pipe: Pipe, isAdvanced: boolean, onClosed: () => void): void {
  const peer = child as Peer;
  new Channel(peer, new IpcChannel(pipe, isAdvanced), isAdvanced, onClosed);
  peer.channel?.refCounted();
}

export function connectToParent(): void {
  const { NODE_CHANNEL_FD: fd, NODE_CHANNEL_SERIALIZATION_MODE: mode } = process.env;
  delete process.env.NODE_CHANNEL_FD;
  delete process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  const native = new IpcChannel(Number(fd), mode === 'advanced');
  native.unref();
  new Channel(process as Peer, native, mode === 'advanced');
  const keepsAlive = (name: unknown): boolean => name === 'message' || name === 'disconnect';
  process.on('newListener', (name: unknown) => keepsAlive(name) && process.channel?.refCounted());
  process.on('removeListener', (name: unknown) => keepsAlive(name) && process.channel?.unrefCounted());
}
