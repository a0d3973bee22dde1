// The eight parts of a URL as patterns see them: their normal forms, and what a base URL fills in.
import { escapePattern } from './pattern-component.ts';
import { URL } from './url.ts';

export const PARTS = ['protocol', 'username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash'] as const;
export type PartName = (typeof PARTS)[number];
export type Parts = Partial<Record<PartName, string>>;
export type Init = Parts & { baseURL?: string };

export const DEFAULT_PORTS = new Map(
  Object.entries({ ftp: '21', file: '', http: '80', https: '443', ws: '80', wss: '443' }),
);

export function partsOf(url: URL): Required<Parts> {
  const { protocol, username, password, hostname, port, pathname, search, hash } = url;
  return {
    protocol: protocol.slice(0, -1),
    username,
    password,
    hostname,
    port,
    pathname,
    search: search.slice(1),
    hash: hash.slice(1),
  };
}

const viaSetter = (name: PartName, value: string, start = 'https://a/'): string =>
  Object.assign(new URL(start), { [name]: value })[name];

function refuse(name: string, value: string): never {
  throw new TypeError(`"${value}" is not a valid ${name}`);
}

/** Each takes text that is not empty. */
export const normalizers = {
  protocol: (value: string) => new URL(`${value}://a`).protocol.slice(0, -1),
  username: (value: string) => viaSetter('username', value),
  password: (value: string) => viaSetter('password', value),
  search: (value: string) => viaSetter('search', `?${value}`, 'other://a').slice(1),
  hash: (value: string) => viaSetter('hash', `#${value}`).slice(1),
  opaquePath: (value: string) => new URL(`other:-${value}`).pathname.slice(1),
  ipv6: (value: string) => (/^[\da-f[\]:]*$/i.test(value) ? value.toLowerCase() : refuse('IPv6 address', value)),

  hostname(value: string): string {
    // A setter that refuses a value leaves the URL as it was.
    const hostname = viaSetter('hostname', value);
    return hostname === viaSetter('hostname', value, 'https://b/') ? hostname : refuse('hostname', value);
  },

  port: (value: string) => viaSetter('port', value, 'other://a') || refuse('port', value),

  pathname(value: string): string {
    return value.startsWith('/') ? viaSetter('pathname', value) : viaSetter('pathname', `/-${value}`).slice(2);
  },
};

/** A part comes from the base only if neither it nor any that ranks above it is given. */
function inherit(init: Init, base: URL, isPattern: boolean): Parts {
  const inherited: Parts = {};
  const fromBase = partsOf(base);
  const take = (names: readonly PartName[]): void => {
    for (const name of names) {
      if (init[name] !== undefined) return;
      inherited[name] = isPattern ? escapePattern(fromBase[name]) : fromBase[name];
    }
  };
  take(['protocol', 'hostname', 'port', 'pathname', 'search', 'hash']);
  if (!isPattern) take(['protocol', 'hostname', 'port', 'username', 'password']);
  const { pathname } = init;
  if (pathname !== undefined && fromBase.pathname.startsWith('/')) {
    const isAbsolute = (isPattern ? /^[\\{]?\// : /^\//).test(pathname);
    const folder = fromBase.pathname.replace(/[^/]*$/, '');
    inherited.pathname = isAbsolute ? pathname : (isPattern ? escapePattern(folder) : folder) + pathname;
  }
  return inherited;
}

export function resolveParts(init: Init, isPattern: boolean): Parts {
  const given: Parts = {
    ...init,
    protocol: init.protocol?.replace(/:$/, ''),
    search: init.search?.replace(/^\?/, ''),
    hash: init.hash?.replace(/^#/, ''),
  };
  const inherited = init.baseURL === undefined ? {} : inherit(init, new URL(init.baseURL), isPattern);
  const parts: Parts = {};
  for (const name of PARTS) {
    const value = inherited[name] ?? given[name];
    const isOpaque = name === 'pathname' && parts.protocol && !DEFAULT_PORTS.has(parts.protocol);
    const isRaw = isPattern || !value || given[name] === undefined;
    parts[name] = isRaw ? value : normalizers[isOpaque ? 'opaquePath' : name](value);
  }
  if (parts.port !== undefined && parts.port === DEFAULT_PORTS.get(parts.protocol ?? '')) parts.port = '';
  return parts;
}
