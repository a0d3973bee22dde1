// A Duplex over a native byte stream. Connecting is in connect.ts.
import { load } from 'eddy:library';
import { ByteStream, kQueued, kSent } from 'native:byte_stream';
import { DescriptorStream } from 'native:descriptor_stream';
import { isOpen } from 'native:stream_writes';
import { kEndOfFile } from 'native:system';
import { bufferOver } from '../buffer/memory.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { adoptShape } from '../core/legacy.ts';
import { validateFunction, validateInt32, validateNumber } from '../core/validate.ts';
import type { AbortSignal } from '../events/abort.ts';
import type { EventName, Listener } from '../events/emitter.ts';
import type { OutgoingMessage } from '../http/outgoing.ts';
import type { MessageReader } from '../http/reader.ts';
import { callError, checked, EBADF, ECANCELED, ENOTCONN } from '../io/errors.ts';
import { sizeOfChunks, type Written, writeChunk, writeChunks } from '../io/stream-handle.ts';
import { nextTick } from '../loop/ticks.ts';
import { TIMEOUT_MAX } from '../loop/timers.ts';
import { emitWarning } from '../process/warnings.ts';
import { Duplex, type DuplexOptions, initDuplex } from '../stream/duplex.ts';
import type { QueuedWrite } from '../stream/writable.ts';
import { type AddressInfo, validateBlockList } from './address.ts';
import type { BlockList } from './block-list.ts';
import type { BoundSocket } from './bound-socket.ts';
import { ERR_INVALID_HANDLE_TYPE, ERR_SOCKET_CLOSED, ERR_SOCKET_CLOSED_BEFORE_CONNECTION } from './errors.ts';
import { handleForDescriptor, type SocketHandle, tcpOf, transportOf } from './handles.ts';
import type { IdleTimeout } from './idle-timeout.ts';
import type { Server } from './server.ts';

type Done = (error?: Error | null) => void;
type KeepAlive = [enable: boolean, delay: number, interval?: number, count?: number];
type KeepAliveOptions = { enable?: boolean; initialDelay?: number; interval?: number; count?: number };

interface OnRead {
  buffer: Uint8Array | (() => Uint8Array);
  callback(size: number, buffer: Uint8Array): unknown;
}

export interface SocketOptions {
  fd?: number;
  handle?: SocketHandle | BoundSocket;
  allowHalfOpen?: boolean;
  readable?: boolean;
  writable?: boolean;
  highWaterMark?: number;
  readableHighWaterMark?: number;
  writableHighWaterMark?: number;
  signal?: AbortSignal;
  noDelay?: boolean;
  keepAlive?: boolean;
  keepAliveInitialDelay?: number;
  typeOfService?: number;
  blockList?: BlockList;
  onread?: OnRead;
  /** With a handle: start paused. */
  pauseOnCreate?: boolean;
  /** With a handle: read nothing until asked. */
  manualStart?: boolean;
}

/** Takes a socket's input straight from its handle, as HTTP's parser does. */
export interface Diversion {
  readFrom(stream: ByteStream): boolean;
  leaveStream(): void;
}

/** What few sockets have. */
interface Extras {
  keepAlive?: KeepAlive;
  typeOfService?: number;
  blockList?: BlockList;
  onread?: OnRead & { next: Uint8Array };
  isBound?: boolean;
  waitingBytes?: number;
}

/** A subclass's hook: the connection is up, and 'connect' is about to be emitted. It may call `setHandle`. */
export const kConnected = Symbol('connected');
export const kExtras = Symbol('extras');
const kFlags = Symbol('flags');
const kDiversion = Symbol('diversion');
const kDone = Symbol('done');
const kIdle = Symbol('idle');
const kBytesRead = Symbol('bytesRead');
const kBytesWritten = Symbol('bytesWritten');
const kOwner = Symbol('owner');
const kHadError = Symbol('hadError');

const WANTS_INPUT = 1;
const READING = 2;
const UNREFED = 4;
const NO_DELAY = 8;
const RESETS = 16;
const SHUTTING_DOWN = 32;

type OwnedHandle = SocketHandle & { [kOwner]?: Socket; [kHadError]?: boolean };

const toSeconds = (milliseconds: unknown): number => (Number(milliseconds) / 1000) | 0;

function extrasOf(socket: Socket): Extras {
  socket[kExtras] ??= {};
  return socket[kExtras];
}

