// A socket that the primary holds for its workers.
import { load } from 'eddy:library';
import { Datagrams } from 'native:datagrams';
import { StreamSocket } from 'native:stream_socket';
import { Tcp } from 'native:tcp';
import { Queue } from '../core/queue.ts';
import { bindHandle } from '../dgram/binding.ts';
import { EACCES, EINVAL } from '../io/errors.ts';
import type { AddressInfo } from '../net/address.ts';
import { openListener, type Where } from '../net/listener.ts';
import { type Place, tell } from './protocol.ts';
import type { Worker } from './worker.ts';

const DEFAULT_BACKLOG = 511;
const LONGEST_PATH = 100;

/** One server or socket of one worker. */
export interface Member {
  worker: Worker;
  id: number;
  share: Share;
  /** The connection that it has been offered, and has yet to accept or refuse. */
  offered?: StreamSocket | undefined;
}

/** The path of a socket must be short, so a relative one may serve where the absolute one would not. */
function shortened(where: Where): Where {
  const { address } = where;
  if (!address?.startsWith('/')) return where;
  const relative = load('node/path').default.relative('.', address);
  return address.length > LONGEST_PATH && relative.length < address.length ? { ...where, address: relative } : where;
}

function openSocket({ kind, where }: Place): StreamSocket | Datagrams | number {
  const datagrams = kind === 'datagram' ? new Datagrams() : undefined;
  let status: number;
  try {
    if (kind === 'stream') return openListener(shortened(where));
    status = bindHandle(datagrams as Datagrams, where);
  } catch (error) {
    status = Object(error).code === 'ERR_ACCESS_DENIED' ? EACCES : EINVAL;
  }
  if (status < 0) datagrams?.close();
  return status < 0 ? status : (datagrams as Datagrams);
}

export class Share {
  readonly key: string;
  readonly members = new Set<Member>();
  /** Those of the first TLS server, so that a session can resume in any worker. */
  ticketKeys: string | undefined;
  readonly #socket: StreamSocket | Datagrams;
  readonly #backlog: number;
  /** Undefined if the workers accept by themselves. Otherwise the members that wait for their turn, in order. */
  readonly #idle: Set<Member> | undefined;
  readonly #waiting = new Queue<StreamSocket>();

  static keyOf({ kind, where }: Place): string {
    return JSON.stringify([kind === 'datagram' ? where.type : kind, where.address, where.port, where.fd]);
  }

  /** A number is a negative error. */
  static open(place: Place, dealsConnections: boolean): Share | number {
    const socket = openSocket(place);
    if (typeof socket === 'number') return socket;
    const deals = dealsConnections && socket instanceof StreamSocket;
    const share = new Share(place, socket, deals);
    const status = deals ? socket.listen(share.#backlog) : 0;
    if (status < 0) socket.close();
    return status < 0 ? status : share;
  }

  constructor(place: Place, socket: StreamSocket | Datagrams, deals: boolean) {
    this.key = Share.keyOf(place);
    this.#socket = socket;
    this.#backlog = (place.kind === 'stream' && place.where.backlog) || DEFAULT_BACKLOG;
    this.#idle = deals ? new Set() : undefined;
    if (socket instanceof StreamSocket) socket.onconnection = (_, client) => client && this.#enqueue(client);
  }

  join(worker: Worker, id: number): Member {
    const member = { worker, id, share: this };
    const name: AddressInfo | undefined = this.#socket instanceof Tcp ? {} : undefined;
    if (this.#socket instanceof Tcp) this.#socket.getsockname(name as AddressInfo);
    this.members.add(member);
    const answer = { act: 'opened', id, status: 0, name, ticketKeys: this.ticketKeys } as const;
    tell(worker.process, answer, this.#idle ? undefined : this.#socket);
    this.#idle?.add(member);
    this.#deal();
    return member;
  }

  leave(member: Member): void {
    this.members.delete(member);
    this.#idle?.delete(member);
    this.onVerdict(member, false);
  }

  onVerdict(member: Member, isAccepted: boolean): void {
    const { offered } = member;
    if (offered === undefined) return;
    member.offered = undefined;
    if (isAccepted) offered.close();
    else this.#waiting.push(offered);
    if (this.members.has(member)) this.#idle?.add(member);
    this.#deal();
  }

  close(): void {
    this.#socket.close();
    while (this.#waiting.length > 0) this.#waiting.shift().close();
  }

  #enqueue(client: StreamSocket): void {
    if (this.members.size === 0 && this.#waiting.length >= this.#backlog) client.close();
    else this.#waiting.push(client);
    this.#deal();
  }

  #deal(): void {
    for (const member of this.#idle ?? []) {
      if (this.#waiting.length === 0) return;
      this.#idle?.delete(member);
      member.offered = this.#waiting.shift();
      tell(member.worker.process, { act: 'connection', id: member.id }, member.offered);
    }
  }
}
