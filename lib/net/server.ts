import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { StreamSocket } from 'native:stream_socket';
import { kIpv6Only, kReusePort, Tcp } from 'native:tcp';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateAbortSignal, validateNumber, validatePort } from '../core/validate.ts';
import { channel } from '../diagnostics/channel.ts';
import type { AbortSignal } from '../events/abort.ts';
import { EventEmitter } from '../events/emitter.ts';
import { addressError, callError, checked, listenError } from '../io/errors.ts';
import { onBehalfOf } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import { getDefaultHighWaterMark } from '../stream/state.ts';
import { type AddressInfo, isBlocked, isIP, isSocketPath, normalizeArguments, validateBlockList } from './address.ts';
import type { BlockList } from './block-list.ts';
import { draining, kDrain } from './drain-hook.ts';
import { ERR_SERVER_ALREADY_LISTEN, ERR_SERVER_NOT_RUNNING } from './errors.ts';
import { type Listener, openListener, sharing, type Where } from './listener.ts';
import { acceptSocket, type Socket } from './socket.ts';
import { kOwner } from './socket-state.ts';

export interface ServerOptions {
  allowHalfOpen?: boolean;
  pauseOnConnect?: boolean;
  noDelay?: boolean;
  keepAlive?: boolean;
  keepAliveInitialDelay?: number;
  highWaterMark?: number;
  blockList?: BlockList;
}

interface ListenOptions {
  port?: unknown;
  host?: string;
  path?: string;
  fd?: number;
  handle?: object;
  _handle?: object;
  backlog?: number;
  exclusive?: boolean;
  ipv6Only?: boolean;
  reusePort?: boolean;
  readableAll?: boolean;
  writableAll?: boolean;
  signal?: AbortSignal;
}

/** A child process that was sent some of a server's connections. */
export interface Borrower {
  count(callback: (error: Error | null, count?: number) => void): void;
  whenEmpty(callback: () => void): void;
}

export const kBorrowers = Symbol('borrowers');

const DEFAULT_BACKLOG = 511;
const drains = hasOption('--drain');
const serverSockets = channel('net.server.socket');
const listenStarts = channel('tracing:net.server.listen:asyncStart');
const listenEnds = channel('tracing:net.server.listen:asyncEnd');
const listenErrors = channel('tracing:net.server.listen:error');