const SOCKET_STREAM = { allowHalfOpen: false, emitClose: false, autoDestroy: true, decodeStrings: false };

function streamOptions(options: SocketOptions): DuplexOptions {
  for (const name of ['objectMode', 'readableObjectMode', 'writableObjectMode']) {
    const value: unknown = Reflect.get(options, name);
    if (value) throw ERR_INVALID_ARG_VALUE(`options.${name}`, value, 'is not supported');
  }
  return { ...options, ...SOCKET_STREAM, allowHalfOpen: Boolean(options.allowHalfOpen) };
}

function configure(socket: Socket, options: SocketOptions): void {
  const { keepAliveInitialDelay: delay = 0, onread, handle, fd } = options;
  validateNumber(delay, 'options.keepAliveInitialDelay');
  if (options.keepAlive) extrasOf(socket).keepAlive = [true, toSeconds(Math.max(delay, 0))];
  if (options.noDelay) socket[kFlags] |= NO_DELAY;
  if (options.typeOfService !== undefined) {
    validateInt32(options.typeOfService, 'options.typeOfService', 0, 255);
    extrasOf(socket).typeOfService = options.typeOfService;
  }
  if (options.blockList) extrasOf(socket).blockList = validateBlockList(options.blockList, 'options.blockList');
  if (typeof onread?.callback === 'function') {
    const next = typeof onread.buffer === 'function' ? onread.buffer() : onread.buffer;
    if (next instanceof Uint8Array)
      extrasOf(socket).onread = { buffer: onread.buffer, callback: onread.callback, next };
  }
  if (handle && !(handle instanceof ByteStream)) {
    setHandle(socket, load('net/bound-socket').adopt(handle));
    extrasOf(socket).isBound = true;
  } else if (handle || fd !== undefined) {
    setHandle(socket, handle || handleForDescriptor(fd));
    if (options.readable === false) return;
    if (options.pauseOnCreate) socket.pause();
    else if (!options.manualStart) socket.read(0);
  }
}

// Accepted sockets skip the options, which cost more than the rest of their set-up.
function initialize(self: Socket, stream: DuplexOptions): void {
  self.connecting = false;
  self._handle = null;
  self.server = null;
  self._server = null;
  self[kFlags] = 0;
  self[kDiversion] = undefined;
  self[kDone] = undefined;
  self[kIdle] = undefined;
  self[kBytesRead] = 0;
  self[kBytesWritten] = 0;
  initDuplex(self, stream);
  self.on('end', refuseLaterWrites);
}

class SocketShape extends Duplex {
  declare connecting: boolean;
  declare _handle: OwnedHandle | null;
  declare server: Server | null;
  /** The server that counts this connection. */
  declare _server: Server | null;
  /** For a TLS socket: the one that it wraps. */
  declare _parent: Socket | null;
  declare _host: string | null;
  declare _hadError: boolean;
  declare _peername: AddressInfo | null;
  declare _sockname: AddressInfo | null;
  declare timeout?: number;
  declare autoSelectFamilyAttemptedAddresses?: string[];
  declare parser?: MessageReader | null;
  declare _httpMessage?: OutgoingMessage | null;
  declare [kFlags]: number;
  declare [kDiversion]: Diversion | undefined;
  /** The callback of the write or shutdown that the handle is still busy with. */
  declare [kDone]: Done | undefined;
  declare [kIdle]: IdleTimeout | undefined;
  declare [kBytesRead]: number;
  declare [kBytesWritten]: number;
  declare [kExtras]?: Extras;

  static override construct(self: Socket, options?: SocketOptions | number): void {
    const given = typeof options === 'number' ? { fd: options } : options;
    initialize(self, given ? streamOptions(given) : SOCKET_STREAM);
    if (given) configure(self, given);
  }

  connect(...args: unknown[]): this {
    load('net/connect').connect(this, args);
    return this;
  }

  [kConnected](): void {}

  get _connecting(): boolean {
    return this.connecting;
  }

  get pending(): boolean {
    return !this._handle || this.connecting;
  }

  get readyState(): string {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }

  get bufferSize(): number | undefined {
    return this._handle ? this.writableLength : undefined;
  }

  get bytesRead(): number {
    return this._handle && isOpen(this._handle) ? this._handle.bytesRead() : this[kBytesRead];
  }

