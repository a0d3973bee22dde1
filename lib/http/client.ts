import { load } from 'eddy:library';
import { kStrict } from 'native:http_parser';
import { Buffer } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateString } from '../core/validate.ts';
import { channel } from '../diagnostics/channel.ts';
import { currentFrame } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import { TIMEOUT_MAX } from '../loop/timers.ts';
import type { Socket } from '../net/socket.ts';
import { globalAgents, kProxy } from './agent.ts';
import { beginExchange, type Exchange, failUnstarted, kExchange } from './client-connection.ts';
import {
  authority,
  checkHost,
  checkMethod,
  checkPath,
  chooseAgent,
  type RequestArguments,
  type RequestOptions,
  readArguments,
  type SocketCallback,
} from './client-options.ts';
import { ERR_HTTP_HEADERS_SENT, ERR_INVALID_PROTOCOL } from './errors.ts';
import { isPlain, toKeySet } from './field-rules.ts';
import { type GivenHeaders, type HeaderValue, storeHead } from './head.ts';
import type { IncomingMessage } from './incoming.ts';
import { OutgoingMessage } from './outgoing.ts';
import { kState } from './sender.ts';
import { adoptStrictness, type Strictness, validationLevel } from './strictness.ts';

const kPath = Symbol('path');
const BODYLESS_METHODS = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);
const onCreated = channel('http.client.request.created');
const onStart = channel('http.client.request.start');

function checkTimeout(delay: unknown, name: string): number {
  if (typeof delay !== 'number') throw ERR_INVALID_ARG_TYPE(name, 'number', delay);
  if (!(delay >= 0 && delay < Infinity)) throw ERR_OUT_OF_RANGE(name, 'a non-negative finite number', delay);
  return Math.min(delay, TIMEOUT_MAX);
}

function storeRequestHead(request: ClientRequest, headers?: GivenHeaders): void {
  const line = `${request.method} ${request.path} HTTP/1.1`;
  // The method is a plain property, so it may have changed since it was checked.
  checkMethod(request);
  if (!isPlain(line)) request[kState].isAscii = false;
  storeHead(request, `${line}\r\n`, headers);
}

function setFirstHeaders(request: ClientRequest, options: RequestOptions, defaultPort: unknown): void {
  const { headers, setDefaultHeaders = true, setHost = setDefaultHeaders } = options;
  if (!setDefaultHeaders) {
    for (const name of ['connection', 'content-length', 'transfer-encoding']) request.removeHeader(name);
  }
  if (Array.isArray(headers)) return;
  const record = (headers ?? {}) as Record<string, HeaderValue>;
  for (const name of Object.keys(record)) request.setHeader(name, record[name]);
  const host = request.getHeader('host');
  if (host) validateString(host, 'options.headers.host');
  else if (setHost) request.setHeader('Host', authority(request.host, options.port, defaultPort));
  if (options.auth && !request.getHeader('authorization')) {
    request.setHeader('Authorization', `Basic ${Buffer.from(options.auth).toString('base64')}`);
  }
}

function connectAlone(request: ClientRequest, options: RequestOptions): void {
  const target = { ...options, path: options.socketPath };
  let isAnswered = false;
  const onMade: SocketCallback = (error, socket) => {
    if (isAnswered) return;
    isAnswered = true;
    request.onSocket(error ? undefined : socket, error);
  };
  try {
    const socket = target.createConnection?.(target, onMade);
    if (socket) onMade(null, socket);
  } catch (error) {
    onMade(error as Error);
  }
}

function whenConnected(request: ClientRequest, use: (socket: Socket) => void): void {
  const onSocket = (socket: Socket): void => {
    if (socket.connecting) socket.once('connect', () => use(socket));
    else use(socket);
  };
  if (request.socket) onSocket(request.socket);
  else request.once('socket', onSocket);
}

function emitAbort(request: ClientRequest): void {
  request.emit('abort');
}

class Shape extends OutgoingMessage implements Strictness {
  declare method: string;
  declare host: string;
  declare protocol: string;
  declare socketPath: string | undefined;
  declare timeout: number | undefined;
  declare aborted: boolean;
  declare reusedSocket: boolean;
  declare maxHeadersCount: number | null;
  declare res: IncomingMessage | null;
  declare timeoutCb: (() => void) | null;
  declare maxHeaderSize: Strictness['maxHeaderSize'];
  declare insecureHTTPParser: Strictness['insecureHTTPParser'];
  declare httpValidation: Strictness['httpValidation'];
  declare joinDuplicateHeaders: Strictness['joinDuplicateHeaders'];
  declare [kPath]: string;
  declare [kExchange]: Exchange;

