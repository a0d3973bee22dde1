// One request and its response, on one of Eddy's own connections.
import { Buffer } from '../buffer/buffer.ts';
import { channels, rawFields, TracedRequest } from './channels.ts';
import type { Connection } from './connection.ts';
import { HeaderList } from './header-list.ts';
import type { Flow, Receiver, WireRequest } from './wire.ts';

export class Exchange implements Flow {
  readonly request: WireRequest;
  /** What follows the method on the request line. */
  readonly target: string;
  /** Undefined once the exchange is over. */
  receiver: Receiver | undefined;
  connection: Connection | undefined = undefined;
  /** Set while a connection is being opened for it. */
  hangUp: (() => void) | undefined = undefined;
  #traced: TracedRequest | undefined = undefined;

  constructor(request: WireRequest, target: string, receiver: Receiver) {
    this.target = target;
    this.request = request;
    this.receiver = receiver;
    if (channels.create.hasSubscribers) channels.create.publish({ request: this.traced });
  }

  get traced(): TracedRequest {
    this.#traced ??= new TracedRequest(this.request);
    return this.#traced;
  }

  pause(): void {
    this.connection?.setPaused(true);
  }

  resume(): void {
    this.connection?.setPaused(false);
  }

  abort(reason: unknown): void {
    const { connection } = this;
    if (this.#end() === undefined) return;
    this.#publishError(reason);
    this.hangUp?.();
    connection?.close(reason);
  }

  onChunkSent(chunk: string | Uint8Array): void {
    if (channels.bodyChunkSent.hasSubscribers)
      channels.bodyChunkSent.publish({ request: this.traced, chunk: Buffer.from(chunk) });
  }

  onSent(): void {
    if (channels.bodySent.hasSubscribers) channels.bodySent.publish({ request: this.traced });
  }

  onHead(statusCode: number, statusText: string, lines: string, hints: number): void {
    if (channels.headers.hasSubscribers) {
      channels.headers.publish({
        request: this.traced,
        response: { statusCode, headers: rawFields(lines), statusText },
      });
    }
    this.receiver?.onHead(statusCode, statusText, new HeaderList(lines), hints);
  }

  onData(bytes: Uint8Array): void {
    if (channels.bodyChunkReceived.hasSubscribers)
      channels.bodyChunkReceived.publish({ request: this.traced, chunk: Buffer.from(bytes) });
    this.receiver?.onData(bytes);
  }

  onComplete(trailers: string): void {
    const receiver = this.#end();
    if (this.#traced !== undefined) this.#traced.completed = true;
    if (channels.trailers.hasSubscribers)
      channels.trailers.publish({ request: this.traced, trailers: rawFields(trailers) });
    receiver?.onEnd();
  }

  onError(error: unknown): void {
    const receiver = this.#end();
    if (receiver === undefined) return;
    this.#publishError(error);
    receiver.onError(error);
  }

  #end(): Receiver | undefined {
    const { receiver } = this;
    this.receiver = undefined;
    this.connection = undefined;
    return receiver;
  }

  #publishError(error: unknown): void {
    if (this.#traced !== undefined) this.#traced.aborted = true;
    if (channels.error.hasSubscribers) channels.error.publish({ request: this.traced, error });
  }
}
