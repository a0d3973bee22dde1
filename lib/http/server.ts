import { isOpen } from 'native:stream_writes';
import { ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateBoolean, validateFunction, validateInteger, validateObject } from '../core/validate.ts';
import { captureRejectionSymbol } from '../events/emitter.ts';
import { clearInterval, setInterval, type Timeout } from '../loop/timers.ts';
import { draining, IDLE_GRACE, kDrain } from '../net/drain-hook.ts';
import { Server as NetServer } from '../net/server.ts';
import type { Socket } from '../net/socket.ts';
import { toKeySet } from './field-rules.ts';
import { IncomingMessage } from './incoming.ts';
import { ServerResponse } from './response.ts';
import { kServing, ServerConnection, type Serving } from './server-connection.ts';
import { adoptStrictness, type Strictness } from './strictness.ts';

export type RequestListener = (request: IncomingMessage, response: ServerResponse) => void;

/** The options that stay on a server as properties, which a program may change later. */
interface Settings extends Strictness {
  requestTimeout: number;
  headersTimeout: number;
  keepAliveTimeout: number;
  keepAliveTimeoutBuffer: number;
  connectionsCheckingInterval: number;
  requireHostHeader: boolean;
  rejectNonStandardBodyWrites: boolean;
  shouldUpgradeCallback: (this: HttpServer, request: IncomingMessage) => boolean;
}

export interface HttpServerOptions extends Partial<Settings> {
  IncomingMessage?: typeof IncomingMessage;
  ServerResponse?: typeof ServerResponse;
  optimizeEmptyRequests?: boolean;
  uniqueHeaders?: string[];
}

interface TransportOptions {
  noDelay?: boolean;
  keepAlive?: boolean;
  keepAliveInitialDelay?: number;
  highWaterMark?: number;
}

/** A server of http, https or http2, as a connection sees it. */
export interface HttpServer extends NetServer, Settings {
  timeout: number;
  maxHeadersCount: number | null;
  maxRequestsPerSocket: number | null;
  httpAllowHalfOpen: boolean;
  [kServing]: Serving;
  [kConnectionsCheckingInterval]?: Timeout;
}

export const kConnectionsCheckingInterval: unique symbol = Symbol('http.server.connectionsCheckingInterval');

function duration(value: number | undefined, name: string, fallback: number): number {
  if (value === undefined) return fallback;
  validateInteger(value, name, 0);
  return value;
}

function flag(value: boolean | undefined, name: string, fallback: boolean): boolean {
  if (value === undefined) return fallback;
  validateBoolean(value, `options.${name}`);
  return value;
}

function hasUpgradeListener(this: HttpServer): boolean {
  return this.listenerCount('upgrade') > 0;
}

function checkDeadlines(server: HttpServer): void {
  for (const connection of server[kServing].connections) connection.checkDeadlines();
}

function watchDeadlines(this: HttpServer): void {
  clearInterval(this[kConnectionsCheckingInterval]);
  this[kConnectionsCheckingInterval] = setInterval(checkDeadlines, this.connectionsCheckingInterval, this).unref();
}

