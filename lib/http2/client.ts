import { load } from 'eddy:library';
import * as native from 'native:http2';
import { AbortError, ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { kPromisify } from '../core/properties.ts';
import { validateAbortSignal, validateBoolean, validateNumber, validateObject } from '../core/validate.ts';
import { type AbortSignal, onAbort } from '../events/abort.ts';
import { currentFrame } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import net from '../node/net.ts';
import { warnDeprecated } from '../process/warnings.ts';
import { URL } from '../url/url.ts';
import * as errors from './errors.ts';
import type { Exchange } from './exchange.ts';
import { type HeaderList, type Headers, Outgoing, packHeaders, REQUEST_PSEUDO } from './headers.ts';
import { Link } from './link.ts';
import { checkedOptions, limitOr, type SessionOptions } from './options.ts';
import { clientProbes } from './probes.ts';
import { numbers } from './protocol.ts';
import { Http2Session, kLink } from './session.ts';
import { Http2Stream, kExchange } from './stream.ts';
import type { Transport } from './transport.ts';

interface RequestOptions {
  endStream?: boolean;
  waitForTrailers?: boolean;
  signal?: AbortSignal;
  parent?: number;
  exclusive?: boolean;
  silent?: boolean;
  weight?: number;
}

interface Authority {
  protocol?: string;
  hostname?: string;
  host?: string;
  port?: string | number;
}

interface ConnectOptions extends SessionOptions {
  protocol?: string;
  servername?: string;
  ALPNProtocols?: string[];
  ALPNCallback?: unknown;
  allowHTTP1?: boolean;
  createConnection?(authority: Authority, options: ConnectOptions): Transport;
}

type Listener = (session: ClientHttp2Session, socket: Transport) => void;

const NO_OPTIONS: RequestOptions = {};
const MISDIRECTED = 421;

class ClientHttp2Stream extends Http2Stream {}

class ClientLink extends Link {
  scheme = '';
  authority = '';
  /** What each pending stream will send. */
  readonly #starts: (() => void)[] = [];

  protected accept(id: number, headers: Headers, flags: number, list: string[]): void {
    const stream = new ClientHttp2Stream(this);
    stream[kExchange].headersSent = true;
    stream[kExchange].outputEnded = true;
    stream[kExchange].open(id);
    stream.end();
    if (clientProbes.created.hasSubscribers) clientProbes.created.publish({ stream, headers });
    if (clientProbes.start.hasSubscribers) clientProbes.start.publish({ stream, headers });
    this.session.emit('stream', stream, headers, flags, list);
  }

  override onConnected(): void {
    super.onConnected();
    for (const start of this.#starts.splice(0)) start();
    if (this.isClosed) this.sayGoodbye();
  }

  override onHeaders(id: number, category: number, flags: number, list: string[], sensitive?: string[]): void {
    if (Number(list[1]) === MISDIRECTED && this.transport.isEncrypted) {
      const sent = this.exchanges.get(id)?.sent;
      this.transport.origins().delete(`${sent?.get(':scheme')}://${sent?.get(':authority') ?? sent?.get('host')}`);
    }
    super.onHeaders(id, category, flags, list, sensitive);
  }

  override onAltSvc(id: number, origin: string, value: string): void {
    this.session.emit('altsvc', value, origin, id);
  }

  override onOrigins(origins: string[]): void {
    if (!this.transport.isEncrypted) return;
    const known = this.transport.origins();
    const limit = limitOr(this.options.maxOriginSetSize, 128);
    for (const origin of origins) known.add(origin);
    if (known.size > limit) this.session.destroy(errors.TOO_MANY_ORIGINS(limit));
    else this.session.emit('origin', origins);
  }

  begin(exchange: Exchange, block: string, sequel: number): void {
    if (this.isClosed || this.isDestroyed) {
      const error = this.isDestroyed ? errors.INVALID_SESSION() : errors.GOAWAY_SESSION();
      nextTick(() => exchange.stream.destroy(error));
      return;
    }
    if (this.isConnected) {
      this.#send(exchange, block, sequel);
      return;
    }
    this.pending.add(exchange);
    exchange.stream.cork();
    this.#starts.push(() => this.#send(exchange, block, sequel));
  }

  #send(exchange: Exchange, block: string, sequel: number): void {
    const { stream } = exchange;
    if (stream.destroyed) return;
    const id = this.isClosed ? 0 : native.request(this, block, sequel);
    if (id <= 0) {
      const isSpent = id === numbers.NGHTTP2_ERR_STREAM_ID_NOT_AVAILABLE;
      stream.destroy(id === 0 ? errors.GOAWAY_SESSION() : isSpent ? errors.OUT_OF_STREAMS() : errors.LIBRARY_ERROR(id));
      return;
    }
    const wasPending = this.pending.has(exchange);
    exchange.open(id);
    if (wasPending) stream.uncork();
    stream.emit('ready');
    if (clientProbes.start.hasSubscribers) clientProbes.start.publish({ stream, headers: stream.sentHeaders });
  }
}

/** Fills in the pseudo-headers, and returns the method. */
function completeRequest(request: Outgoing, link: ClientLink): unknown {
  if (request.get(':method') === undefined) request.add(':method', 'GET');
  const method = request.get(':method');
  if (method === 'CONNECT' && request.get(':protocol') === undefined) {
    if (request.get(':authority') === undefined) throw errors.CONNECT_AUTHORITY();
    if (request.get(':scheme') !== undefined) throw errors.CONNECT_SCHEME();
    if (request.get(':path') !== undefined) throw errors.CONNECT_PATH();
    return method;
  }
  if ((request.get(':authority') ?? request.get('host')) === undefined) request.add(':authority', link.authority);
  if (request.get(':scheme') === undefined) request.add(':scheme', link.scheme);
  if (request.get(':path') === undefined) request.add(':path', '/');
  return method;
}

function checkRequestOptions(options: RequestOptions): void {
  validateObject(options, 'options');
  if (options.weight !== undefined) warnDeprecated('Priority signaling has been deprecated as of RFC 9113.', 'DEP0194');
  if (options.parent !== undefined) validateNumber(options.parent, 'options.parent', 0);
  for (const name of ['exclusive', 'silent', 'endStream'] as const) {
    if (options[name] !== undefined) validateBoolean(options[name], `options.${name}`);
  }
  if (options.signal) validateAbortSignal(options.signal, 'options.signal');
}

function followSignal(stream: Http2Stream, signal: AbortSignal): void {
  const abort = (): void => void stream.destroy(new AbortError(undefined, { cause: signal.reason }));
  if (signal.aborted) abort();
  else stream.once('close', onAbort(signal, abort));
}

class ClientHttp2Session extends Http2Session {
  declare [kLink]: ClientLink;

  request(headers?: Headers | HeaderList, options = NO_OPTIONS): ClientHttp2Stream {
    const link = this[kLink];

    const request = new Outgoing(headers);
    const method = completeRequest(request, link);
    if (options !== NO_OPTIONS) checkRequestOptions(options);
    const block = packHeaders(request.fields, REQUEST_PSEUDO, link.isStrict);
    const isEmpty = options.endStream ?? (method === 'GET' || method === 'HEAD' || method === 'DELETE');
    const stream = new ClientHttp2Stream(link);
    const exchange = stream[kExchange];
    exchange.frame = currentFrame();
    exchange.sent = request;
    exchange.headersSent = true;
    exchange.isHead = method === 'HEAD';
    exchange.outputEnded = isEmpty;
    if (options.waitForTrailers) exchange.trailers = 'awaited';
    exchange.touch();
    if (clientProbes.created.hasSubscribers) clientProbes.created.publish({ stream, headers: stream.sentHeaders });
    if (options.signal) followSignal(stream, options.signal);
    link.begin(
      exchange,
      block,
      isEmpty ? native.kNothing : options.waitForTrailers ? native.kBodyAndTrailers : native.kBody,
    );
    if (isEmpty) stream.end();
    return stream;
  }
}

function openSocket(protocol: string, host: string, port: string, options: ConnectOptions): Transport {
  if (protocol === 'http:') return net.connect({ host, port, ...options });
  if (protocol !== 'https:') throw errors.UNSUPPORTED_PROTOCOL(protocol);
  const ALPNProtocols = options.ALPNCallback ? undefined : options.allowHTTP1 ? ['h2', 'http/1.1'] : ['h2'];
  const servername = options.servername ?? (net.isIP(host) ? undefined : host);
  return load('node/tls').default.connect({ host, port, ...options, servername, ALPNProtocols });
}

export function connect(
  target: string | Authority,
  given?: ConnectOptions | Listener,
  listener?: Listener,
): ClientHttp2Session {
  if (typeof given === 'function') [given, listener] = [undefined, given];
  const options = checkedOptions(given);
  const authority: Authority = typeof target === 'string' ? new URL(target) : target;
  if (typeof authority !== 'object' || authority === null) {
    throw ERR_INVALID_ARG_TYPE('authority', ['string', 'Object', 'URL'], authority);
  }
  const protocol = authority.protocol || options.protocol || 'https:';
  const port = `${authority.port || (protocol === 'http:' ? 80 : 443)}`;
  const host = (authority.hostname || authority.host || 'localhost').replace(/^\[(.*)\]$/, '$1');
  const socket =
    typeof options.createConnection === 'function'
      ? options.createConnection(authority, options)
      : openSocket(protocol, host, port, options);
  const session = new ClientHttp2Session();
  const link = new ClientLink(session, false, options, socket);
  const name = options.servername || host;
  link.scheme = protocol.slice(0, -1);
  link.authority = `${net.isIPv6(name) ? `[${name}]` : name}:${port}`;
  session[kLink] = link;
  link.transport.attach();
  if (typeof listener === 'function') session.once('connect', listener);
  return session;
}

const promised = {
  connect: (authority: string | Authority, options?: ConnectOptions) =>
    new Promise((resolve, reject) => {
      const session = connect(authority, options, () => resolve(session.removeListener('error', reject)));
      session.once('error', reject);
    }),
};
Object.defineProperty(connect, kPromisify, { value: promised.connect });
