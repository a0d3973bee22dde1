// An HTTP/1.1 connection that carries one exchange at a time. Native code reads its responses.
import { load } from 'eddy:library';
import { now } from 'native:loop';
import { kAskedConnect, kAskedHead, kAskedOther, kHasKeepAlive, ResponseReader } from 'native:response_reader';
import { writeMany, writeOne } from 'native:stream_writes';
import { kEndOfFile } from 'native:system';
import { bufferOver } from '../buffer/memory.ts';
import { headSizeLimit } from '../http/strictness.ts';
import { callError } from '../io/errors.ts';
import { clearTimeout, setTimeout, type Timeout } from '../loop/timers.ts';
import type { SocketHandle } from '../net/handles.ts';
import type { Socket } from '../net/socket.ts';
import { channels } from './channels.ts';
import { bodyTimeout, headersTimeout, malformedResponse, socketError } from './errors.ts';
import type { Exchange } from './exchange.ts';
import { HeaderList } from './header-list.ts';
import type { WireRequest } from './wire.ts';

const RESPONSE_TIMEOUT = 300_000;
const IDLE_TIMEOUT = 4000;
const LONGEST_IDLE_TIMEOUT = 600_000;
/** Taken off a server's own idle timeout, so that no request is sent just as it closes. */
const IDLE_MARGIN = 2000;

export interface Owner {
  onIdle(connection: Connection): void;
  onClosed(connection: Connection, wasIdle: boolean): void;
}

/** Every part has been validated: the method and fields by Request and Headers, the rest by the URL parser. */
function headOf({ method, url, headers, upgrade, closesConnection }: WireRequest, target: string): string {
  let head = `${method} ${target} HTTP/1.1\r\nhost: ${url.host}\r\nconnection: `;
  if (upgrade !== undefined) head += `upgrade\r\nupgrade: ${upgrade}\r\n`;
  else head += closesConnection ? 'close\r\n' : 'keep-alive\r\n';
  for (let i = 0; i < headers.length; i += 2) head += `${headers[i]}: ${headers[i + 1]}\r\n`;
  return head;
}

function framingOf({ body, length }: WireRequest): string {
  if (length !== undefined) return `content-length: ${length}\r\n\r\n`;
  return body === undefined ? '\r\n' : 'transfer-encoding: chunked\r\n\r\n';
}

export class Connection extends ResponseReader {
  readonly #socket: Socket;
  readonly #handle: SocketHandle;
  readonly #owner: Owner | undefined;
  #exchange: Exchange | undefined = undefined;
  #phase: 'idle' | 'head' | 'body' | 'closed' = 'idle';
  #isUploading = false;
  #isPaused = false;
  #idleTimeout = IDLE_TIMEOUT;
  #hasReadHint = false;
  // The timer is moved only when a deadline comes nearer. One that fires early waits for the rest.
  #timer: Timeout | undefined = undefined;
  #timerDue = Number.POSITIVE_INFINITY;
  #deadline = 0;