  get _bytesDispatched(): number {
    return this._handle && isOpen(this._handle) ? this._handle.bytesWritten() : this[kBytesWritten];
  }

  get bytesWritten(): number | undefined {
    const buffered = this.writableBuffer as Written[] | undefined;
    return buffered && this._bytesDispatched + sizeOfChunks(buffered) + (this[kExtras]?.waitingBytes ?? 0);
  }

  _getpeername(): AddressInfo {
    const name = {};
    if (!this._peername && !this.connecting && tcpOf(this._handle)?.getpeername(name) === 0) this._peername = name;
    return this._peername ?? name;
  }

  _getsockname(): AddressInfo {
    const name = {};
    const tcp = tcpOf(this._handle);
    if (tcp === undefined) return name;
    if (!this._sockname && tcp.getsockname(name) === 0 && !this.connecting) this._sockname = name;
    return this._sockname ?? name;
  }

  address(): AddressInfo {
    return this._getsockname();
  }

  get remoteAddress(): string | undefined {
    return this._getpeername().address;
  }

  get remoteFamily(): string | undefined {
    return this._getpeername().family;
  }

  get remotePort(): number | undefined {
    return this._getpeername().port;
  }

  get localAddress(): string | undefined {
    return this._getsockname().address;
  }

  get localFamily(): string | undefined {
    return this._getsockname().family;
  }

  get localPort(): number | undefined {
    return this._getsockname().port;
  }

  setTimeout(msecs: number, callback?: () => void): this {
    if (this.destroyed) return this;
    this.timeout = msecs;
    const duration = toIdleDuration(msecs);
    if (duration > 0) this[kIdle] ??= new (load('net/idle-timeout').IdleTimeout)(this);
    this[kIdle]?.start(duration);
    if (callback === undefined) return this;
    validateFunction(callback, 'callback');
    return duration === 0 ? this.removeListener('timeout', callback) : this.once('timeout', callback);
  }

  _onTimeout(): void {
    this.emit('timeout');
  }

  /** Counts as activity. */
  _unrefTimer(): void {
    this[kIdle]?.refresh();
    this._parent?._unrefTimer();
  }

  setNoDelay(enable: unknown = true): this {
    if (Boolean(enable) === Boolean(this[kFlags] & NO_DELAY)) return this;
    this[kFlags] ^= NO_DELAY;
    tcpOf(this._handle)?.setNoDelay(Boolean(enable));
    return this;
  }

  setKeepAlive(first?: boolean | KeepAliveOptions, delay?: number, interval?: number, count?: number): this {
    if (typeof first === 'object' && first !== null) {
      return this.setKeepAlive(Boolean(first.enable), first.initialDelay, first.interval, first.count);
    }
    const extras = extrasOf(this);
    const wanted: KeepAlive = [Boolean(first), toSeconds(delay), toSeconds(interval) || undefined, count || undefined];
    const current = extras.keepAlive ?? [false, 0];
    extras.keepAlive = wanted;
    if (wanted.some((value, i) => value !== current[i])) tcpOf(this._handle)?.setKeepAlive(...wanted);
    return this;
  }

  setTypeOfService(tos: number): this {
    if (Number.isNaN(tos)) throw ERR_INVALID_ARG_TYPE('tos', 'number', tos);
    validateInt32(tos, 'tos', 0, 255);
    extrasOf(this).typeOfService = tos;
    if (!this.connecting) checked(tcpOf(this._handle)?.setTypeOfService(tos) ?? 0, 'setTypeOfService');
    return this;
  }

  getTypeOfService(): number {
    const tcp = this.connecting ? undefined : tcpOf(this._handle);
    return tcp ? checked(tcp.getTypeOfService(), 'getTypeOfService') : (this[kExtras]?.typeOfService ?? 0);
  }

  ref(): this {
    this[kFlags] &= ~UNREFED;
    this._handle?.ref();
    return this;
  }

  unref(): this {
    this[kFlags] |= UNREFED;
    this._handle?.unref();
    return this;
  }

  override pause(): this {
    if (this[kDiversion] || this[kExtras]?.onread) stopInput(this);
    return super.pause();
  }

  override resume(): this {
    if (this[kDiversion] || this[kExtras]?.onread) startInput(this);
    return super.resume();
  }

  override on(name: EventName, listener: Listener): this {
    if (name === 'data' || name === 'readable') reclaimInput(this);
    return super.on(name, listener);
  }