export type Server = InstanceType<typeof Server>;
export const Server = legacyConstructor(
  class Server extends EventEmitter {
    declare _handle: Listener | null;
    declare _connections: number;
    declare _unref: boolean;
    /** Changes with each `listen` and `close`, so that a late answer to an earlier one is dropped. */
    declare _listeningId: number;
    declare _pipeName?: string;
    declare _connectionKey?: string;
    declare allowHalfOpen: boolean;
    declare pauseOnConnect: boolean;
    declare noDelay: boolean;
    declare keepAlive: boolean;
    /** In seconds. */
    declare keepAliveInitialDelay: number;
    declare highWaterMark: number;
    declare maxConnections?: number;
    declare dropMaxConnection?: boolean;
    declare blockList?: BlockList;
    declare [kBorrowers]?: Set<Borrower>;

    static override construct(
      self: Server,
      first?: ServerOptions | ((socket: never) => void),
      second?: (socket: never) => void,
    ): void {
      EventEmitter.call(self);
      const [options, listener] = typeof first === 'function' ? [{}, first] : [first ?? {}, second];
      if (typeof options !== 'object') throw ERR_INVALID_ARG_TYPE('options', 'Object', options);
      const { keepAliveInitialDelay = 0, highWaterMark = -1, blockList } = options as ServerOptions;
      validateNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
      validateNumber(highWaterMark, 'options.highWaterMark');
      if (typeof listener === 'function') self.on('connection', listener);
      self._connections = 0;
      self._handle = null;
      self._unref = false;
      self._listeningId = 1;
      for (const name of ['allowHalfOpen', 'pauseOnConnect', 'noDelay', 'keepAlive'] as const) {
        self[name] = Boolean((options as ServerOptions)[name]);
      }
      self.keepAliveInitialDelay = (Math.max(keepAliveInitialDelay, 0) / 1000) | 0;
      self.highWaterMark = highWaterMark >= 0 ? Math.floor(highWaterMark) : getDefaultHighWaterMark(false);
      if (blockList) self.blockList = validateBlockList(blockList, 'options.blockList');
    }

    listen(...args: unknown[]): this {
      const [options, callback] = normalizeArguments<ListenOptions>(args);
      if (this._handle) throw ERR_SERVER_ALREADY_LISTEN();
      if (listenStarts.hasSubscribers) listenStarts.publish({ server: this, options });
      if (callback) this.once('listening', callback);
      const backlog = options.backlog || [args[1], args[2]].map(Number).find((number) => number > 0) || undefined;
      this._listeningId++;
      listenAsAsked(this, options, backlog, args.length === 0 || typeof args[0] === 'function');
      return this;
    }

    get _workers(): Borrower[] {
      return [...(this[kBorrowers] ?? [])];
    }

    get listening(): boolean {
      return Boolean(this._handle);
    }

    address(): AddressInfo | string | null {
      if (!this._handle?.getsockname) return this._pipeName ?? null;
      const name = {};
      checked(this._handle.getsockname(name), 'address');
      return name;
    }

    getConnections(callback: (error: Error | null, count?: number) => void): this {
      const counts = this._workers.map(
        (borrower) =>
          new Promise<number>((resolve, reject) =>
            borrower.count((error, count = 0) => (error ? reject(error) : resolve(count))),
          ),
      );
      const own = this._connections;
      if (counts.length === 0) nextTick(callback, null, own);
      else {
        Promise.all(counts).then(
          (all) =>
            nextTick(
              callback,
              null,
              all.reduce((sum, count) => sum + count, own),
            ),
          (error: Error) => nextTick(callback, error),
        );
      }
      return this;
    }

    close(callback?: (error?: Error) => void): this {
      this._listeningId++;
      if (typeof callback === 'function') {
        this.once('close', this._handle || draining.hasBegun ? callback : () => callback(ERR_SERVER_NOT_RUNNING()));
      }
      // Closing resets the connections that the kernel has completed and we have yet to take.
      if (draining.hasBegun && this._handle instanceof StreamSocket) this._handle.acceptWaiting();
      this._handle?.close();
      this._handle = null;
      const borrowers = this[kBorrowers];
      for (const borrower of borrowers ?? []) {
        borrower.whenEmpty(() => borrowers?.delete(borrower) && this._emitCloseIfDrained());
      }
      this._emitCloseIfDrained();
      return this;
    }

    _emitCloseIfDrained(): void {
      if (!this._handle && !this._connections && !this[kBorrowers]?.size) nextTick(() => this.emit('close'));
    }

    [kDrain](): void {
      if (this._handle) Server.prototype.close.call(this);
    }

    async [Symbol.asyncDispose](): Promise<void> {
      if (!this._handle) return;
      await new Promise<void>((resolve, reject) => this.close((error) => (error ? reject(error) : resolve())));
    }

    [Symbol.for('nodejs.rejection')](error: Error, event: string, socket: Socket): void {
      if (event === 'connection') socket.destroy(error);
      else this.emit('error', error);
    }

    ref(): this {
      this._unref = false;
      this._handle?.ref();
      return this;
    }

    unref(): this {
      this._unref = true;
      this._handle?.unref();
      return this;
    }
  },
);

function listenAsAsked(server: Server, options: ListenOptions, backlog: number | undefined, hasNoPort: boolean): void {
  const given = options._handle ?? options.handle ?? options;
  if (given instanceof StreamSocket || 'isPipe' in given) {
    const { adopt, pathOf } = load('net/bound-socket');
    server._pipeName = pathOf(given);
    serve(server, { address: null, port: -1, backlog }, given instanceof StreamSocket ? given : adopt(given));
    return;
  }
  closeOnAbort(server, options.signal);
  const { fd, host, path, readableAll, writableAll } = given as ListenOptions;
  const isExclusive = Boolean(options.exclusive || options.reusePort);
  const port =
    hasNoPort || options.port === null || ('port' in options && options.port === undefined) ? 0 : options.port;
  if (typeof fd === 'number' && fd >= 0) {
    open(server, { address: null, port: -1, fd, backlog }, false);
  } else if (typeof port === 'number' || typeof port === 'string') {
    const flags = (options.ipv6Only === true ? kIpv6Only : 0) | (options.reusePort === true ? kReusePort : 0);
    const where = { address: null, port: validatePort(port, 'options.port'), flags, backlog };
    if (host) findHost(server, host, (address) => open(server, { ...where, address }, isExclusive));
    else open(server, where, isExclusive);
  } else if (path && isSocketPath(path)) {
    if (path.startsWith('\0') && (readableAll || writableAll)) {
      const reason = 'can not set readableAll or writableAllt to true when path is abstract unix socket';
      throw ERR_INVALID_ARG_VALUE('options', options, reason);
    }
    server._pipeName = path;
    const access = { readableAll: readableAll === true, writableAll: writableAll === true };
    open(server, { address: path, port: -1, backlog, ...access }, isExclusive);
  } else {
    const hasEither = 'port' in options || 'path' in options;
    throw ERR_INVALID_ARG_VALUE('options', options, hasEither ? undefined : 'must have the property "port" or "path"');
  }
}

