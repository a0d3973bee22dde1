// Keeps idle connections for reuse. There is no limit on busy ones: a request that finds none idle opens its own.
import { load } from 'eddy:library';
import type { Socket } from '../net/socket.ts';
import { Connection, type Owner } from './connection.ts';
import { basicCredentials } from './credentials.ts';
import { type Dialed, dial } from './dial.ts';
import { Exchange } from './exchange.ts';
import { proxyFor } from './proxy.ts';
import type { Flow, Receiver, WireRequest } from './wire.ts';

const pools = new Map<string, Pool>();

/** The connections to one origin. It lasts for as long as it has any. */
class Pool implements Owner {
  /** The one used last is at the end. */
  readonly idle: Connection[] = [];
  readonly #key: string;
  #size = 0;

  constructor(key: string) {
    this.#key = key;
    pools.set(key, this);
  }

  adopt(socket: Socket): Connection {
    this.#size++;
    return new Connection(socket, this);
  }

  onIdle(connection: Connection): void {
    this.idle.push(connection);
  }

  onClosed(connection: Connection, wasIdle: boolean): void {
    if (wasIdle) this.idle.splice(this.idle.indexOf(connection), 1);
    if (--this.#size === 0) pools.delete(this.#key);
  }
}

export function send(request: WireRequest, receiver: Receiver): Flow {
  const { url } = request;
  const { origin } = url;
  const proxy = proxyFor(url);
  // A proxy forwards a plain request itself, and opens a tunnel for any other.
  const isForwarded = proxy !== undefined && url.protocol === 'http:' && request.upgrade === undefined;
  const credentials = isForwarded ? basicCredentials(proxy) : undefined;
  if (credentials !== undefined) request.headers.unshift('proxy-authorization', credentials);
  const exchange = new Exchange(request, (isForwarded ? origin : '') + url.pathname + url.search, receiver);

  const key = proxy === undefined ? origin : `${origin} ${proxy.href} ${isForwarded}`;
  const reused = pools.get(key)?.idle.pop();
  if (reused !== undefined) {
    reused.send(exchange);
    return exchange;
  }
  const onDialed: Dialed = (error, socket) => {
    exchange.hangUp = undefined;
    if (socket === undefined) exchange.onError(error);
    else (pools.get(key) ?? new Pool(key)).adopt(socket).send(exchange);
  };
  if (proxy === undefined || isForwarded) exchange.hangUp = dial(proxy ?? url, undefined, onDialed);
  else exchange.hangUp = load('fetch/tunnel').dialThrough(proxy, url, onDialed);
  return exchange;
}
