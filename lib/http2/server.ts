import { kDrain } from '../net/drain-hook.ts';
import { Server } from '../net/server.ts';
import type { Socket } from '../net/socket.ts';
import { answerRejection, type RequestListener, type ServerOptions, Serving, serverOptions } from './serving.ts';
import type { Settings } from './settings.ts';

export class Http2Server extends Server {
  declare timeout: number;
  readonly #serving: Serving;

  constructor(given: ServerOptions | undefined, listener: RequestListener | undefined) {
    const options = serverOptions(given);
    super({ allowHalfOpen: false, ...options });
    this.#serving = new Serving(this, options, listener);
    this.on('connection', (socket: Socket) => this.#serving.serve(socket));
  }

  setTimeout(msecs: number, callback?: () => void): this {
    this.#serving.setTimeout(msecs, callback);
    return this;
  }

  updateSettings(settings: Settings): void {
    this.#serving.updateSettings(settings);
  }

  override close(callback?: (error?: Error) => void): this {
    super.close(callback);
    this.#serving.closeSessions();
    return this;
  }

  override [kDrain](): void {
    super[kDrain]();
    this.#serving.drain();
  }

  [Symbol.for('nodejs.rejection')](error: Error, event: string, ...args: unknown[]): void {
    if (answerRejection(error, event, args)) return;
    Reflect.get(Server.prototype, Symbol.for('nodejs.rejection')).call(this, error, event, ...args);
  }
}
