// The client's end of a connection. It serves one request at a time, and stays with a socket that is reused.
import {
  kAskedConnect,
  kAskedHead,
  kAskedOther,
  kCodeShift,
  kIsComplete,
  kKeepAlive,
  kResponses,
  kUpgrade,
} from 'native:http_parser';
import { bufferOver } from '../buffer/memory.ts';
import { channel } from '../diagnostics/channel.ts';
import { currentFrame, type Frame, setFrame } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import type { Socket } from '../net/socket.ts';
import { debuglog } from '../util/debuglog.ts';
import type { ClientRequest } from './client.ts';
import { connectionReset } from './errors.ts';
import { IncomingMessage } from './incoming.ts';
import { closeMessage } from './outgoing.ts';
import { MessageReader } from './reader.ts';
import { flush, kState, type Owner, reportDrain } from './sender.ts';
import { headSizeLimit, validationLevel } from './strictness.ts';

export const kExchange: unique symbol = Symbol('exchange');
const kConnection: unique symbol = Symbol('connection');

export interface Exchange {
  /** The async context in which the request was made. Its socket may come from another's. */
  readonly frame: Frame | undefined;
  wantsTimeout: boolean;
  connection?: ClientConnection;
}

type ClientSocket = Socket & { [kConnection]?: ClientConnection };

const debug = debuglog('http');
const onFailed = channel('http.client.request.error');
const onResponse = channel('http.client.response.finish');

const ON_SOCKET = {
  error(this: ClientSocket, error: Error): void {
    this[kConnection]?.fail(error);
  },
  end(this: ClientSocket): void {
    this[kConnection]?.onSocketEnd();
  },
  close(this: ClientSocket): void {
    this[kConnection]?.onSocketClose();
  },
  drain(this: ClientSocket): void {
    const request = this[kConnection]?.request;
    if (request) reportDrain(request);
  },
};
const SOCKET_LISTENERS = Object.entries(ON_SOCKET);

function emitRequestTimeout(this: ClientSocket): void {
  this[kConnection]?.request?.emit('timeout');
}

function emitResponseTimeout(this: ClientSocket): void {
  this[kConnection]?.request?.res?.emit('timeout');
}

function onResponseEnd(this: IncomingMessage): void {
  this.req?.[kExchange].connection?.onResponseEnd();
}

function emitError(request: ClientRequest, error: Error): void {
  if (onFailed.hasSubscribers) onFailed.publish({ request, error });
  request.emit('error', error);
}

/** Ends a request that never got to use a socket. */
export function failUnstarted(request: ClientRequest, cause?: Error | null): void {
  const error = cause ?? request.errored ?? (request.aborted ? undefined : connectionReset('socket hang up'));
  request.destroyed = true;
  if (error) emitError(request, error);
  closeMessage(request);
}

function giveBack(request: ClientRequest, socket: Socket): void {
  closeMessage(request);
  socket.emit('free');
}

const settingsOf = (request: ClientRequest): number => headSizeLimit(request) * 4 + validationLevel(request);

/** The request is told of its socket on the next tick, but the socket's errors are its own from now. */
export function beginExchange(request: ClientRequest, socket: ClientSocket): void {
  const outer = currentFrame();
  setFrame(request[kExchange].frame);
  let connection = socket[kConnection];
  if (connection === undefined || socket.parser !== connection || connection.settings !== settingsOf(request)) {
    connection?.free();
    connection = new ClientConnection(socket, request);
  }
  connection.request = request;
  connection.hasFailed = false;
  socket._httpMessage = request;
  for (const [name, listener] of SOCKET_LISTENERS) socket.on(name, listener);
  nextTick(start, connection, request);
  setFrame(outer);
}

function start(connection: ClientConnection, request: ClientRequest): void {
  if (connection.request !== request) return;
  if (request.destroyed) connection.withdraw(request);
  else connection.start(request);
}

class ClientConnection extends MessageReader implements Owner {
  declare readonly settings: number;
  declare request: ClientRequest | undefined;
  declare hasFailed: boolean;

  constructor(socket: ClientSocket, request: ClientRequest) {
    super(socket, kResponses, request, 0);
    this.settings = settingsOf(request);
    this.request = undefined;
    this.hasFailed = false;
    socket[kConnection] = this;
  }

  start(request: ClientRequest): void {
    const { socket } = this;
    const { method } = request;
    this.captureContext();
    this.expectResponseTo(method === 'HEAD' ? kAskedHead : method === 'CONNECT' ? kAskedConnect : kAskedOther);
    this.listen();
    request[kExchange].connection = this;
    request[kState].owner = this;
    request.socket = socket;
    if (request[kExchange].wantsTimeout || request.timeout !== undefined || request.agent?.options?.timeout) {
      this.reportTimeouts();
    }
    request.emit('socket', socket);
    flush(request);
  }

  /** The request was destroyed before it sent anything, so an agent may still use the socket. */
  withdraw(request: ClientRequest): void {
    const { socket } = this;
    const isReusable = request.agent !== undefined && !socket.destroyed;
    this.leave();
    if (isReusable) socket.emit('free');
    else socket.on('error', () => {}).destroy();
    if (this.hasFailed) closeMessage(request);
    else failUnstarted(request, socket.errored);
  }

