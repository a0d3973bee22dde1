// A server counts the connections that it has sent to other processes, and its 'close' waits for them.
import { type Borrower, kBorrowers, type Server } from '../net/server.ts';
import type { Socket } from '../net/socket.ts';
import { ERR_CHILD_CLOSED_BEFORE_REPLY } from './errors.ts';
import type { Internal, Peer } from './ipc.ts';

const COUNT = { question: 'NODE_SOCKET_GET_COUNT', answer: 'NODE_SOCKET_COUNT' };
const EMPTY = { question: 'NODE_SOCKET_NOTIFY_CLOSE', answer: 'NODE_SOCKET_ALL_CLOSED' };

let lastQuestion = 0;

class Loan implements Borrower {
  readonly peer: Peer;
  readonly key: string;

  constructor(peer: Peer, key: string) {
    this.peer = peer;
    this.key = key;
  }

  count(callback: (error: Error | null, count?: number) => void): void {
    this.#ask(COUNT, (error, reply) => callback(error, reply?.count as number));
  }

  whenEmpty(callback: () => void): void {
    this.#ask(EMPTY, callback);
  }

  #ask(topic: typeof COUNT, callback: (error: Error | null, reply?: Internal) => void): void {
    const { peer, key } = this;
    const seq = ++lastQuestion;
    const settle = (reply?: Internal): void => {
      peer.off('internalMessage', onMessage).off('disconnect', settle);
      callback(reply ? null : ERR_CHILD_CLOSED_BEFORE_REPLY(), reply);
    };
    const onMessage = (reply: Internal): void => {
      if (reply.cmd === topic.answer && reply.key === key && reply.seq === seq) settle(reply);
    };
    peer.on('internalMessage', onMessage).on('disconnect', settle);
    if (peer.connected) peer.send({ cmd: topic.question, key, seq }, undefined, { swallowErrors: true });
    else settle();
  }
}

/** Returns the name by which both sides know the server. */
export function lend(peer: Peer, server: Server): string {
  const key = `${server._connectionKey}`;
  server[kBorrowers] ??= new Set();
  const loans = server[kBorrowers] as Set<Loan>;
  if (loans.values().some((loan) => loan.peer === peer && loan.key === key)) return key;
  const loan = new Loan(peer, key);
  loans.add(loan);
  peer.once('disconnect', () => loans.delete(loan) && server._emitCloseIfDrained());
  return key;
}

class Borrowed {
  count = 0;
  readonly #whenEmpty: (() => void)[] = [];

  constructor(peer: Peer, key: string) {
    peer.on('internalMessage', ({ cmd, key: asked, seq }: Internal) => {
      if (asked !== key) return;
      const reply = (answer: string): void => {
        peer.send({ cmd: answer, key, seq, count: this.count }, undefined, { swallowErrors: true });
      };
      if (cmd === COUNT.question) reply(COUNT.answer);
      else if (cmd === EMPTY.question) this.#whenEmpty.push(() => reply(EMPTY.answer));
      this.change(0);
    });
  }

  change(by: number): void {
    this.count += by;
    if (this.count === 0) for (const tell of this.#whenEmpty.splice(0)) tell();
  }
}

const borrowedFrom = new WeakMap<Peer, Map<string, Borrowed>>();

export function borrow(peer: Peer, key: string, socket: Socket): void {
  const byKey = borrowedFrom.get(peer) ?? new Map<string, Borrowed>();
  const borrowed = byKey.get(key) ?? new Borrowed(peer, key);
  borrowedFrom.set(peer, byKey.set(key, borrowed));
  borrowed.change(1);
  socket.once('close', () => borrowed.change(-1));
}
