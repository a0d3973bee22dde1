// The socket under a session: waits for it, hands its bytes to native code, and closes it at the end.
import { load } from 'eddy:library';
import { isOpen } from 'native:stream_writes';
import { kEndOfFile } from 'native:system';
import { nextTick } from '../loop/ticks.ts';
import { setTimeout } from '../loop/timers.ts';
import { ERR_SOCKET_CLOSED } from '../net/errors.ts';
import { Socket } from '../net/socket.ts';
import type { Duplex } from '../stream/duplex.ts';
import * as errors from './errors.ts';
import type { Link } from './link.ts';
import { codes } from './protocol.ts';

/** A TLS socket has the optional properties. */
export type Transport = Socket & {
  encrypted?: boolean;
  secureConnecting?: boolean;
  alpnProtocol?: string | false | null;
  servername?: string | false | null;
  disableRenegotiation?(): void;
};

/** How long a peer may take to read the last frames and close its side. */
const LINGER = 30_000;
const NO_BYTES = new Uint8Array(0);

const bound = new WeakSet<object>();

function socketOver(stream: Duplex): Transport {
  const socket = new Socket({ handle: load('io/duplex-handle').duplexHandle(stream), manualStart: true });
  stream.on('error', (error: Error) => socket.destroy(error)).on('close', () => socket.destroy());
  return socket;
}

export class TransportWatch {
  /** Undefined once it is closed. */
  socket: Transport | undefined;
  isEncrypted: boolean | undefined = undefined;
  alpnProtocol: string | false | undefined = undefined;

  readonly #link: Link;
  #origins: Set<string> | undefined;

  constructor(link: Link, given: Transport | Duplex) {
    if (bound.has(given)) throw errors.SOCKET_BOUND();
    bound.add(given);
    this.#link = link;
    this.socket = given instanceof Socket && (given._handle || given.connecting) ? given : socketOver(given);
    if (given.destroyed) this.socket.destroy();
    this.socket.on('error', (error: Error) => this.#onError(error)).on('close', () => this.#onClose());
  }

  attach(): void {
    const socket = this.socket as Transport;
    if (socket.connecting || socket.secureConnecting) {
      socket.once(socket.encrypted ? 'secureConnect' : 'connect', () => this.#start(socket));
    } else if (socket.readableLength > 0) {
      nextTick(() => this.#start(socket)); // The program has yet to listen for what these bytes bring.
    } else {
      this.#start(socket);
    }
  }

  #start(socket: Transport): void {
    const link = this.#link;
    if (link.isDestroyed || !socket._handle || !isOpen(socket._handle)) return;
    this.isEncrypted = socket.encrypted === true;
    this.alpnProtocol = this.isEncrypted ? (socket.alpnProtocol ?? false) : 'h2c';
    socket.setNoDelay(true);
    socket.disableRenegotiation?.();
    link.onConnected();
    link.start(
      socket._handle,
      socket.readableLength > 0 ? (socket.read(socket.readableLength) as Uint8Array) : NO_BYTES,
    );
  }

  /** The origins that this connection is good for. */
  origins(): Set<string> {
    if (this.#origins === undefined) {
      const { servername, remoteAddress, remoteFamily, remotePort } = this.socket ?? {};
      const host = servername || (remoteFamily === 'IPv6' ? `[${remoteAddress}]` : remoteAddress);
      this.#origins = new Set([`https://${host}${remotePort === 443 ? '' : `:${remotePort}`}`]);
    }
    return this.#origins;
  }

  /** No session outlives its input, even on a socket that may stay half open. */
  onEnd(status: number): void {
    this.socket?._handle?.onEnd?.(status);
    if (status === kEndOfFile) this.socket?.destroySoon();
  }

  #onError(error: Error & { code?: string }): void {
    const isExpected = this.#link.goaway !== undefined && (error.code === 'ECONNRESET' || error.code === 'EPIPE');
    this.#spareWholeBodies();
    this.#link.session.destroy(isExpected ? undefined : error);
  }

  #onClose(): void {
    const link = this.#link;
    if (link.isDestroyed) return;
    this.#spareWholeBodies();
    for (const exchange of [...link.exchanges.values(), ...link.pending]) exchange.close(codes.NGHTTP2_CANCEL);
    link.isClosed = true;
    link.destroy(link.isConnected ? undefined : ERR_SOCKET_CLOSED(), codes.NGHTTP2_NO_ERROR);
  }

  /** A body that has all arrived and is being read outlives its connection. */
  #spareWholeBodies(): void {
    const { exchanges } = this.#link;
    for (const exchange of exchanges.values()) {
      const isWhole = exchange.isClosed && exchange.inputEnded && exchange.rstCode === codes.NGHTTP2_NO_ERROR;
      if (isWhole && exchange.stream.readableFlowing !== null) exchanges.delete(exchange);
    }
  }

  release(done: () => void): void {
    const socket = this.socket as Transport;
    const finish = (): void => {
      this.socket = undefined;
      done();
    };
    if (socket.destroyed) {
      nextTick(finish);
      return;
    }
    const deadline = setTimeout(() => socket.destroy(), LINGER).unref();
    socket.once('close', () => {
      deadline.close();
      finish();
    });
    // Closing with input unread resets the connection, and the peer may lose the last responses.
    if (!this.#link.isConnected) socket.destroy();
    else if (this.#link.isClosed) socket.resume().end();
    else socket.destroySoon();
  }
}
