// The primary's record of which worker uses which socket.
import { type ToPrimary, tell } from './protocol.ts';
import { type Member, Share } from './share.ts';
import type { Worker } from './worker.ts';

const shares = new Set<Share>();

export const socketPolicy = {
  /** Round robin. Otherwise the kernel picks the worker. */
  dealsConnections: true,
  /** A port stays open when its last worker dies, for the one that will take its place. */
  awaitsSuccessor: false,
};

export class SocketsOfWorker {
  readonly #worker: Worker;
  readonly #members = new Map<number, Member>();

  constructor(worker: Worker) {
    this.#worker = worker;
  }

  open({ id, place, ticketKeys }: ToPrimary & { act: 'open' }): void {
    const key = Share.keyOf(place);
    // So the second server that each worker starts on port 0 shares a second port.
    const own = new Set(this.#members.values().map(({ share }) => share));
    const share =
      shares.values().find((each) => each.key === key && !own.has(each)) ??
      Share.open(place, socketPolicy.dealsConnections);
    if (typeof share === 'number') {
      tell(this.#worker.process, { act: 'opened', id, status: share });
      return;
    }
    shares.add(share);
    share.ticketKeys ??= ticketKeys;
    this.#members.set(id, share.join(this.#worker, id));
  }

  onVerdict(id: number, isAccepted: boolean): void {
    const member = this.#members.get(id);
    member?.share.onVerdict(member, isAccepted);
  }

  close(id: number, keepsPort = false): void {
    const member = this.#members.get(id);
    if (member === undefined) return;
    this.#members.delete(id);
    member.share.leave(member);
    if (member.share.members.size > 0 || keepsPort) return;
    shares.delete(member.share);
    member.share.close();
  }

  closeAll(): void {
    for (const id of this.#members.keys()) this.close(id, socketPolicy.awaitsSuccessor);
  }
}
