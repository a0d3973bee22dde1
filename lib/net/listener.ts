// Opens the socket on which a server listens, or gets one from the primary of a cluster.
import { descriptorKind } from 'native:descriptor';
import { Pipe } from 'native:pipe';
import type { StreamSocket } from 'native:stream_socket';
import { Tcp } from 'native:tcp';
import { EADDRINUSE, EINVAL } from '../io/errors.ts';
import type { AddressInfo } from './address.ts';
import type { Server } from './server.ts';

/** A plain object, so that it can go to another process. */
export interface Where {
  /** An IP address, null for all of them, or the path of a Unix socket. */
  address: string | null;
  /** -1 for a path or a descriptor. */
  port: number;
  fd?: number;
  /** kIpv6Only and kReusePort. */
  flags?: number;
  backlog?: number;
  readableAll?: boolean;
  writableAll?: boolean;
}

/** A native socket, or a stand-in to which a cluster's primary hands connections. */
export interface Listener {
  listen(backlog: number): number;
  close(): void;
  ref(): void;
  unref(): void;
  getsockname?(out: AddressInfo): number;
  onconnection?(status: number, client: StreamSocket | undefined): void;
}

type Request = (server: Server, where: Where, answer: (result: Listener | number) => void) => void;

/** In a cluster's worker, `request` asks the primary for a listener. A number is a negative error. */
export const sharing = { request: undefined as Request | undefined };

function prepared<T extends StreamSocket>(handle: T, prepare: (handle: T) => number): T | number {
  let status = EINVAL;
  try {
    status = prepare(handle);
  } finally {
    if (status < 0) handle.close();
  }
  return status < 0 ? status : handle;
}

/** Bound, but not yet listening. A number is a negative error; a denial of permission is thrown. */
export function openListener(where: Where): Tcp | Pipe | number {
  const { address, port, fd, flags = 0, readableAll = false, writableAll = false } = where;
  if (fd !== undefined) {
    const kind = descriptorKind(fd);
    if (kind !== 'TCP' && kind !== 'PIPE') return EINVAL;
    return prepared(kind === 'TCP' ? new Tcp(true) : new Pipe(true), (handle) => handle.open(fd));
  }
  if (port < 0) {
    const opensUp = readableAll || writableAll;
    return prepared(
      new Pipe(true),
      (pipe) => pipe.bind(`${address}`) || (opensUp ? pipe.openToAll(readableAll, writableAll) : 0),
    );
  }
  const bound = prepared(new Tcp(true), (tcp) => tcp.bind(address ?? '::', port, flags) || tcp.getsockname({}));
  const lacksIpv6 = address === null && typeof bound === 'number' && bound !== EADDRINUSE;
  return lacksIpv6 ? openListener({ ...where, address: '0.0.0.0' }) : bound;
}
