// A pool of sockets for each origin. Packages subclass it and read its three tables, so those keep Node's layout.
import { load } from 'eddy:library';
import { legacyConstructor } from '../core/legacy.ts';
import { validateNumber, validateOneOf } from '../core/validate.ts';
import { EventEmitter } from '../events/emitter.ts';
import { usesEnvironmentProxy } from '../fetch/proxy.ts';
import { isIP } from '../net/address.ts';
import { createConnection } from '../net/connect.ts';
import type { Socket } from '../net/socket.ts';
import { process } from '../process/process.ts';
import type { ClientRequest } from './client.ts';
import type { RequestOptions, SocketCallback } from './client-options.ts';
import type { ProxyEnvironment, ProxyRoute } from './proxy.ts';

export const kProxy: unique symbol = Symbol('proxy');
const kWanted: unique symbol = Symbol('wanted');

export interface AgentOptions extends RequestOptions {
  keepAlive?: boolean;
  keepAliveMsecs?: number;
  keepAliveInitialDelay?: number;
  agentKeepAliveTimeoutBuffer?: number;
  maxSockets?: number;
  maxFreeSockets?: number;
  maxTotalSockets?: number;
  noDelay?: boolean;
  scheduling?: 'fifo' | 'lifo';
  proxyEnv?: ProxyEnvironment;
}

type Table<T> = Record<string, T[] | undefined>;
type WaitingRequest = ClientRequest & { [kWanted]?: AgentOptions };

function enter<T>(table: Table<T>, name: string, item: T): void {
  const list = table[name];
  if (list === undefined) table[name] = [item];
  else list.push(item);
}

function remove<T>(table: Table<T>, name: string, item: T): void {
  const list = table[name];
  const index = list?.indexOf(item) ?? -1;
  if (index >= 0) takeAt(table, name, index);
}

function takeAt<T>(table: Table<T>, name: string, index: number): T | undefined {
  const list = table[name];
  if (list === undefined) return undefined;
  const item = index === 0 ? list.shift() : index === list.length - 1 ? list.pop() : list.splice(index, 1)[0];
  if (list.length === 0) delete table[name];
  return item;
}

/** TLS is told the name in the Host header, without its port, unless that is an address. */
function serverName(request: ClientRequest, host: string): string {
  const header = request.getHeader('host');
  const name = typeof header === 'string' ? (/^\[(.*)]|^[^:]*/.exec(header)?.findLast(Boolean) ?? host) : host;
  return isIP(name) ? '' : name;
}

function withAgentOptions(agent: Agent, request: ClientRequest, given: AgentOptions): AgentOptions {
  const options = { ...given, ...agent.options };
  if (options.socketPath) options.path = options.socketPath;
  if (!options.servername && options.servername !== '') options.servername = serverName(request, options.host ?? '');
  return options;
}

function assign(agent: Agent, request: ClientRequest, socket: Socket): void {
  request.onSocket(socket);
  if (request.timeout !== undefined && request.timeout !== (agent.options.timeout || 0))
    socket.setTimeout(request.timeout);
}

function openFor(agent: Agent, request: ClientRequest, options: AgentOptions): void {
  agent.createSocket(request, options, (error, socket) => {
    if (error && 'proxyTunnelTimeout' in error) request.emit('timeout');
    if (error || !socket) request.onSocket(socket, error);
    else assign(agent, request, socket);
  });
}

function takeFreeSocket(agent: Agent, name: string): Socket | undefined {
  for (let list = agent.freeSockets[name]; list !== undefined; list = agent.freeSockets[name]) {
    const socket = takeAt(agent.freeSockets, name, agent.scheduling === 'fifo' ? 0 : list.length - 1);
    if (socket === undefined) break;
    if (socket.parser?.isIdle() === false) socket.destroy();
    if (!socket.destroyed) return socket;
  }
  return undefined;
}

function dropIdleSocket(this: Socket): void {
  this.destroy();
}

