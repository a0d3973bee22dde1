// One connection of a server: its requests in, and their responses out in the same order.
import { load } from 'eddy:library';
import {
  kCodeShift,
  kHasExpect,
  kHasFraming,
  kHasHost,
  kIsComplete,
  kKeepAlive,
  kRequests,
  kStrict,
  kUpgrade,
  methodNames,
} from 'native:http_parser';
import { bufferOver } from '../buffer/memory.ts';
import type { CodedError } from '../core/errors.ts';
import { channel } from '../diagnostics/channel.ts';
import { nextTick } from '../loop/ticks.ts';
import type { Socket } from '../net/socket.ts';
import { debuglog } from '../util/debuglog.ts';
import { connectionReset, ERR_HTTP_REQUEST_TIMEOUT, ERR_HTTP_SOCKET_ENCODING } from './errors.ts';
import { abandon, canCloseUnseen, closeUnseen, type IncomingMessage } from './incoming.ts';
import { closeMessage } from './outgoing.ts';
import { MessageReader } from './reader.ts';
import type { ServerResponse } from './response.ts';
import { kState, type Owner, reportDrain } from './sender.ts';
import type { HttpServer } from './server.ts';
import { STATUS_CODES } from './status-codes.ts';
import { validationLevel } from './strictness.ts';
import type { UpgradeStream } from './upgrade-stream.ts';

export const kServing: unique symbol = Symbol('serving');
const kConnection: unique symbol = Symbol('connection');

/** What the connections of one server share. */
export interface Serving {
  readonly Request: typeof IncomingMessage;
  readonly Response: typeof ServerResponse;
  readonly closesEmptyRequests: boolean;
  readonly uniqueKeys: Set<string> | undefined;
  readonly connections: Set<ServerConnection>;
  isDraining: boolean;
  announcedTimeout: number;
  keepAliveLines: string;
}

type ServedSocket = Socket & { [kConnection]: ServerConnection };

const debug = debuglog('http');
const DEFAULT_FIELD_COUNT = 1000;
/** A connection is not read while this many of its requests await their responses. */
const DEEPEST_PIPELINE = 1024;
const REFUSALS: Record<string, number | undefined> = {
  HPE_HEADER_OVERFLOW: 431,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  ERR_HTTP_REQUEST_TIMEOUT: 408,
};
const onRequestStart = channel('http.server.request.start');
const onResponseFinish = channel('http.server.response.finish');

// One set of functions serves every socket, so a connection holds no closures.
const SOCKET_LISTENERS = Object.entries({
  error(this: ServedSocket, error: CodedError): void {
    this[kConnection].onSocketError(error);
  },
  end(this: ServedSocket): void {
    this[kConnection].onSocketEnd();
  },
  close(this: ServedSocket): void {
    this[kConnection].onSocketClose();
  },
  drain(this: ServedSocket): void {
    this[kConnection].onSocketDrain();
  },
  timeout(this: ServedSocket): void {
    this[kConnection].onSocketTimeout();
  },
});

function refuseEncoding(): never {
  throw ERR_HTTP_SOCKET_ENCODING();
}

function keepAliveLines(timeout: number, quota: number): string {
  if (!timeout) return 'Connection: keep-alive\r\n';
  const limit = quota > 0 ? `, max=${quota | 0}` : '';
  return `Connection: keep-alive\r\nKeep-Alive: timeout=${Math.floor(timeout / 1000)}${limit}\r\n`;
}

function closeExchange(connection: ServerConnection, response: ServerResponse, request: IncomingMessage): void {
  closeMessage(response);
  if (!request._dumped && !request._consuming) canCloseUnseen(request) ? closeUnseen(request) : request._dump();
  if (request.readableEnded) connection.forget(request);
  else request.once('end', () => connection.forget(request));
}

export class ServerConnection extends MessageReader implements Owner {
  declare readonly server: HttpServer;
  /** The responses that are not yet sent, as a list. The first has the socket. */
  declare first: ServerResponse | undefined;
  declare last: ServerResponse | undefined;
  declare requestCount: number;
  declare unsentCount: number;
  declare heldSize: number;
  /** The client sends requests faster than it takes responses. */
  declare isFlooded: boolean;
  declare isKeptAlive: boolean;
  declare hasFailed: boolean;
  declare readonly isLenient: boolean;
  declare upgrading: IncomingMessage | UpgradeStream | undefined;

  constructor(server: HttpServer, socket: Socket) {
    const { maxHeadersCount } = server;
    super(
      socket,
      kRequests,
      server,
      typeof maxHeadersCount === 'number' ? Math.max(maxHeadersCount | 0, 0) : DEFAULT_FIELD_COUNT,
    );
    this.server = server;
    this.first = undefined;
    this.last = undefined;
    this.requestCount = 0;
    this.unsentCount = 0;
    this.heldSize = 0;
    this.isFlooded = false;
    this.isKeptAlive = false;
    this.hasFailed = false;
    this.isLenient = validationLevel(server) !== kStrict;
    this.upgrading = undefined;
  }

