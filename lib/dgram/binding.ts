// Opens the native socket of a dgram.Socket, or gets one from the primary of a cluster.
import type { Datagrams } from 'native:datagrams';
import { descriptorKind } from 'native:descriptor';
import type { EventEmitter } from '../events/emitter.ts';
import { ERR_INVALID_FD_TYPE } from '../net/errors.ts';

/** A plain object, so that it can go to another process. */
export interface Where {
  type: string;
  address: string;
  port: number;
  /** kIpv6Only, kReuseAddress and kReusePort. */
  flags: number;
  fd?: number;
}

type Request = (socket: EventEmitter, where: Where, answer: (result: Datagrams | number) => void) => void;

/** In a cluster's worker, `request` asks the primary for a bound socket. A number is a negative error. */
export const sharing = { request: undefined as Request | undefined };

/** Returns 0 or a negative error. */
export function bindHandle(handle: Datagrams, { address, port, flags, fd }: Where): number {
  if (fd === undefined) return handle.bind(address, port, flags);
  const kind = descriptorKind(fd);
  if (kind !== 'UDP') throw ERR_INVALID_FD_TYPE(kind);
  return handle.open(fd);
}