  override prependListener(name: EventName, listener: Listener): this {
    if (name === 'data' || name === 'readable') reclaimInput(this);
    return super.prependListener(name, listener);
  }

  override _read(): void {
    if ((this[kFlags] & READING) === 0) startInput(this);
  }

  override _write(chunk: string | Uint8Array, encoding: string, done: Done): void {
    if (this.connecting) writeOnceConnected(this, [{ chunk, encoding }], done);
    else if (this._handle) afterWrite(this, writeChunk(this._handle, chunk, encoding), done);
    else done(ERR_SOCKET_CLOSED());
  }

  override _writev(queued: QueuedWrite[], done: Done): void {
    const chunks = queued as Written[];
    if (this.connecting) writeOnceConnected(this, chunks, done);
    else if (this._handle) afterWrite(this, writeChunks(this._handle, chunks), done);
    else done(ERR_SOCKET_CLOSED());
  }

  override _final(done: Done): void {
    if (this.connecting) {
      this.once('connect', () => this._final(done));
      return;
    }
    const status = this._handle && isOpen(this._handle) ? this._handle.shutdown() : ENOTCONN;
    if (status < 0) {
      done(status === ENOTCONN ? null : callError(status, 'shutdown'));
      return;
    }
    this[kFlags] |= SHUTTING_DOWN;
    this[kDone] = done;
  }

  destroySoon(): void {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  }

  resetAndDestroy(): this {
    if (!this._handle) return this.destroy(ERR_SOCKET_CLOSED());
    if (tcpOf(this._handle) !== this._handle) throw ERR_INVALID_HANDLE_TYPE();
    if (this.connecting) return this.once('connect', () => this.resetAndDestroy());
    this[kFlags] |= RESETS;
    return this.destroy();
  }

  override _destroy(error: Error | null, done: Done): void {
    const handle = this._handle;
    this.connecting = false;
    this[kIdle]?.stop();
    this._parent?.[kIdle]?.stop();
    if (handle) {
      if (isOpen(handle)) {
        this[kBytesRead] = handle.bytesRead();
        this[kBytesWritten] = handle.bytesWritten();
      }
      if (this[kFlags] & RESETS) tcpOf(handle)?.resetOnClose();
      this._handle = null;
      handle[kHadError] = Boolean(error);
      handle.close();
    }
    this[kFlags] &= UNREFED | NO_DELAY | SHUTTING_DOWN;
    done(error);
    if (!handle) nextTick(emitClose, this, Boolean(error));
    leaveServer(this);
  }
}

Object.assign(SocketShape.prototype, {
  addListener: SocketShape.prototype.on,
  _parent: null,
  _host: null,
  _hadError: false,
  _peername: null,
  _sockname: null,
});
Object.defineProperty(SocketShape, 'name', { value: 'Socket' });

export type Socket = SocketShape;
export const Socket = adoptShape(function Socket(this: unknown, options?: SocketOptions): unknown {
  if (!(this instanceof Socket)) return Reflect.construct(Socket, [options]);
  construct(this as SocketShape, options);
  return undefined;
}, SocketShape);
const { construct } = SocketShape;

// A constructor of its own gives accepted sockets room for just their fields.
const AcceptedSocket = function (this: Socket, stream: DuplexOptions) {
  initialize(this, stream);
} as unknown as new (
  stream: DuplexOptions,
) => Socket;
AcceptedSocket.prototype = Socket.prototype;

export function acceptSocket(server: Server, handle: SocketHandle): Socket {
  const { allowHalfOpen, highWaterMark } = server;
  const socket = new AcceptedSocket({
    allowHalfOpen: Boolean(allowHalfOpen),
    emitClose: false,
    autoDestroy: true,
    decodeStrings: false,
    highWaterMark,
  });
  socket.server = socket._server = server;
  setHandle(socket, handle);
  if (server.noDelay) socket.setNoDelay(true);
  if (server.keepAlive) socket.setKeepAlive(true, server.keepAliveInitialDelay * 1000);
  if (server.pauseOnConnect) socket.pause();
  else socket.read(0);
  return socket;
}

export const ownerOf = (handle: object): Socket | undefined => (handle as OwnedHandle)[kOwner];

/** The socket no longer counts among its server's connections. */
export function leaveServer(socket: Socket): void {
  const server = socket._server;
  if (!server) return;
  socket._server = null;
  server._connections--;
  server._emitCloseIfDrained?.();
}

