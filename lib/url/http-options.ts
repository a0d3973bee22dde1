import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import type { URL } from './url.ts';

export interface HttpOptions {
  protocol: string;
  hostname: string;
  hash: string;
  search: string;
  pathname: string;
  path: string;
  href: string;
  port?: number;
  auth?: string;
}

/** Properties that the program put on the URL are kept. */
export function urlToHttpOptions(url: URL): HttpOptions {
  if (Object(url) !== url) throw ERR_INVALID_ARG_TYPE('url', 'Object', url);
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  const options: HttpOptions = Object.assign(Object.create(null), url, {
    protocol,
    hostname: hostname?.startsWith('[') ? hostname.slice(1, -1) : hostname,
    hash,
    search,
    pathname,
    path: (pathname ?? '') + (search ?? ''),
    href,
  });
  if (port !== '') options.port = Number(port);
  if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return options;
}
