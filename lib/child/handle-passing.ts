// Sockets and servers that travel with a message: each becomes a descriptor and a note of its type.
import { load } from 'eddy:library';
import { Datagrams } from 'native:datagrams';
import { StreamSocket } from 'native:stream_socket';
import { isOpen } from 'native:stream_writes';
import { EBADF } from '../io/errors.ts';
import { ERR_INVALID_HANDLE_TYPE } from '../net/errors.ts';
import { handleForDescriptor } from '../net/handles.ts';
import { Server } from '../net/server.ts';
import { leaveServer, Socket, setHandle } from '../net/socket.ts';
import type { Internal, Peer, SendOptions } from './ipc.ts';
import { borrow, lend } from './lent-connections.ts';

export interface Parcel {
  message: Internal;
  descriptor(): number;
  /** The other side has the handle, or never will. */
  release(): void;
}

export function typeOfHandle(handle: unknown): string {
  if (handle instanceof Socket && !('encrypted' in handle)) return 'net.Socket';
  if (handle instanceof Server) return 'net.Server';
  if (handle instanceof StreamSocket) return 'net.Native';
  if (handle instanceof Datagrams) return 'dgram.Native';
  if (handle instanceof load('dgram/socket').Socket) return 'dgram.Socket';
  throw ERR_INVALID_HANDLE_TYPE();
}

/** Undefined if the handle has been closed: the message then goes alone. */
export function pack(peer: Peer, handle: unknown, msg: unknown, { keepOpen }: SendOptions): Parcel | undefined {
  const type = typeOfHandle(handle);
  const native = type.endsWith('.Native') ? handle : (handle as { _handle: unknown })._handle;
  if (!(native instanceof StreamSocket || native instanceof Datagrams) || !isOpen(native)) return undefined;
  const message: Internal = { cmd: 'NODE_HANDLE', type, msg };
  if (type === 'dgram.Socket') message.dgramType = (handle as { type: string }).type;
  if (handle instanceof Socket && handle.server) message.key = lend(peer, handle.server);
  const isGivenUp = handle instanceof Socket && !keepOpen;
  if (isGivenUp) {
    (native as StreamSocket).stopReading();
    setHandle(handle.setTimeout(0), null);
    leaveServer(handle);
  }
  return {
    message,
    descriptor: () => (isOpen(native) ? native.descriptor() : EBADF),
    release: () => isGivenUp && native.close(),
  };
}

export function unpack(peer: Peer, { type, key, dgramType }: Internal, fd: number): unknown {
  if (type === 'dgram.Native' || type === 'dgram.Socket') {
    const datagrams = new Datagrams();
    datagrams.open(fd);
    return type === 'dgram.Native' ? datagrams : load('dgram/socket').socketOver(datagrams, `${dgramType}`);
  }
  const handle = handleForDescriptor(fd);
  if (type === 'net.Server') return new Server().listen(handle);
  if (type !== 'net.Socket') return handle;
  const socket = new Socket({ handle });
  if (key) borrow(peer, `${key}`, socket);
  return socket;
}
