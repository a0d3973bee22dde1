// What a primary and its workers say to each other over the child's channel.
import type { Peer } from '../child/ipc.ts';
import type { Where as DatagramPlace } from '../dgram/binding.ts';
import type { EventEmitter } from '../events/emitter.ts';
import type { AddressInfo } from '../net/address.ts';
import type { Where as StreamPlace } from '../net/listener.ts';

export type Place = { kind: 'stream'; where: StreamPlace } | { kind: 'datagram'; where: DatagramPlace };

export interface ListeningAddress {
  addressType: number | string | null;
  address: string | null;
  port: number;
  fd: number | undefined;
}

/** A worker numbers the sockets that it asks for: that is their `id`. */
export type ToPrimary =
  | { act: 'online' }
  | { act: 'open'; id: number; place: Place; ticketKeys?: string }
  | { act: 'listening'; address: ListeningAddress }
  | { act: 'verdict'; id: number; isAccepted: boolean }
  | { act: 'close'; id: number }
  | { act: 'leaving' };

export type ToWorker =
  /** With the socket, unless the primary keeps it and deals out its connections. */
  | { act: 'opened'; id: number; status: number; name?: AddressInfo; ticketKeys?: string }
  | { act: 'connection'; id: number }
  | { act: 'disconnect' };

const COMMAND = 'NODE_CLUSTER';

/** Names the supervisor's pid to a process of `--cluster`. */
export const SUPERVISOR_VARIABLE = 'EDDY_SUPERVISOR';

export function tell(
  peer: Partial<Pick<Peer, 'connected' | 'send'>>,
  message: ToPrimary | ToWorker,
  handle?: object,
): void {
  if (peer.connected) peer.send?.({ cmd: COMMAND, ...message }, handle, { swallowErrors: true });
}

export function hear<M>(peer: EventEmitter, listener: (message: M, handle: unknown) => void): void {
  peer.on('internalMessage', (message: M & { cmd: string }, handle: unknown) => {
    if (message.cmd === COMMAND) listener(message, handle);
  });
}
