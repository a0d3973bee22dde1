import type { Socket } from '../net/socket.ts';
import { Duplex } from '../stream/duplex.ts';
import type { IncomingMessage } from './incoming.ts';
import type { WriteCallback } from './sender.ts';

/** Stands in for the socket of an upgrade whose request has a body: it gives only what follows that body. */
export class UpgradeStream extends Duplex {
  readonly #socket: Socket;
  readonly #request: IncomingMessage;
  #hasSocket = false;

  constructor(socket: Socket, request: IncomingMessage) {
    super({ allowHalfOpen: socket.allowHalfOpen });
    this.#socket = socket;
    this.#request = request;
    socket.on('error', (error: Error) => this.destroy(error)).on('close', () => this.#hasSocket || this.destroy());
  }

  takeOver(rest: Uint8Array): void {
    const socket = this.#socket;
    this.#hasSocket = true;
    if (rest.length > 0) this.push(rest);
    socket.on('data', (chunk: Uint8Array) => this.push(chunk) || socket.pause()).on('end', () => this.push(null));
    socket.on('close', () => socket.readableEnded || this.destroy());
  }

  override _read(): void {
    // The body comes first, whether or not the program wants it.
    if (this.#hasSocket) this.#socket.resume();
    else if (this.#request.readableFlowing === null) this.#request.resume();
  }

  override _write(chunk: Uint8Array, _encoding: string, callback: WriteCallback): void {
    this.#socket.write(chunk, callback);
  }

  override _final(callback: WriteCallback): void {
    this.#socket.end(callback);
  }

  override _destroy(error: Error | null, callback: WriteCallback): void {
    this.#socket.destroy();
    callback(error);
  }
}
