// How a worker's servers and datagram sockets get their ports from the primary.
import { load } from 'eddy:library';
import type { Datagrams } from 'native:datagrams';
import type { StreamSocket } from 'native:stream_socket';
import { Buffer } from '../buffer/buffer.ts';
import { sharing as datagramSharing } from '../dgram/binding.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { clearInterval, setInterval, TIMEOUT_MAX } from '../loop/timers.ts';
import type { AddressInfo } from '../net/address.ts';
import { type Listener, sharing as streamSharing } from '../net/listener.ts';
import { process } from '../process/process.ts';
import { type ListeningAddress, type Place, type ToWorker, tell } from './protocol.ts';

/** A net.Server, a TLS server or a dgram.Socket. */
interface Owner extends EventEmitter {
  address(): AddressInfo | string | null;
  close(callback?: () => void): unknown;
  maxConnections?: number;
  dropMaxConnection?: boolean;
  _connections?: number;
  getTicketKeys?(): Buffer;
  setTicketKeys?(keys: Buffer): void;
}

interface Loan {
  owner: Owner;
  place: Place;
  answer(result: never): void;
  socket?: Listener | Datagrams;
}

const loans = new Map<number, Loan>();
let lastId = 0;

/** In the place of a socket that stays with the primary. */
function standIn(name: AddressInfo | undefined): Listener {
  const keepsAlive = setInterval(() => {}, TIMEOUT_MAX);
  const getsockname = (out: AddressInfo): number => {
    Object.assign(out, name);
    return 0;
  };
  return {
    listen: () => 0,
    close: () => clearInterval(keepsAlive),
    ref: () => void keepsAlive.ref(),
    unref: () => void keepsAlive.unref(),
    ...(name && { getsockname }),
  };
}

function addressOf({ owner, place: { kind, where } }: Loan): ListeningAddress {
  const { address, fd } = where;
  const family = where.port >= 0 ? load('net/address').isIP(address) || 4 : fd === undefined ? -1 : null;
  return {
    addressType: kind === 'datagram' ? where.type : family,
    address,
    port: Object(owner.address()).port || where.port,
    fd,
  };
}

function borrow(owner: Owner, place: Place, answer: Loan['answer']): void {
  loans.set(++lastId, { owner, place, answer });
  // The primary may be in another directory.
  const { address, port } = place.where;
  const isPath = port < 0 && address !== null && !address.startsWith('\0');
  const sent = isPath
    ? { ...place, where: { ...place.where, address: load('node/path').default.resolve(address) } }
    : place;
  tell(process, { act: 'open', id: lastId, place: sent as Place, ticketKeys: owner.getTicketKeys?.().toString('hex') });
  process.channel?.refCounted();
}

export function onOpened(
  { id, status, name, ticketKeys }: ToWorker & { act: 'opened' },
  handle: StreamSocket | Datagrams | undefined,
  onListening: () => void,
): void {
  const loan = loans.get(id);
  if (loan === undefined) return;
  process.channel?.unrefCounted();
  if (status < 0) {
    loans.delete(id);
    loan.answer(status as never);
    return;
  }
  const socket = handle ?? standIn(name);
  const { close } = socket;
  const announce = (): void => {
    onListening();
    tell(process, { act: 'listening', address: addressOf(loan) });
  };
  socket.close = () => {
    if (loans.delete(id)) tell(process, { act: 'close', id });
    loan.owner.off('listening', announce);
    close.call(socket);
  };
  loan.socket = socket;
  if (ticketKeys !== undefined) loan.owner.setTicketKeys?.(Buffer.from(ticketKeys, 'hex'));
  loan.owner.once('listening', announce);
  loan.answer(socket as never);
}

export function onConnection(id: number, client: StreamSocket | undefined): void {
  const loan = loans.get(id);
  const { maxConnections, dropMaxConnection, _connections = 0 } = loan?.owner ?? {};
  const isFull = maxConnections != null && _connections >= maxConnections && !dropMaxConnection;
  const isAccepted = loan !== undefined && !isFull;
  tell(process, { act: 'verdict', id, isAccepted });
  if (!isAccepted) client?.close();
  else if (client) (loan.socket as Listener).onconnection?.(0, client);
}

/** Closes every owner, and calls back once their connections have ended. */
export function returnAll(done: () => void): void {
  const open = [...loans.values()].filter(({ socket }) => socket !== undefined);
  let left = open.length + 1;
  const onClosed = (): void => {
    if (--left === 0) done();
  };
  for (const { owner } of open) owner.close(onClosed);
  onClosed();
}

export function borrowSockets(): void {
  streamSharing.request = (server, where, answer) => borrow(server, { kind: 'stream', where }, answer);
  datagramSharing.request = (socket, where, answer) => borrow(socket as Owner, { kind: 'datagram', where }, answer);
}
