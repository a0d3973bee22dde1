// The tie between a socket and its native handle: how it is made, and the events that cross it.
import { ByteStream, hooks } from 'native:byte_stream';
import { kEndOfFile } from 'native:system';
import { bufferOver } from '../buffer/memory.ts';
import { callError, ECANCELED } from '../io/errors.ts';
import { type SocketHandle, tcpOf } from './handles.ts';
import type { Socket } from './socket.ts';
import { applyDiversion, receive, startInput } from './socket-input.ts';
import { settle, writeAfterEnd } from './socket-output.ts';
import {
  kBytesRead,
  kBytesWritten,
  kConnected,
  kDiversion,
  kDone,
  kExtras,
  kFlags,
  kHadError,
  kOwner,
  NO_DELAY,
  type OwnedHandle,
  READING,
  SHUTTING_DOWN,
  UNREFED,
  WANTS_INPUT,
} from './socket-state.ts';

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

export function emitClose(socket: Socket, hadError: boolean): void {
  if (socket[kDone]) settle(socket, socket[kFlags] & SHUTTING_DOWN ? undefined : callError(ECANCELED, 'write'));
  socket.emit('close', hadError);
}

hooks.onRead = (handle, memory, offset, length) => {
  const socket = ownerOf(handle);
  if (socket !== undefined) receive(socket, bufferOver(memory, offset, length));
};

Object.assign(ByteStream.prototype, {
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
