// The native sockets under net's classes.
import type { ByteStream } from 'native:byte_stream';
import { descriptorKind } from 'native:descriptor';
import { DescriptorStream } from 'native:descriptor_stream';
import { Pipe } from 'native:pipe';
import { isOpen } from 'native:stream_writes';
import { Tcp } from 'native:tcp';
import { validateInt32 } from '../core/validate.ts';
import { callError, EBADF } from '../io/errors.ts';
import { ERR_INVALID_FD_TYPE } from './errors.ts';

/** A layer such as TLS names the stream beneath it as its `transport`. */
export type SocketHandle = ByteStream & { transport?: SocketHandle };

export function transportOf(handle: SocketHandle | null): SocketHandle | null {
  return handle?.transport ? transportOf(handle.transport) : handle;
}

/** The open TCP socket at the bottom of `handle`, if there is one. */
export function tcpOf(handle: SocketHandle | null): Tcp | undefined {
  const transport = transportOf(handle);
  return transport instanceof Tcp && isOpen(transport) ? transport : undefined;
}

export function handleForDescriptor(fd: unknown): Tcp | Pipe {
  validateInt32(fd, 'fd', 0);
  const kind = descriptorKind(fd);
  if (kind !== 'TCP' && kind !== 'PIPE') throw ERR_INVALID_FD_TYPE(kind);
  const handle = kind === 'TCP' ? new Tcp(false) : new Pipe(false);
  const status = handle.open(fd);
  if (status === 0) return handle;
  handle.close();
  throw callError(status, 'open');
}

// Packages reach for these on `socket._handle`.
Object.defineProperties(DescriptorStream.prototype, {
  fd: {
    get(this: DescriptorStream) {
      return isOpen(this) ? this.descriptor() : EBADF;
    },
  },
  writeQueueSize: {
    get(this: DescriptorStream) {
      return isOpen(this) ? this.queuedBytes() : 0;
    },
  },
  readStart: { value: DescriptorStream.prototype.startReading, writable: true },
  readStop: { value: DescriptorStream.prototype.stopReading, writable: true },
});