function onFree(this: Agent, socket: Socket, options: AgentOptions): void {
  const name = this.getName(options);
  if (!socket.writable) {
    socket.destroy();
    return;
  }
  const waiting = takeAt(this.requests, name, 0);
  if (waiting !== undefined) {
    assign(this, waiting, socket);
    return;
  }
  const freeCount = this.freeSockets[name]?.length ?? 0;
  const isSurplus =
    freeCount >= this.maxFreeSockets ||
    freeCount + (this.sockets[name]?.length ?? 0) > this.maxSockets ||
    this.totalSocketCount > this.maxTotalSockets ||
    // Its place is wanted for another origin.
    (this.totalSocketCount === this.maxTotalSockets && Object.keys(this.requests).length > 0);
  if (!this.keepAlive || !socket._httpMessage?.shouldKeepAlive || isSurplus || !this.keepSocketAlive(socket)) {
    socket.destroy();
    return;
  }
  socket._httpMessage = null;
  remove(this.sockets, name, socket);
  socket.on('error', dropIdleSocket);
  enter(this.freeSockets, name, socket);
}

function watchSocket(agent: Agent, socket: Socket, name: string, options: AgentOptions): void {
  const listeners = Object.entries({
    free: () => agent.emit('free', socket, options),
    timeout: () => agent.freeSockets[name]?.includes(socket) && socket.destroy(),
    close: forget,
    agentRemove() {
      for (const [event, listener] of listeners) socket.removeListener(event, listener);
      forget();
    },
  });
  function forget(): void {
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  }
  for (const [event, listener] of listeners) socket.on(event, listener);
  if (agent.listenerCount('keylog') > 0) socket.on('keylog', (line: Uint8Array) => agent.emit('keylog', line, socket));
}

/** How long the server said that it keeps an idle connection, in milliseconds. */
function serverHint(socket: Socket): number | undefined {
  const header = (socket._httpMessage as ClientRequest | undefined)?.res?.headers['keep-alive'];
  const seconds = typeof header === 'string' ? /^timeout=(\d+)/.exec(header)?.[1] : undefined;
  return seconds === undefined ? undefined : Number(seconds) * 1000;
}

class Shape extends EventEmitter {
  declare options: AgentOptions;
  declare defaultPort: number | string;
  declare protocol: string;
  declare requests: Table<WaitingRequest>;
  declare sockets: Table<Socket>;
  declare freeSockets: Table<Socket>;
  declare keepAlive: boolean;
  declare keepAliveMsecs: number;
  declare agentKeepAliveTimeoutBuffer: number;
  declare maxSockets: number;
  declare maxFreeSockets: number;
  declare maxTotalSockets: number;
  declare totalSocketCount: number;
  declare scheduling: 'fifo' | 'lifo';
  declare [kProxy]: ProxyRoute | undefined;

  static defaultMaxSockets = Infinity;

  static override construct(self: Shape, given?: AgentOptions): void {
    EventEmitter.call(self);
    // A request's path must not be taken for a Unix socket's.
    const options: AgentOptions = { ...given, noDelay: given?.noDelay ?? true, path: null };
    const { maxTotalSockets = Infinity, agentKeepAliveTimeoutBuffer: buffer } = options;
    validateNumber(maxTotalSockets, 'maxTotalSockets', 1);
    self.options = options;
    self.defaultPort = options.defaultPort || 80;
    self.protocol = options.protocol || 'http:';
    self.requests = Object.create(null);
    self.sockets = Object.create(null);
    self.freeSockets = Object.create(null);
    self.keepAliveMsecs = options.keepAliveMsecs || 1000;
    self.keepAlive = options.keepAlive || false;
    self.maxSockets = options.maxSockets || Agent.defaultMaxSockets;
    self.maxFreeSockets = options.maxFreeSockets || 256;
    self.scheduling = options.scheduling || 'lifo';
    validateOneOf(self.scheduling, 'scheduling', ['fifo', 'lifo']);
    self.maxTotalSockets = maxTotalSockets;
    self.totalSocketCount = 0;
    self.agentKeepAliveTimeoutBuffer = typeof buffer === 'number' && buffer >= 0 && buffer < Infinity ? buffer : 1000;
    self[kProxy] = options.proxyEnv
      ? load('http/proxy').routeFor(self.protocol, options.proxyEnv, self.keepAlive || Number.isFinite(self.maxSockets))
      : undefined;
    self.on('free', onFree);
  }

