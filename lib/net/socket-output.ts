// How a socket's writes end: at once, when the handle has drained, or in an error.

import { kQueued, kSent } from 'native:byte_stream';
import { callError } from '../io/errors.ts';
import { sizeOfChunks, type Written, writeChunks } from '../io/stream-handle.ts';
import { asRequest } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import { Duplex } from '../stream/duplex.ts';
import { ERR_SOCKET_CLOSED, ERR_SOCKET_CLOSED_BEFORE_CONNECTION } from './errors.ts';
import type { Socket } from './socket.ts';
import { type Done, extrasOf, kDone } from './socket-state.ts';

export function afterWrite(socket: Socket, status: number, done: Done): void {
  if (status === kSent) done();
  else if (status === kQueued) socket[kDone] = asRequest('WRITEWRAP', socket._handle ?? undefined, done);
  else done(callError(status, 'write'));
}

export function writeOnceConnected(socket: Socket, chunks: Written[], done: Done): void {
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
export function settle(socket: Socket, error?: Error): boolean {
  const done = socket[kDone];
  socket[kDone] = undefined;
  done?.(error);
  return done !== undefined;
}

export function refuseLaterWrites(this: Socket): void {
  if (!this.allowHalfOpen) this.write = writeAfterEnd;
}

export function writeAfterEnd(this: Socket, ...args: unknown[]): boolean {
  if (!this.writableEnded) return Reflect.apply(Duplex.prototype.write, this, args);
  const error = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
  const callback = args.findLast((argument) => typeof argument === 'function');
  if (callback) nextTick(callback as Done, error);
  this.destroy(error);
  return false;
}