function closeOnAbort(server: Server, signal: AbortSignal | undefined): void {
  validateAbortSignal(signal, 'options.signal');
  if (signal === undefined) return;
  const close = (): void => void server.close();
  if (signal.aborted) {
    nextTick(close);
    return;
  }
  signal.addEventListener('abort', close, { once: true });
  server.once('close', () => signal.removeEventListener('abort', close));
}

function findHost(server: Server, host: string, use: (address: string) => void): void {
  const id = server._listeningId;
  const onFound = (error: Error | null, found: { address: string }[] = []): void => {
    if (id !== server._listeningId) return;
    if (error) server.emit('error', error);
    else use((found.find(({ address }) => !/^fe[89ab].:/i.test(address)) ?? found[0]).address); // Link-local last.
  };
  if (typeof host === 'string' && isIP(host)) nextTick(onFound, null, [{ address: host }]);
  else load('node/dns').default.lookup(host, { all: true }, onFound);
}

function open(server: Server, where: Where, isExclusive: boolean): void {
  const id = server._listeningId;
  if (sharing.request && !isExclusive) {
    sharing.request(server, where, (result) => {
      if (id !== server._listeningId) typeof result === 'number' || result.close();
      else if (typeof result === 'number')
        server.emit('error', addressError(result, 'bind', where.address, where.port));
      else serve(server, where, result);
    });
    return;
  }
  let opened: Listener | number;
  try {
    opened = openListener(where);
  } catch (denial) {
    failToListen(server, denial as Error);
    return;
  }
  serve(server, where, opened);
}

function failToListen(server: Server, error: Error): void {
  if (listenErrors.hasSubscribers) listenErrors.publish({ server, error });
  nextTick(() => server.emit('error', error));
}

function serve(server: Server, where: Where, listener: Listener | number): void {
  const address = where.address ?? (where.port < 0 ? null : '::');
  const status = typeof listener === 'number' ? listener : listener.listen(where.backlog || DEFAULT_BACKLOG);
  if (typeof listener === 'number' || status < 0) {
    if (typeof listener !== 'number') listener.close();
    failToListen(server, listenError(status, address, where.fd === undefined ? where.port : undefined));
    return;
  }
  server._handle = listener;
  Reflect.set(listener, kOwner, server);
  server._connectionKey = `${isIP(address) || -1}:${address}:${where.port}`;
  listener.onconnection = (status, client) => {
    if (client) welcome(server, client);
    else server.emit('error', callError(status, 'accept'));
  };
  if (server._unref) listener.unref();
  if (drains) load('net/drain').watchServer(server);
  if (listenEnds.hasSubscribers) listenEnds.publish({ server });
  onBehalfOf(listener, () => nextTick(() => server._handle && server.emit('listening')));
}

function nameOf(client: StreamSocket, side: 'getsockname' | 'getpeername'): AddressInfo {
  const name = {};
  if (client instanceof Tcp) client[side](name);
  return name;
}

function drop(server: Server, client: StreamSocket): void {
  const { address: localAddress, port: localPort, family: localFamily } = nameOf(client, 'getsockname');
  const { address: remoteAddress, port: remotePort, family: remoteFamily } = nameOf(client, 'getpeername');
  const ends = { __proto__: null, localAddress, localPort, localFamily, remoteAddress, remotePort, remoteFamily };
  client.close();
  if (client instanceof Tcp) server.emit('drop', ends);
  else server.emit('drop');
}

function welcome(server: Server, client: StreamSocket): void {
  if (server.maxConnections != null && server._connections >= server.maxConnections) {
    drop(server, client);
  } else if (server.blockList && isBlocked(server.blockList, nameOf(client, 'getpeername').address ?? '')) {
    client.close();
  } else {
    const socket = acceptSocket(server, client);
    server._connections++;
    server.emit('connection', socket);
    if (serverSockets.hasSubscribers) serverSockets.publish({ socket });
  }
}