  createConnection(options: AgentOptions, ...rest: [callback?: SocketCallback]): Socket | undefined {
    const proxy = this[kProxy];
    return proxy?.serves(options) ? proxy.connect(options) : createConnection([options, ...rest]);
  }

  getName(options: AgentOptions = {}): string {
    const { host, port, localAddress, family, socketPath } = options;
    const name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    return `${name}${family === 4 || family === 6 ? `:${family}` : ''}${socketPath ? `:${socketPath}` : ''}`;
  }

  addRequest(request: WaitingRequest, target: AgentOptions | string, port?: number, localAddress?: string): void {
    const options = withAgentOptions(
      this,
      request,
      typeof target === 'string' ? { host: target, port, localAddress } : target,
    );
    const name = this.getName(options);
    const socket = takeFreeSocket(this, name);
    if (socket !== undefined) {
      this.reuseSocket(socket, request);
      enter(this.sockets, name, socket);
      assign(this, request, socket);
      return;
    }
    this.sockets[name] ??= [];
    if (this.sockets[name].length < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      openFor(this, request, options);
      return;
    }
    request[kWanted] = options;
    enter(this.requests, name, request);
    // An idle socket of another origin gives up its place.
    if (this.totalSocketCount >= this.maxTotalSockets) Object.values(this.freeSockets)[0]?.[0].destroy();
  }

  createSocket(request: ClientRequest, given: AgentOptions, callback: SocketCallback): void {
    const options = withAgentOptions(this, request, given);
    const name = this.getName(options);
    Object.assign(options, { _agentKey: name, encoding: null });
    if (request.timeout !== undefined) options.timeout = request.timeout;
    if (this.keepAlive) Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    let isAnswered = false;
    const onMade: SocketCallback = (error, socket) => {
      if (isAnswered) return;
      isAnswered = true;
      if (!error && socket) {
        enter(this.sockets, name, socket);
        this.totalSocketCount++;
        watchSocket(this, socket, name, options);
      }
      callback(error, socket);
    };
    const socket = this.createConnection(options, onMade);
    if (socket) onMade(null, socket);
  }

  removeSocket(socket: Socket, options: AgentOptions): void {
    const name = this.getName(options);
    remove(this.sockets, name, socket);
    if (!socket.writable) remove(this.freeSockets, name, socket);
    const hasRoom = (key: string): boolean => (this.sockets[key]?.length ?? 0) < this.maxSockets;
    const next = this.requests[name] ? name : Object.keys(this.requests).find(hasRoom);
    const request = next === undefined ? undefined : takeAt(this.requests, next, 0);
    if (next === undefined || request === undefined) return;
    this.createSocket(request, request[kWanted] ?? options, (error, fresh) => {
      if (error || !fresh) return request.onSocket(fresh, error);
      this.requests[next] ??= [];
      this.requests[next].unshift(request);
      fresh.emit('free');
    });
  }

  keepSocketAlive(socket: Socket): boolean {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    const hint = serverHint(socket);
    const allowed = hint === undefined ? Infinity : hint - this.agentKeepAliveTimeoutBuffer;
    if (allowed <= 0) return false;
    const timeout = Math.min(this.options.timeout || 0, allowed);
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return true;
  }

  reuseSocket(socket: Socket, request: ClientRequest): void {
    socket.removeListener('error', dropIdleSocket);
    request.reusedSocket = true;
    socket.ref?.();
  }

  destroy(): void {
    for (const socket of [...Object.values(this.freeSockets), ...Object.values(this.sockets)].flat()) socket?.destroy();
  }
}

Object.defineProperty(Shape, 'name', { value: 'Agent' });
export type Agent = Shape;
export const Agent = legacyConstructor(Shape);

/** The options of `http.globalAgent` and `https.globalAgent`. */
export function globalAgentOptions(): AgentOptions {
  return {
    keepAlive: true,
    scheduling: 'lifo',
    timeout: 5000,
    proxyEnv: usesEnvironmentProxy() ? process.env : undefined,
  };
}

export const globalAgents: { http: Agent } = { http: new Agent(globalAgentOptions()) };