/** Makes a net or TLS server an HTTP one. The caller then passes each socket to `connectionListener`. */
export function initHttpServer(target: NetServer, options: HttpServerOptions): void {
  const server = target as HttpServer;
  adoptStrictness(server, options);
  server.requestTimeout = duration(options.requestTimeout, 'requestTimeout', 300_000);
  server.headersTimeout = duration(options.headersTimeout, 'headersTimeout', Math.min(60_000, server.requestTimeout));
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw ERR_OUT_OF_RANGE('headersTimeout', '<= requestTimeout', server.headersTimeout);
  }
  server.keepAliveTimeout = duration(options.keepAliveTimeout, 'keepAliveTimeout', 5000);
  server.keepAliveTimeoutBuffer = duration(options.keepAliveTimeoutBuffer, 'keepAliveTimeoutBuffer', 1000);
  server.connectionsCheckingInterval = duration(
    options.connectionsCheckingInterval,
    'connectionsCheckingInterval',
    30_000,
  );
  server.requireHostHeader = flag(options.requireHostHeader, 'requireHostHeader', true);
  server.rejectNonStandardBodyWrites = flag(options.rejectNonStandardBodyWrites, 'rejectNonStandardBodyWrites', false);
  const { shouldUpgradeCallback = hasUpgradeListener } = options;
  validateFunction(shouldUpgradeCallback, 'options.shouldUpgradeCallback');
  server.shouldUpgradeCallback = shouldUpgradeCallback;
  server.httpAllowHalfOpen = false;
  server.timeout = 0;
  server.maxHeadersCount = null;
  server.maxRequestsPerSocket = 0;
  server[kServing] = {
    Request: options.IncomingMessage || IncomingMessage,
    Response: options.ServerResponse || ServerResponse,
    closesEmptyRequests: flag(options.optimizeEmptyRequests, 'optimizeEmptyRequests', false),
    uniqueKeys: toKeySet(options.uniqueHeaders),
    connections: new Set(),
    isDraining: false,
    announcedTimeout: 0,
    keepAliveLines: 'Connection: keep-alive\r\n',
  };
  server.on('listening', watchDeadlines);
}

export function connectionListener(this: NetServer, socket: Socket): void {
  new ServerConnection(this as HttpServer, socket).start();
}

/** For a server whose own `close` does the rest. */
export function stopServingHttp(target: NetServer): void {
  const server = target as HttpServer;
  httpServerMethods.closeIdleConnections.call(server);
  clearInterval(server[kConnectionsCheckingInterval]);
}

/** For the prototypes of the http and https servers. */
export const httpServerMethods = {
  close(this: HttpServer, callback?: (error?: Error) => void): HttpServer {
    stopServingHttp(this);
    NetServer.prototype.close.call(this, callback);
    return this;
  },

  closeAllConnections(this: HttpServer): void {
    for (const connection of this[kServing].connections) connection.socket.destroy();
  },

  closeIdleConnections(this: HttpServer): void {
    if (draining.hasBegun) return; // Draining closes them, after a moment's grace.
    for (const connection of this[kServing].connections) connection.closeIfIdle();
  },

  setTimeout(this: HttpServer, delay: number, callback?: (socket: Socket) => void): HttpServer {
    this.timeout = delay;
    if (callback) this.on('timeout', callback);
    return this;
  },

  [kDrain](this: HttpServer): void {
    const { connections } = this[kServing];
    this[kServing].isDraining = true;
    for (const connection of connections) connection.endAfterResponses();
    NetServer.prototype[kDrain].call(this);
    setInterval(() => {
      for (const connection of connections) {
        const handle = connection.socket._handle;
        if (!handle || !isOpen(handle) || handle.idleTime() > IDLE_GRACE / 2) connection.closeIfIdle();
      }
    }, IDLE_GRACE).unref();
  },

  [captureRejectionSymbol](this: HttpServer, error: Error, event: string, first: unknown, second: unknown): void {
    if (event !== 'request') {
      Reflect.apply(Reflect.get(NetServer.prototype, captureRejectionSymbol), this, [error, event, first]);
      return;
    }
    const response = second as ServerResponse;
    if (response.headersSent) {
      response.destroy();
      return;
    }
    for (const name of response.getHeaderNames()) response.removeHeader(name);
    response.statusCode = 500;
    response.end('Internal Server Error');
  },
};

export type Server = HttpServer & typeof httpServerMethods;
export const Server = legacyConstructor(
  class Server extends NetServer {
    static override construct(
      self: Server,
      first?: (HttpServerOptions & TransportOptions) | RequestListener | null,
      second?: RequestListener,
    ): void {
      const options = typeof first === 'function' ? {} : (first ?? {});
      const onRequest = typeof first === 'function' ? first : second;
      validateObject(options, 'options');
      const { noDelay = true, keepAlive, keepAliveInitialDelay, highWaterMark } = options;
      NetServer.call(self, { allowHalfOpen: true, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark });
      initHttpServer(self, options);
      if (onRequest) self.on('request', onRequest);
      self.on('connection', connectionListener);
    }
  },
);
Object.assign(Server.prototype, httpServerMethods);
