// Requests through the proxy that HTTP_PROXY, HTTPS_PROXY and NO_PROXY name.
import { load } from 'eddy:library';
import { Buffer } from '../buffer/buffer.ts';
import type { CodedError } from '../core/errors.ts';
import { isIPv4 } from '../net/address.ts';
import { createConnection } from '../net/connect.ts';
import type { Socket } from '../net/socket.ts';
import { URL } from '../url/url.ts';
import type { AgentOptions } from './agent.ts';
import type { ClientRequest } from './client.ts';
import { authority, type RequestOptions, type SocketCallback } from './client-options.ts';
import { ERR_INVALID_CHAR, ERR_PROXY_INVALID_CONFIG, ERR_PROXY_TUNNEL } from './errors.ts';
import { flatten, type GivenHeaders } from './head.ts';
import type { IncomingMessage } from './incoming.ts';

export type ProxyEnvironment = Record<string, string | undefined>;

const ipv4Number = (address: string): number => address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);

/** Whether one entry of NO_PROXY covers this host. */
function exempts(entry: string, host: string, port: unknown): boolean {
  if (entry === '*' || entry === host || entry === `${host}:${port}`) return true;
  const domain = /^\*?\.(.+)/.exec(entry)?.[1];
  if (domain !== undefined) return host.endsWith(`.${domain}`) || (host === domain && entry[0] === '.');
  const [low, high = ''] = entry.split('-').map((bound) => bound.trim());
  if (![host, low, high].every(isIPv4)) return host.endsWith(`.${entry}`);
  return ipv4Number(low) <= ipv4Number(host) && ipv4Number(host) <= ipv4Number(high);
}

export function proxyUrl(protocol: string, environment: ProxyEnvironment): URL | undefined {
  const name = protocol === 'https:' ? 'https_proxy' : 'http_proxy';
  const text = environment[name] || environment[name.toUpperCase()];
  if (!text) return undefined;
  if (/[\r\n]/.test(text) || !URL.canParse(text)) throw ERR_PROXY_INVALID_CONFIG(`Invalid proxy URL: ${text}`);
  const url = new URL(text);
  return url.protocol === 'http:' || url.protocol === 'https:' ? url : undefined;
}

export function routeFor(protocol: string, environment: ProxyEnvironment, keepAlive: boolean): ProxyRoute | undefined {
  const url = proxyUrl(protocol, environment);
  return url && new ProxyRoute(url, environment.no_proxy || environment.NO_PROXY || '', keepAlive);
}

export class ProxyRoute {
  readonly url: URL;
  readonly #exemptions: string[];
  readonly #headers: Record<string, string> = {};

  constructor(url: URL, exemptions: string, keepAlive: boolean) {
    this.url = url;
    this.#exemptions = exemptions
      .toLowerCase()
      .split(/\s*,\s*/)
      .map((entry) => entry.trim())
      .filter(Boolean);
    if (url.username || url.password) {
      const credentials = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
      this.#headers['proxy-authorization'] = `Basic ${Buffer.from(credentials).toString('base64')}`;
    }
    this.#headers['proxy-connection'] = keepAlive ? 'keep-alive' : 'close';
  }

  serves({ host, port, socketPath }: RequestOptions): boolean {
    const name = (host || 'localhost').toLowerCase();
    return !socketPath && !this.#exemptions.some((entry) => exempts(entry, name, port));
  }

  /** A socket to the proxy itself. */
  connect({ timeout, keepAlive, keepAliveInitialDelay, noDelay }: AgentOptions): Socket {
    const { protocol, hostname, port } = this.url;
    const host = hostname.replace(/^\[|]$/g, '');
    const options = { host, timeout, keepAlive, keepAliveInitialDelay, noDelay };
    if (protocol === 'http:') return createConnection([{ ...options, port: Number(port || 80) }]);
    return load('tls/connect').connect({ ...options, port: Number(port || 443) });
  }

  /** Readdresses a plain request to the proxy. Returns its headers, if the options gave them as a list. */
  redirect(request: ClientRequest, options: RequestOptions): GivenHeaders | undefined {
    if (request.protocol !== 'http:' || !this.serves(options)) return undefined;
    if (request.path.startsWith('/'))
      request.path = `http://${authority(request.host, options.port, 80)}${request.path}`;
    if (Array.isArray(options.headers)) return [...flatten(options.headers), ...flatten(this.#headers)];
    for (const [name, value] of Object.entries(this.#headers)) request.setHeader(name, value);
    return undefined;
  }

  /** Calls back with a socket that leads through the proxy to the host of `options`, ready for TLS. */
  openTunnel(options: AgentOptions, callback: SocketCallback): void {
    for (const key of ['host', 'port'] as const)
      if (/[\r\n]/.test(`${options[key]}`)) throw ERR_INVALID_CHAR(`options.${key}`);
    const target = authority(options.host ?? 'localhost', options.port);
    const proxy = this.url.origin;
    const request = new (load('http/client').ClientRequest)({
      method: 'CONNECT',
      path: target,
      headers: { ...this.#headers, host: target },
      setDefaultHeaders: false,
      timeout: options.timeout,
      createConnection: () => this.connect(options),
    });
    request.on(
      'connect',
      ({ statusCode, statusMessage, httpVersion }: IncomingMessage, socket: Socket, head: Uint8Array) => {
        if (statusCode === 200) {
          if (head.length > 0) socket.unshift(head);
          callback(null, socket);
          return;
        }
        socket.destroy();
        const answer = `HTTP/${httpVersion} ${statusCode} ${statusMessage}`;
        callback(
          Object.assign(ERR_PROXY_TUNNEL(`Failed to establish tunnel to ${target} via ${proxy}: ${answer}`), {
            statusCode,
          }),
        );
      },
    );
    request.on('timeout', () => {
      const error = ERR_PROXY_TUNNEL(`Connection to establish proxy tunnel timed out after ${options.timeout}ms`);
      request.destroy(Object.assign(error, { proxyTunnelTimeout: options.timeout }));
    });
    request.on('error', (error: CodedError) => {
      const isUnanswered = error.code?.startsWith('HPE_') || (error.code === 'ECONNRESET' && !('syscall' in error));
      callback(isUnanswered ? ERR_PROXY_TUNNEL('Connection to establish proxy tunnel ended unexpectedly') : error);
    });
    request.end();
  }
}
