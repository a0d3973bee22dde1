// The many forms of `http.request`'s arguments, as one checked record.
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateString } from '../core/validate.ts';
import type { AbortSignal } from '../events/abort.ts';
import type { Socket } from '../net/socket.ts';
import { urlToHttpOptions } from '../url/http-options.ts';
import { URL } from '../url/url.ts';
import type { Agent } from './agent.ts';
import { ERR_INVALID_HTTP_TOKEN, ERR_UNESCAPED_CHARACTERS } from './errors.ts';
import { isToken } from './field-rules.ts';
import type { GivenHeaders } from './head.ts';
import type { IncomingMessage } from './incoming.ts';
import type { Strictness } from './strictness.ts';

export type ResponseListener = (response: IncomingMessage) => void;
export type SocketCallback = (error: Error | null | undefined, socket?: Socket) => void;

/** Whatever else it holds goes on to the function that connects. */
export interface RequestOptions extends Strictness {
  _defaultAgent?: Agent;
  agent?: Agent | false | null;
  auth?: string;
  createConnection?(options: RequestOptions, callback: SocketCallback): Socket | undefined;
  defaultPort?: number | string;
  family?: number;
  headers?: GivenHeaders;
  highWaterMark?: number;
  host?: string | null;
  hostname?: string | null;
  localAddress?: string;
  method?: string | null;
  path?: string | null;
  port?: number | string | null;
  protocol?: string;
  servername?: string;
  setDefaultHeaders?: boolean;
  setHost?: boolean;
  signal?: AbortSignal;
  socketPath?: string;
  timeout?: number;
  uniqueHeaders?: string[];
}

export type RequestArguments = [
  target?: string | URL | RequestOptions | ResponseListener,
  options?: RequestOptions | ResponseListener,
  callback?: ResponseListener,
];

/** Any WHATWG URL, a polyfill's included, but not the result of `url.parse`. */
function isUrl(value: unknown): value is URL {
  const { href, protocol, auth, path } = (value ?? {}) as Record<string, unknown>;
  return Boolean(href && protocol) && auth === undefined && path === undefined;
}

/** The options are a new object, and hold only what the caller's had as its own. */
export function readArguments(
  ...[first, second, third]: RequestArguments
): [RequestOptions, ResponseListener | undefined] {
  const url = typeof first === 'string' ? new URL(first) : isUrl(first) ? first : undefined;
  const [given, callback] = url === undefined ? [first, second] : [second, third];
  const base = url && urlToHttpOptions(url);
  if (typeof given === 'function') return [{ ...base }, given];
  return [{ ...base, ...(given as RequestOptions) }, callback as ResponseListener | undefined];
}

export function chooseAgent(options: RequestOptions, fallback: Agent): Agent | undefined {
  const { agent } = options;
  if (agent === false) return new (fallback.constructor as typeof Agent)();
  if (agent === undefined || agent === null)
    return typeof options.createConnection === 'function' ? undefined : fallback;
  if (typeof agent.addRequest === 'function') return agent;
  throw ERR_INVALID_ARG_TYPE('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

export function checkPath(path: unknown): string {
  const text = String(path);
  if (/[^!-\xff]/.test(text)) throw ERR_UNESCAPED_CHARACTERS();
  return text;
}

export function checkHost(options: RequestOptions, key: 'host' | 'hostname'): string | null | undefined {
  const host = options[key];
  if (host === undefined || host === null || typeof host === 'string') return host;
  throw ERR_INVALID_ARG_TYPE(`options.${key}`, ['string', 'undefined', 'null'], host);
}

export function checkMethod({ method }: RequestOptions): string {
  if (method === undefined || method === null || method === '') return 'GET';
  validateString(method, 'options.method');
  if (!isToken(method)) throw ERR_INVALID_HTTP_TOKEN('Method', method);
  return method.toUpperCase();
}

export function authority(host: string, port: unknown, defaultPort?: unknown): string {
  const isBareIpv6 = host.indexOf(':') !== host.lastIndexOf(':') && !host.startsWith('[');
  const name = isBareIpv6 ? `[${host}]` : host;
  return port && Number(port) !== defaultPort ? `${name}:${port}` : name;
}
