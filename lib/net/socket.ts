// A Duplex over a native byte stream. Its workings are in socket-*.ts, and connecting is in connect.ts.

import { load } from 'eddy:library';
import { ByteStream } from 'native:byte_stream';
import { isOpen } from 'native:stream_writes';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { adoptShape } from '../core/legacy.ts';
import { validateFunction, validateInt32, validateNumber } from '../core/validate.ts';
import type { AbortSignal } from '../events/abort.ts';
import type { EventName, Listener } from '../events/emitter.ts';
import type { OutgoingMessage } from '../http/outgoing.ts';
import type { MessageReader } from '../http/reader.ts';
import { callError, checked, ENOTCONN } from '../io/errors.ts';
import { sizeOfChunks, type Written, writeChunk, writeChunks } from '../io/stream-handle.ts';
import { asRequest } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import { TIMEOUT_MAX } from '../loop/timers.ts';
import { emitWarning } from '../process/warnings.ts';
import { Duplex, type DuplexOptions, initDuplex } from '../stream/duplex.ts';
import type { QueuedWrite } from '../stream/writable.ts';
import { type AddressInfo, validateBlockList } from './address.ts';
import type { BlockList } from './block-list.ts';
import type { BoundSocket } from './bound-socket.ts';
import { ERR_INVALID_HANDLE_TYPE, ERR_SOCKET_CLOSED } from './errors.ts';
import { handleForDescriptor, type SocketHandle, tcpOf } from './handles.ts';
import type { IdleTimeout } from './idle-timeout.ts';
import type { Server } from './server.ts';
import { emitClose, leaveServer, setHandle } from './socket-handle.ts';
import { reclaimInput, startInput, stopInput } from './socket-input.ts';
import { afterWrite, refuseLaterWrites, writeOnceConnected } from './socket-output.ts';
import {
  type Diversion,
  type Done,
  type Extras,
  extrasOf,
  type KeepAlive,
  kBytesRead,
  kBytesWritten,
  kConnected,
  kDiversion,
  kDone,
  kExtras,
  kFlags,
  kHadError,
  kIdle,
  NO_DELAY,
  type OnRead,
  type OwnedHandle,
  READING,
  RESETS,
  SHUTTING_DOWN,
  UNREFED,
} from './socket-state.ts';

export { finishConnecting, leaveServer, ownerOf, reopen, setHandle } from './socket-handle.ts';
export { divertInput, holdInput, reclaimInput } from './socket-input.ts';
export { type Diversion, kConnected, kExtras } from './socket-state.ts';

type KeepAliveOptions = { enable?: boolean; initialDelay?: number; interval?: number; count?: number };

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

const toSeconds = (milliseconds: unknown): number => (Number(milliseconds) / 1000) | 0;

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

function toIdleDuration(msecs: unknown): number {
  validateNumber(msecs, 'msecs');
  if (msecs < 0 || !Number.isFinite(msecs)) throw ERR_OUT_OF_RANGE('msecs', 'a non-negative finite number', msecs);
  if (msecs <= TIMEOUT_MAX) return Math.ceil(msecs);
  const problem = `${msecs} does not fit into a 32-bit signed integer.`;
  emitWarning(`${problem}\nTimer duration was truncated to ${TIMEOUT_MAX}.`, 'TimeoutOverflowWarning');
  return TIMEOUT_MAX;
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
    this[kDone] = asRequest('SHUTDOWNWRAP', this._handle ?? undefined, done);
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

export function acceptSocket(server: Server, handle: SocketHandle): Socket {
  const socket = new Socket();
  socket.allowHalfOpen = Boolean(server.allowHalfOpen);
  socket._readableState.highWaterMark = socket._writableState.highWaterMark = server.highWaterMark;
  socket.server = socket._server = server;
  setHandle(socket, handle);
  if (server.noDelay) socket.setNoDelay(true);
  if (server.keepAlive) socket.setKeepAlive(true, server.keepAliveInitialDelay * 1000);
  if (server.pauseOnConnect) socket.pause();
  else socket.read(0);
  return socket;
}