  static override construct(self: Shape, ...args: RequestArguments): void {
    const [options, onResponse] = readArguments(...args);
    OutgoingMessage.call(self, { highWaterMark: options.highWaterMark });
    const defaultAgent = options._defaultAgent ?? globalAgents.http;
    const agent = chooseAgent(options, defaultAgent);
    self.agent = agent;
    self.path = options.path || '/';
    self.protocol = options.protocol || defaultAgent.protocol;
    const expected = agent?.protocol || defaultAgent.protocol;
    if (self.protocol !== expected) throw ERR_INVALID_PROTOCOL(self.protocol, expected);
    const defaultPort = options.defaultPort || agent?.defaultPort;
    options.port ||= defaultPort || 80;
    options.host = self.host = checkHost(options, 'hostname') || checkHost(options, 'host') || 'localhost';
    self.socketPath = options.socketPath;
    self.timeout = options.timeout === undefined ? undefined : checkTimeout(options.timeout, 'timeout');
    self.method = checkMethod(options);
    adoptStrictness(self, options);
    self.useChunkedEncodingByDefault = !BODYLESS_METHODS.has(self.method);
    self.aborted = false;
    self.reusedSocket = false;
    self.maxHeadersCount = null;
    self.res = null;
    self.timeoutCb = null;
    self[kExchange] = { frame: currentFrame(), wantsTimeout: false };
    self.shouldKeepAlive = agent !== undefined && Boolean(agent.keepAlive || Number.isFinite(agent.maxSockets));
    self._last = !self.shouldKeepAlive;
    self[kState].isLenient = validationLevel(self) !== kStrict;
    self[kState].uniqueKeys = toKeySet(options.uniqueHeaders);
    if (options.signal) load('stream/abort').addAbortSignal(options.signal, self);
    options.signal = undefined;
    if (onResponse) self.once('response', onResponse);

    setFirstHeaders(self, options, defaultPort);
    const headers = agent?.[kProxy]?.redirect(self, options) ?? options.headers;
    if (Array.isArray(headers)) storeRequestHead(self, headers);
    else if (self.hasHeader('expect')) self._implicitHeader();
    if (agent) agent.addRequest(self, options);
    else connectAlone(self, options);
    if (onCreated.hasSubscribers) onCreated.publish({ request: self });
  }

  get path(): string {
    return this[kPath];
  }
  set path(path: string) {
    this[kPath] = checkPath(path);
  }

  /** An agent calls this with the socket that the request may use, or with why there is none. */
  onSocket(socket: Socket | undefined, error?: Error | null): void {
    if (socket && !error) beginExchange(this, socket);
    else nextTick(failUnstarted, this, error);
  }

  abort(): void {
    if (!this.aborted) nextTick(emitAbort, this);
    this.aborted = true;
    this.destroy();
  }

  override destroy(error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[kState].errored = error ?? null;
    this.res?._dump();
    this.socket?.destroy(error);
    return this;
  }

  override setTimeout(delay: number, callback?: () => void): this {
    if (this.res?.readableEnded) return this;
    const limit = checkTimeout(delay, 'msecs');
    if (callback) this.once('timeout', callback);
    this[kExchange].wantsTimeout = true;
    this[kExchange].connection?.reportTimeouts();
    whenConnected(this, (socket) => socket.setTimeout(limit));
    return this;
  }

  clearTimeout(callback?: () => void): void {
    this.setTimeout(0, callback);
  }

  setNoDelay(noDelay?: boolean): void {
    whenConnected(this, (socket) => socket.setNoDelay(noDelay));
  }

  setSocketKeepAlive(enable?: boolean, initialDelay?: number): void {
    whenConnected(this, (socket) => socket.setKeepAlive(enable, initialDelay));
  }

  override _implicitHeader(): void {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('render');
    storeRequestHead(this);
  }

  override _finish(): void {
    super._finish();
    if (onStart.hasSubscribers) onStart.publish({ request: this });
  }
}

Object.defineProperty(Shape, 'name', { value: 'ClientRequest' });
export type ClientRequest = Shape;
export const ClientRequest = legacyConstructor(Shape);