/** Sends the events of `handle` to `socket`. Its former handle, which is returned, stays open and reports to nobody. */
export function setHandle(socket: Socket, handle: OwnedHandle | null): SocketHandle | null {
  const former = socket._handle;
  if (former?.[kOwner] === socket) former[kOwner] = undefined;
  socket._handle = handle;
  socket[kFlags] &= ~READING;
  if (handle === null) return former;
  handle[kOwner] = socket;
  if (socket[kFlags] & UNREFED) handle.unref();
  applyDiversion(socket);
  if (socket[kFlags] & WANTS_INPUT) startInput(socket);
  return former;
}

/** Applies what was asked of the socket while it had no connection, and tells the program. */
export function finishConnecting(socket: Socket): void {
  const tcp = tcpOf(socket._handle);
  const extras = socket[kExtras];
  if (socket[kFlags] & NO_DELAY) tcp?.setNoDelay(true);
  if (extras?.keepAlive?.[0]) tcp?.setKeepAlive(...extras.keepAlive);
  if (extras?.typeOfService !== undefined) tcp?.setTypeOfService(extras.typeOfService);
  socket.connecting = false;
  const diversion = socket[kDiversion];
  socket[kDiversion] = undefined; // The hook may put another layer over the handle.
  socket[kConnected]();
  socket[kDiversion] = diversion;
  applyDiversion(socket);
  if (socket[kFlags] & WANTS_INPUT) startInput(socket);
  socket.emit('connect');
  socket.emit('ready');
  if (!socket.isPaused()) socket.read(0);
}

/** For `connect` on a socket that was used before. */
export function reopen(socket: Socket): void {
  if (socket.write === writeAfterEnd) Reflect.deleteProperty(socket, 'write');
  if (!socket.destroyed) return;
  socket._undestroy();
  socket[kFlags] &= ~SHUTTING_DOWN;
  socket._peername = socket._sockname = null;
  socket[kBytesRead] = socket[kBytesWritten] = 0;
}

/** For the socket's one 'data' listener. It still gets whatever is not native, and everything once there is another. */
export function divertInput(socket: Socket, diversion: Diversion): void {
  if (!(socket._handle instanceof ByteStream) || socket[kFlags] === undefined || socket[kExtras]?.onread) return;
  if (socket.listenerCount('data') + socket.listenerCount('readable') > 1 || socket.readableLength > 0) return;
  socket[kDiversion] = diversion;
  applyDiversion(socket);
  if (socket.readableFlowing) startInput(socket);
}

export function reclaimInput(socket: Socket): void {
  socket[kDiversion]?.leaveStream();
  if (socket[kDiversion]) socket[kDiversion] = undefined;
}

function applyDiversion(socket: Socket): void {
  const { _handle: handle, [kDiversion]: diversion } = socket;
  if (diversion === undefined || socket.connecting) return;
  diversion.leaveStream();
  if (!handle || !isOpen(handle) || !diversion.readFrom(handle)) reclaimInput(socket);
}

function startInput(socket: Socket): void {
  const handle = socket._handle;
  socket[kFlags] |= WANTS_INPUT;
  if (!handle || socket.connecting || socket[kFlags] & READING) return;
  socket[kFlags] |= READING;
  const onread = socket[kExtras]?.onread;
  if (onread) limitReads(handle, onread.next);
  const status = isOpen(handle) ? handle.startReading() : EBADF;
  if (status < 0) socket.destroy(callError(status, 'read'));
}

function stopInput(socket: Socket): void {
  const handle = socket._handle;
  socket[kFlags] &= ~(WANTS_INPUT | READING);
  if (handle && isOpen(handle)) handle.stopReading();
}

/** Stops reading, and so keeping the process alive, until the program next asks for data. */
export function holdInput(socket: Socket): void {
  stopInput(socket);
  socket._readableState.reading = false;
}

function limitReads(handle: SocketHandle | null, buffer: Uint8Array): void {
  const transport = transportOf(handle);
  if (transport instanceof DescriptorStream) transport.limitReads(buffer.length);
}