  constructor(socket: Socket, owner?: Owner) {
    super(socket._handle as SocketHandle, headSizeLimit({}));
    this.#socket = socket;
    this.#handle = socket._handle as SocketHandle;
    this.#owner = owner;
    socket.on('error', this.#onSocketError).on('close', this.#onSocketClose);
  }

  send(exchange: Exchange): void {
    const { request } = exchange;
    const { method, body } = request;
    this.#exchange = exchange;
    exchange.connection = this;
    this.#phase = 'head';
    this.#setDeadline(RESPONSE_TIMEOUT);
    this.expect(method === 'HEAD' ? kAskedHead : method === 'CONNECT' ? kAskedConnect : kAskedOther);
    const headers = headOf(request, exchange.target);
    if (channels.sendHeaders.hasSubscribers)
      channels.sendHeaders.publish({ request: exchange.traced, headers, socket: this.#socket });
    const head = headers + framingOf(request);
    const isWhole = typeof body === 'string' || ArrayBuffer.isView(body);
    const status = isWhole ? writeMany(this.#handle, [head, true, body, false]) : writeOne(this.#handle, head, true);
    if (isWhole) exchange.onChunkSent(body);
    if (status < 0) this.close(callError(status, 'write'));
    else if (isWhole || body === undefined) exchange.onSent();
    else this.#upload(exchange, body);
  }

  setPaused(isPaused: boolean): void {
    if (isPaused === this.#isPaused || this.#socket.destroyed) return;
    this.#isPaused = isPaused;
    if (isPaused) {
      this.#handle.stopReading();
    } else {
      this.#handle.startReading();
      this.#setDeadline(RESPONSE_TIMEOUT);
    }
  }

  /** `error` goes to the exchange in progress, if there is one. */
  close(error?: unknown): void {
    const exchange = this.#leave();
    this.#socket.destroy();
    exchange?.onError(error ?? socketError());
  }

  override onHead(status: number, reason: string, lines: string, hints: number): void {
    this.#phase = 'body';
    if (hints & kHasKeepAlive) this.#noteKeepAlive(lines);
    this.#exchange?.onHead(status, reason, lines, hints);
  }

  override onBody(buffer: ArrayBuffer, offset: number, length: number): void {
    this.#exchange?.onData(new Uint8Array(buffer, offset, length));
  }

  override onComplete(isReusable: boolean, trailers: string): void {
    const exchange = this.#exchange;
    if (exchange === undefined) return;
    this.#exchange = undefined;
    // A server may answer before it has all of the request, and what is left of that would be read as the next.
    const isSending = this.#isUploading || (exchange.request.body !== undefined && this.#handle.queuedBytes() > 0);
    if (isReusable && !isSending && !exchange.request.closesConnection && this.#idleTimeout > 0 && this.#owner) {
      this.setPaused(false);
      this.#phase = 'idle';
      this.#setDeadline(this.#idleTimeout);
      this.#owner.onIdle(this);
    } else {
      this.close();
    }
    exchange.onComplete(trailers);
  }

  override onUpgrade(rest: ArrayBuffer): void {
    const socket = this.#socket;
    const receiver = this.#exchange?.receiver;
    if (receiver?.onUpgrade === undefined) {
      this.close(socketError('bad upgrade'));
      return;
    }
    const exchange = this.#leave();
    socket.off('error', this.#onSocketError).off('close', this.#onSocketClose);
    if (rest.byteLength > 0) socket.unshift(bufferOver(rest));
    receiver.onUpgrade(socket);
    exchange?.onComplete('');
  }

  override onMalformed(code: string, reason: string): void {
    this.close(malformedResponse(code, reason));
  }

  override onEnd(status: number): void {
    this.close(status === kEndOfFile ? undefined : callError(status, 'read'));
  }

  readonly #onSocketError = (error: Error): void => this.close(error);
  readonly #onSocketClose = (): void => this.close();

  #leave(): Exchange | undefined {
    const exchange = this.#exchange;
    if (this.#phase !== 'closed') this.#owner?.onClosed(this, this.#phase === 'idle');
    this.#phase = 'closed';
    this.#exchange = undefined;
    clearTimeout(this.#timer);
    return exchange;
  }

  #upload(exchange: Exchange, body: AsyncIterable<Uint8Array>): void {
    this.#isUploading = true;
    load('fetch/upload')
      .upload(this.#socket, body, exchange.request.length, (chunk) => exchange.onChunkSent(chunk))
      .then(
        () => {
          this.#isUploading = false;
          if (this.#phase === 'closed') return;
          this.#setDeadline(RESPONSE_TIMEOUT);
          exchange.onSent();
        },
        (error) => this.close(error),
      );
  }

  /** A server's hint does not change from one response to the next, so it is read once. */
  #noteKeepAlive(lines: string): void {
    if (this.#hasReadHint) return;
    this.#hasReadHint = true;
    const seconds = /timeout=(\d+)/.exec(new HeaderList(lines).get('keep-alive') ?? '')?.[1];
    if (seconds !== undefined) this.#idleTimeout = Math.min(Number(seconds) * 1000 - IDLE_MARGIN, LONGEST_IDLE_TIMEOUT);
  }

  #setDeadline(duration: number): void {
    this.#deadline = now() + duration;
    if (this.#deadline >= this.#timerDue) return;
    clearTimeout(this.#timer);
    this.#timerDue = this.#deadline;
    this.#timer = setTimeout(Connection.#onTimer, duration, this).unref();
  }

  static #onTimer(self: Connection): void {
    self.#timerDue = Number.POSITIVE_INFINITY;
    if (self.#socket.destroyed || self.#isPaused) return;
    let left = self.#deadline - now();
    // While a body moves in either direction, only silence counts.
    if (self.#phase === 'body' || self.#isUploading || self.#handle.queuedBytes() > 0) {
      left = Math.max(left, RESPONSE_TIMEOUT - self.#handle.idleTime());
    }
    if (left > 0) self.#setDeadline(Math.ceil(left));
    else if (self.#phase === 'idle') self.close();
    else self.close(self.#phase === 'head' ? headersTimeout() : bodyTimeout());
  }
}