  start(): void {
    const { server, socket } = this;
    debug('server: new connection');
    (socket as ServedSocket)[kConnection] = this;
    socket.server = server;
    socket.setEncoding = refuseEncoding;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const [name, listener] of SOCKET_LISTENERS) socket.on(name, listener);
    server[kServing].connections.add(this);
    this.listen();
  }

  override onHead(target: string, fields: string, bits: number): void {
    const { server, socket } = this;
    if (this.isKeptAlive) {
      this.isKeptAlive = false;
      socket.setTimeout(server.timeout || 0);
    }
    const request = new server[kServing].Request(socket);
    this.begin(request, fields, bits);
    request.method = methodNames[bits >> kCodeShift];
    request.url = target;
    if (server.joinDuplicateHeaders) request.joinDuplicateHeaders = true;
    try {
      if (bits & kUpgrade && this.takesUpgrade(request)) this.beginUpgrade(request, (bits & kIsComplete) !== 0);
      else this.dispatch(request, this.makeResponse(request, bits), bits);
    } finally {
      if (bits & kIsComplete) this.onComplete('');
    }
  }

  makeResponse(request: IncomingMessage, bits: number): ServerResponse {
    const { server, socket } = this;
    const serving = server[kServing];
    const highWaterMark = socket.writableHighWaterMark;
    const isTooDeep = ++this.unsentCount >= DEEPEST_PIPELINE;
    if (!this.isFlooded && (isTooDeep || socket.writableNeedDrain || this.heldSize >= highWaterMark)) {
      this.isFlooded = true;
      socket.pause();
    }
    const { rejectNonStandardBodyWrites, keepAliveTimeout } = server;
    const response = new serving.Response(request, { highWaterMark, rejectNonStandardBodyWrites });
    if (serving.announcedTimeout !== keepAliveTimeout) {
      serving.announcedTimeout = keepAliveTimeout;
      serving.keepAliveLines = keepAliveLines(keepAliveTimeout, 0);
    }
    const state = response[kState];
    state.owner = this;
    state.request = request;
    state.uniqueKeys = serving.uniqueKeys;
    state.isLenient = this.isLenient;
    state.keepAliveLines = serving.keepAliveLines;
    response.shouldKeepAlive = (bits & kKeepAlive) !== 0 && !serving.isDraining;
    if (onRequestStart.hasSubscribers) onRequestStart.publish({ request, response, socket, server });
    if (serving.closesEmptyRequests && !(bits & kHasFraming)) closeUnseen(request);
    const { last } = this;
    this.last = response;
    if (last === undefined) {
      this.first = response;
      response.assignSocket(socket);
    } else {
      last[kState].next = response;
    }
    return response;
  }

  dispatch(request: IncomingMessage, response: ServerResponse, bits: number): void {
    const { server } = this;
    if (request.httpVersion !== '1.1') {
      server.emit('request', request, response);
    } else if (!(bits & kHasHost) && server.requireHostHeader) {
      response.writeHead(400, ['Connection', 'close']).end();
    } else if ((server.maxRequestsPerSocket as number) > 0 && !this.isWithinQuota(response)) {
      server.emit('dropRequest', request, this.socket);
      response.writeHead(503).end();
    } else if (bits & kHasExpect) {
      this.meetExpectation(request, response);
    } else {
      server.emit('request', request, response);
    }
  }

  isWithinQuota(response: ServerResponse): boolean {
    const quota = this.server.maxRequestsPerSocket as number;
    const state = response[kState];
    state.isOverQuota = ++this.requestCount >= quota;
    state.keepAliveLines = state.isOverQuota
      ? 'Connection: close\r\n'
      : keepAliveLines(this.server.keepAliveTimeout, quota);
    return this.requestCount <= quota;
  }

  meetExpectation(request: IncomingMessage, response: ServerResponse): void {
    const { server } = this;
    const wantsContinue = /\b100-continue\b/i.test(`${request.headers.expect}`);
    const event = wantsContinue ? 'checkContinue' : 'checkExpectation';
    response[kState].awaitsContinue = wantsContinue;
    if (server.listenerCount(event) > 0) {
      server.emit(event, request, response);
    } else if (wantsContinue) {
      response.writeContinue();
      server.emit('request', request, response);
    } else {
      response.writeHead(417).end();
    }
  }

  onSent(response: ServerResponse): void {
    const { server, socket } = this;
    const state = response[kState];
    const request = state.request as IncomingMessage;
    if (this.first !== response) return;
    if (onResponseFinish.hasSubscribers) onResponseFinish.publish({ request, response, socket, server });
    // A request that nobody watches yet gets until the next tick, as a 'finish' listener may start to.
    if (!request._consuming && !canCloseUnseen(request)) request._dump();
    response.detachSocket(socket);
    nextTick(closeExchange, this, response, request);
    const next = state.next as ServerResponse | undefined;
    state.next = undefined;
    this.first = next;
    if (next === undefined) this.last = undefined;
    if (--this.unsentCount < DEEPEST_PIPELINE) this.relieve();
    if (response._last) {
      socket.destroySoon ? socket.destroySoon() : socket.end();
    } else if (next?.destroyed) {
      socket.destroy(next.errored ?? undefined);
    } else if (next !== undefined) {
      next.assignSocket(socket);
    } else if (server.keepAliveTimeout > 0 && socket.parser === this && typeof socket.setTimeout === 'function') {
      const { keepAliveTimeoutBuffer: buffer } = server;
      this.isKeptAlive = true;
      socket.setTimeout(server.keepAliveTimeout + (buffer >= 0 && buffer < Infinity ? buffer : 1000));
    }
  }

  forget(request: IncomingMessage): void {
    if (this.incoming === request) this.incoming = null;
  }

  onHeld(change: number): void {
    this.heldSize += change;
    if (change < 0) this.relieve();
  }

  relieve(): void {
    const { socket } = this;
    if (!this.isFlooded || socket.writableNeedDrain || this.heldSize > socket.writableHighWaterMark) return;
    if (this.unsentCount >= DEEPEST_PIPELINE) return;
    this.isFlooded = false;
    socket.resume();
  }

  override wantMore(): void {
    if (!this.isFlooded) super.wantMore();
  }

  takesUpgrade(request: IncomingMessage): boolean {
    request.upgrade = true;
    request.upgrade = request.method === 'CONNECT' || Boolean(this.server.shouldUpgradeCallback(request));
    return request.upgrade;
  }

  beginUpgrade(request: IncomingMessage, isComplete: boolean): void {
    this.switchAfterMessage();
    this.upgrading = request;
    if (isComplete) return;
    const stream = new (load('http/upgrade-stream').UpgradeStream)(this.socket, request);
    this.upgrading = stream;
    this.announceUpgrade(request, stream, bufferOver(new ArrayBuffer(0)));
  }

  override onSwitched(rest: ArrayBuffer): void {
    const { socket, upgrading } = this;
    for (const [name, listener] of SOCKET_LISTENERS) socket.removeListener(name, listener);
    Reflect.deleteProperty(socket, 'setEncoding');
    this.free();
    socket.readableFlowing = null;
    if (upgrading === undefined) return;
    if ('takeOver' in upgrading) upgrading.takeOver(bufferOver(rest));
    else this.announceUpgrade(upgrading, socket, bufferOver(rest));
  }

  announceUpgrade(request: IncomingMessage, stream: Socket | UpgradeStream, head: Uint8Array): void {
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (this.server.listenerCount(event) > 0) this.server.emit(event, request, stream, head);
    else this.socket.destroy();
  }

  override free(): void {
    this.server[kServing].connections.delete(this);
    super.free();
  }

  closeIfIdle(): void {
    const { last } = this;
    if (!this.isIdle()) return;
    if (last === undefined) this.socket.destroy();
    else if (last.finished) last._last = true; // What is still on its way out is not cut short.
  }

  endAfterResponses(): void {
    if (this.last !== undefined && !this.last.headersSent) this.last.shouldKeepAlive = false;
  }

  checkDeadlines(): void {
    const { headersTimeout, requestTimeout } = this.server;
    const age = this.messageAge();
    const isLate =
      (requestTimeout > 0 && age > requestTimeout) || (headersTimeout > 0 && age > headersTimeout && this.isInHead());
    if (!isLate) return;
    this.server[kServing].connections.delete(this);
    this.onParseError(ERR_HTTP_REQUEST_TIMEOUT());
  }

  override onParseError(error: CodedError): void {
    const { server, socket, first } = this;
    debug('server: client error', error);
    this.hasFailed = true;
    if (server.emit('clientError', error, socket)) return;
    if (socket.writable && !first?._headerSent) {
      const status = REFUSALS[error.code] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, 'latin1');
    }
    socket.destroy(error);
  }

  onSocketError(error: CodedError): void {
    if (!this.hasFailed) this.onParseError(error);
  }

  onSocketEnd(): void {
    if (!this.hasFailed) this.finish();
    if (this.server.httpAllowHalfOpen && this.last !== undefined) this.last._last = true;
    else if (!this.socket.destroyed) this.socket.end();
  }

  onSocketDrain(): void {
    this.relieve();
    if (this.first !== undefined) reportDrain(this.first);
  }

  onSocketTimeout(): void {
    const { server, socket } = this;
    const heard = [this.incoming?.complete ? null : this.incoming, this.first, server].map((emitter) =>
      emitter?.emit('timeout', socket),
    );
    if (!heard.includes(true)) socket.destroy();
  }

  onSocketClose(): void {
    const unanswered: ServerResponse[] = [];
    for (let each = this.first; each !== undefined; each = each[kState].next as ServerResponse) unanswered.push(each);
    const { incoming } = this;
    this.first = this.last = undefined;
    this.free();
    for (const response of unanswered) {
      const request = response[kState].request as IncomingMessage;
      abandon(request);
      request.destroy(connectionReset('aborted'));
    }
    // One that has its answer may still be reading a body that will now never end.
    if (incoming?._consuming && !incoming.complete) incoming.destroy(connectionReset('aborted'));
    for (const response of unanswered) closeMessage(response);
  }
}