/** For the `onread` option. Returns whether the program wants more. */
function fillOwnBuffer(socket: Socket, onread: Extras['onread'] & object, bytes: Uint8Array): boolean {
  let wantsMore = true;
  for (let at = 0; at < bytes.length && onread.next.length > 0; ) {
    const part = bytes.subarray(at, at + onread.next.length);
    at += part.length;
    onread.next.set(part);
    wantsMore = onread.callback.call(socket, part.length, onread.next) !== false;
    const next = typeof onread.buffer === 'function' ? onread.buffer() : undefined;
    if (next instanceof Uint8Array) onread.next = next;
  }
  limitReads(socket._handle, onread.next);
  return wantsMore;
}

function toIdleDuration(msecs: unknown): number {
  validateNumber(msecs, 'msecs');
  if (msecs < 0 || !Number.isFinite(msecs)) throw ERR_OUT_OF_RANGE('msecs', 'a non-negative finite number', msecs);
  if (msecs <= TIMEOUT_MAX) return Math.ceil(msecs);
  const problem = `${msecs} does not fit into a 32-bit signed integer.`;
  emitWarning(`${problem}\nTimer duration was truncated to ${TIMEOUT_MAX}.`, 'TimeoutOverflowWarning');
  return TIMEOUT_MAX;
}

function afterWrite(socket: Socket, status: number, done: Done): void {
  if (status === kSent) done();
  else if (status === kQueued) socket[kDone] = done;
  else done(callError(status, 'write'));
}

function writeOnceConnected(socket: Socket, chunks: Written[], done: Done): void {
  const extras = extrasOf(socket);
  const onConnect = (): void => {
    extras.waitingBytes = 0;
    socket.off('close', onClose);
    if (socket._handle) afterWrite(socket, writeChunks(socket._handle, chunks), done);
    else done(ERR_SOCKET_CLOSED());
  };
  const onClose = (): void => {
    socket.off('connect', onConnect);
    done(ERR_SOCKET_CLOSED_BEFORE_CONNECTION());
  };
  extras.waitingBytes = sizeOfChunks(chunks);
  socket.once('connect', onConnect).once('close', onClose);
}

/** Ends the write or shutdown that was waiting. Returns false if there was none. */
function settle(socket: Socket, error?: Error): boolean {
  const done = socket[kDone];
  socket[kDone] = undefined;
  done?.(error);
  return done !== undefined;
}

function refuseLaterWrites(this: Socket): void {
  if (!this.allowHalfOpen) this.write = writeAfterEnd;
}

function writeAfterEnd(this: Socket, ...args: unknown[]): boolean {
  if (!this.writableEnded) return Reflect.apply(Duplex.prototype.write, this, args);
  const error = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
  const callback = args.findLast((argument) => typeof argument === 'function');
  if (callback) nextTick(callback as Done, error);
  this.destroy(error);
  return false;
}

function emitClose(socket: Socket, hadError: boolean): void {
  if (socket[kDone]) settle(socket, socket[kFlags] & SHUTTING_DOWN ? undefined : callError(ECANCELED, 'write'));
  socket.emit('close', hadError);
}

Object.assign(ByteStream.prototype, {
  onRead(this: OwnedHandle, memory: ArrayBuffer, offset: number, length: number): void {
    const socket = this[kOwner];
    if (socket === undefined) return;
    const bytes = bufferOver(memory, offset, length);
    const onread = socket[kExtras]?.onread;
    if (!(onread === undefined ? socket.push(bytes) : fillOwnBuffer(socket, onread, bytes))) stopInput(socket);
  },

  onEnd(this: OwnedHandle, status: number): void {
    const socket = this[kOwner];
    if (status !== kEndOfFile) {
      socket?.destroy(callError(status, 'read'));
      return;
    }
    socket?.push(null);
    socket?.read(0);
  },

  // Native code may have written too, so a failure can come with no write waiting.
  onDrain(this: OwnedHandle, status: number): void {
    const socket = this[kOwner];
    if (socket === undefined) return;
    const error = status < 0 ? callError(status, 'write') : undefined;
    const wasAwaited = (socket[kFlags] & SHUTTING_DOWN) === 0 && settle(socket, error);
    if (error && !wasAwaited) socket.destroy(error);
  },

  onShutdown(this: OwnedHandle): void {
    if (this[kOwner]) settle(this[kOwner]);
  },

  onClose(this: OwnedHandle): void {
    const socket = this[kOwner];
    if (socket === undefined) return;
    if (this[kHadError] !== undefined) {
      emitClose(socket, this[kHadError]);
    } else if (socket._handle === this) {
      socket._handle = null;
      socket.destroy();
    }
  },
});
