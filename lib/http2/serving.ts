// What the plain and the secure server share: their sessions, and the compatibility API's events.
import { validateFunction, validateObject, validateUint32 } from '../core/validate.ts';
import type { HttpServerOptions } from '../http/server.ts';
import { setTimeout } from '../loop/timers.ts';
import { IDLE_GRACE } from '../net/drain-hook.ts';
import type { Server } from '../net/server.ts';
import type { Headers } from './headers.ts';
import { checkedOptions, type SessionOptions } from './options.ts';
import { Http2ServerRequest } from './request.ts';
import { Http2ServerResponse } from './response.ts';
import { openServerSession, type ServerHttp2Session } from './server-session.ts';
import type { ServerHttp2Stream } from './server-stream.ts';
import { entriesOf, type Settings } from './settings.ts';
import type { Transport } from './transport.ts';

export interface ServerOptions extends SessionOptions {
  Http2ServerRequest?: typeof Http2ServerRequest;
  Http2ServerResponse?: typeof Http2ServerResponse;
  Http1IncomingMessage?: HttpServerOptions['IncomingMessage'];
  Http1ServerResponse?: HttpServerOptions['ServerResponse'];
  http1Options?: HttpServerOptions;
  allowHTTP1?: boolean;
  origins?: string[];
  unknownProtocolTimeout?: number;
}

export type RequestListener = (request: Http2ServerRequest, response: Http2ServerResponse) => void;

type Host = Server & { timeout: number };

const HIGHEST_STREAM_ID = 2 ** 31 - 1;

export class Serving {
  readonly options: ServerOptions;
  readonly #server: Host;
  readonly #sessions = new Set<ServerHttp2Session>();
  #isDraining = false;

  constructor(server: Host, options: ServerOptions, listener: RequestListener | undefined) {
    this.#server = server;
    this.options = options;
    server.timeout = 0;
    const onNewListener = (event: string): void => {
      if (event !== 'request') return;
      server.off('newListener', onNewListener);
      server.on('stream', (stream: ServerHttp2Stream, headers: Headers, _flags: number, rawHeaders: string[]) =>
        this.#emitRequest(stream, headers, rawHeaders),
      );
    };
    server.on('newListener', onNewListener);
    if (typeof listener === 'function') server.on('request', listener);
  }

  serve(socket: Transport): void {
    const server = this.#server;
    const session = openServerSession(socket, this.options, server);
    this.#sessions.add(session);
    session.on('close', () => this.#sessions.delete(session));
    session.on('error', (error: Error) => server.emit('sessionError', error, session));
    if (server.timeout) {
      session.setTimeout(server.timeout, () => session.closed || server.emit('timeout', session) || session.destroy());
    }
    if (this.options.origins && session.encrypted) session.origin(...this.options.origins);
    server.emit('session', session);
    if (this.#isDraining) drainSession(session);
  }

  #emitRequest(stream: ServerHttp2Stream, headers: Headers, rawHeaders: string[]): void {
    const server = this.#server;
    const request = new (this.options.Http2ServerRequest ?? Http2ServerRequest)(stream, headers, undefined, rawHeaders);
    const response = new (this.options.Http2ServerResponse ?? Http2ServerResponse)(stream);
    if (headers[':method'] === 'CONNECT') {
      if (!server.emit('connect', request, response)) response.writeHead(405).end();
    } else if (headers.expect === undefined) {
      server.emit('request', request, response);
    } else if (headers.expect !== '100-continue') {
      if (!server.emit('checkExpectation', request, response)) response.writeHead(417).end();
    } else if (!server.emit('checkContinue', request, response)) {
      response.writeContinue();
      server.emit('request', request, response);
    }
  }

  setTimeout(msecs: number, callback?: () => void): void {
    this.#server.timeout = msecs;
    if (callback === undefined) return;
    validateFunction(callback, 'callback');
    this.#server.on('timeout', callback);
  }

  updateSettings(settings: Settings): void {
    if (settings !== undefined) validateObject(settings, 'settings');
    entriesOf(settings);
    this.options.settings = { ...this.options.settings, ...settings };
  }

  closeSessions(): void {
    for (const session of this.#sessions) session.close();
  }

  drain(): void {
    this.#isDraining = true;
    for (const session of this.#sessions) drainSession(session);
  }
}

/** The first GOAWAY refuses nothing, so requests that are already on their way are served. */
function drainSession(session: ServerHttp2Session): void {
  if (session.closed || session.destroyed) return;
  session.goaway(0, HIGHEST_STREAM_ID);
  setTimeout(() => session.close(), IDLE_GRACE).unref();
}

export function serverOptions<T extends ServerOptions>(given: T | undefined): T {
  const options = checkedOptions(given);
  if (options.unknownProtocolTimeout !== undefined) {
    validateUint32(options.unknownProtocolTimeout, 'options.unknownProtocolTimeout');
  }
  return options;
}

/** Answers 500 for a listener whose promise was rejected. False if the event is not a request. */
export function answerRejection(error: Error, event: string, [stream, response]: unknown[]): boolean {
  if (event === 'stream') {
    const failed = stream as ServerHttp2Stream;
    if (failed.headersSent || failed.closed) failed.destroy(error);
    else failed.respond({ ':status': 500 }, { endStream: true });
  } else if (event === 'request') {
    const failed = response as Http2ServerResponse;
    if (failed.headersSent || failed.finished) {
      failed.destroy();
    } else {
      // What was set may be private, or wrong for this body.
      for (const name of failed.getHeaderNames()) failed.removeHeader(name);
      failed.writeHead(500).end('Internal Server Error');
    }
  }
  return event === 'stream' || event === 'request';
}
