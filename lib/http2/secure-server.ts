import { load } from 'eddy:library';
import type { HttpServer } from '../http/server.ts';
import { setTimeout } from '../loop/timers.ts';
import { kDrain } from '../net/drain-hook.ts';
import { Server, type TlsServerOptions } from '../tls/server.ts';
import { answerRejection, type RequestListener, type ServerOptions, Serving, serverOptions } from './serving.ts';
import type { Settings } from './settings.ts';
import type { Transport } from './transport.ts';

const REFUSAL =
  'HTTP/1.0 403 Forbidden\r\nContent-Type: text/plain\r\n\r\n' +
  'Missing ALPN Protocol, expected `h2` to be available.\n' +
  'If this is a HTTP request: The server was not configured with the `allowHTTP1` option ' +
  'or a listener for the `unknownProtocol` event.\n';

export type SecureServerOptions = ServerOptions & TlsServerOptions;

const http1 = () => load('http/server');

export class Http2SecureServer extends Server {
  declare timeout: number;
  readonly #serving: Serving;

  constructor(given: SecureServerOptions | undefined, listener: RequestListener | undefined) {
    const options = serverOptions(given);
    const ALPNProtocols = options.allowHTTP1 ? ['h2', 'http/1.1'] : ['h2'];
    super(options.ALPNCallback ? options : { ...options, ALPNProtocols });
    if (options.allowHTTP1) {
      const { Http1IncomingMessage: IncomingMessage, Http1ServerResponse: ServerResponse, http1Options } = options;
      http1().initHttpServer(this, { IncomingMessage, ServerResponse, ...http1Options });
    }
    this.#serving = new Serving(this, options, listener);
    this.on('secureConnection', (socket: Transport) => this.#route(socket));
    this.on('tlsClientError', (error: Error, socket: Transport) => {
      if (!this.emit('clientError', error, socket)) socket.destroy(error);
    });
  }

  get #asHttp1(): HttpServer | undefined {
    return this.#serving.options.allowHTTP1 ? (this as unknown as HttpServer) : undefined;
  }

  #route(socket: Transport): void {
    if (socket.alpnProtocol !== false && socket.alpnProtocol !== 'http/1.1') {
      this.#serving.serve(socket);
    } else if (this.#asHttp1) {
      http1().connectionListener.call(this, socket);
    } else if (!this.emit('unknownProtocol', socket)) {
      const deadline = setTimeout(() => socket.destroy(), this.#serving.options.unknownProtocolTimeout ?? 10_000);
      socket.on('error', () => deadline.close()).once('close', () => deadline.close());
      deadline.unref();
      socket.resume().end(REFUSAL);
    }
  }

  setTimeout(msecs: number, callback?: () => void): this {
    this.#serving.setTimeout(msecs, callback);
    return this;
  }

  updateSettings(settings: Settings): void {
    this.#serving.updateSettings(settings);
  }

  closeIdleConnections(): void {
    if (this.#asHttp1) http1().httpServerMethods.closeIdleConnections.call(this.#asHttp1);
  }

  override close(callback?: (error?: Error) => void): this {
    super.close(callback);
    if (this.#asHttp1) http1().stopServingHttp(this);
    this.#serving.closeSessions();
    return this;
  }

  override [kDrain](): void {
    if (this.#asHttp1) http1().httpServerMethods[kDrain].call(this.#asHttp1);
    else super[kDrain]();
    this.#serving.drain();
  }

  [Symbol.for('nodejs.rejection')](error: Error, event: string, ...args: unknown[]): void {
    if (answerRejection(error, event, args)) return;
    Reflect.get(Server.prototype, Symbol.for('nodejs.rejection')).call(this, error, event, ...args);
  }
}
