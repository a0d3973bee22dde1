// When a socket's handle reads, and who gets the bytes.
import { ByteStream } from 'native:byte_stream';
import { DescriptorStream } from 'native:descriptor_stream';
import { isOpen } from 'native:stream_writes';
import { callError, EBADF } from '../io/errors.ts';
import { type SocketHandle, transportOf } from './handles.ts';
import type { Socket } from './socket.ts';
import { type Diversion, type Extras, kDiversion, kExtras, kFlags, READING, WANTS_INPUT } from './socket-state.ts';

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

export function applyDiversion(socket: Socket): void {
  const { _handle: handle, [kDiversion]: diversion } = socket;
  if (diversion === undefined || socket.connecting) return;
  diversion.leaveStream();
  if (!handle || !isOpen(handle) || !diversion.readFrom(handle)) reclaimInput(socket);
}

export function startInput(socket: Socket): void {
  const handle = socket._handle;
  socket[kFlags] |= WANTS_INPUT;
  if (!handle || socket.connecting || socket[kFlags] & READING) return;
  socket[kFlags] |= READING;
  const onread = socket[kExtras]?.onread;
  if (onread) limitReads(handle, onread.next);
  const status = isOpen(handle) ? handle.startReading() : EBADF;
  if (status < 0) socket.destroy(callError(status, 'read'));
}

export function stopInput(socket: Socket): void {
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

export function receive(socket: Socket, bytes: Uint8Array): void {
  const onread = socket[kExtras]?.onread;
  if (!(onread === undefined ? socket.push(bytes) : fillOwnBuffer(socket, onread, bytes))) stopInput(socket);
}