  reportTimeouts(): void {
    const { request, socket } = this;
    if (request === undefined || request.timeoutCb) return;
    request.timeoutCb = emitRequestTimeout;
    socket.once('timeout', emitRequestTimeout);
  }

  leave(): void {
    const { request, socket } = this;
    for (const [name, listener] of SOCKET_LISTENERS) socket.removeListener(name, listener);
    socket.removeListener('timeout', emitRequestTimeout).removeListener('timeout', emitResponseTimeout);
    this.request = undefined;
    this.incoming = null;
    this.stopListening();
    if (request !== undefined) request[kExchange].connection = undefined;
  }

  override onHead(reason: string, fields: string, bits: number): void {
    const { request, socket } = this;
    if (request === undefined || request.res !== null || request.socket === null) {
      // Nothing asked for this response. Were the socket kept, it could pass for the answer to a later request.
      this.free();
      socket.destroy();
      return;
    }
    const response = new IncomingMessage(socket);
    const status = bits >> kCodeShift;
    this.begin(response, fields, bits);
    response.statusCode = status;
    response.statusMessage = reason;
    response.joinDuplicateHeaders = request.joinDuplicateHeaders ?? false;
    response.upgrade = (bits & kUpgrade) !== 0;
    if (request.maxHeadersCount) response.rawHeaders = response.rawHeaders.slice(0, request.maxHeadersCount * 2);
    try {
      if (response.upgrade) {
        request.res = response;
        this.switchAfterMessage();
      } else if (status >= 100 && status < 200 && status !== 101) {
        this.inform(request, response);
      } else {
        if (!(bits & kKeepAlive)) request.shouldKeepAlive = false;
        this.respond(request, response);
      }
    } finally {
      if (bits & kIsComplete) this.onComplete('');
    }
  }

  inform(request: ClientRequest, interim: IncomingMessage): void {
    const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } = interim;
    if (statusCode === 100) request.emit('continue');
    request.emit('information', {
      statusCode,
      statusMessage,
      httpVersion,
      httpVersionMajor,
      httpVersionMinor,
      headers,
      rawHeaders,
    });
  }

  respond(request: ClientRequest, response: IncomingMessage): void {
    request.res = response;
    response.req = request;
    if (onResponse.hasSubscribers) onResponse.publish({ request, response });
    response.on('end', onResponseEnd);
    this.socket.on('timeout', emitResponseTimeout);
    if (request.aborted || !request.emit('response', response)) response._dump();
  }

  override onSwitched(rest: ArrayBuffer): void {
    const { request, socket } = this;
    if (request === undefined) return;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    this.free();
    if (request.listenerCount(event) === 0) {
      socket.destroy();
      return;
    }
    this.leave();
    socket.emit('agentRemove');
    socket._httpMessage = null;
    socket.readableFlowing = null;
    request.emit(event, request.res, socket, bufferOver(rest));
    closeMessage(request);
  }

  onResponseEnd(): void {
    const { request, socket } = this;
    if (request === undefined) return;
    if (!request.shouldKeepAlive) {
      if (socket.writable) socket.destroySoon ? socket.destroySoon() : socket.end();
    } else if (request.writableFinished && !request.res?.aborted) {
      this.release(request);
    }
  }

  onSent(): void {
    const { request } = this;
    if (request?.shouldKeepAlive && !request.destroyed && request.res?.readableEnded) this.release(request);
  }

  onHeld(): void {}

  release(request: ClientRequest): void {
    const { socket } = this;
    if (socket.destroyed) return;
    if (request.timeoutCb) socket.setTimeout?.(0);
    request.timeoutCb = null;
    this.leave();
    // The start of an answer to nothing, as above.
    if (!this.isIdle()) socket.destroy();
    request.destroyed = true;
    // Destroying the response must no longer touch the socket.
    if (request.res) request.res.socket = null as unknown as Socket;
    nextTick(giveBack, request, socket);
  }

  fail(error: Error): void {
    const { request, socket } = this;
    this.free();
    socket.removeListener('end', ON_SOCKET.end).destroy();
    if (request === undefined || this.hasFailed) return;
    debug('client: request failed', error);
    this.hasFailed = true;
    socket._hadError = true;
    emitError(request, error);
  }

  override onParseError(error: Error): void {
    // The parser is at its end either way; a body that was cut short is reported as aborted.
    if (this.socket.readableEnded) this.socket.destroy();
    else this.fail(error);
  }

  onSocketEnd(): void {
    this.finish();
    if (this.request?.res === null) this.fail(connectionReset('socket hang up'));
    this.socket.destroy();
  }

  onSocketClose(): void {
    const { request } = this;
    if (request === undefined) return;
    const { res: response } = request;
    request.destroyed = true;
    if (response === null) this.fail(request.errored ?? connectionReset('socket hang up'));
    else if (!response.complete) response.destroy(connectionReset('aborted'));
    this.free();
    this.request = undefined;
    closeMessage(request);
  }
}
