// The lenient parser of `url.parse`, which follows no standard.
import { toAscii } from 'native:url';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { ERR_INVALID_URL } from './errors.ts';
import { formatParts, isHierarchical, type UrlParts } from './legacy-format.ts';
import { percentEncodeAscii } from './percent.ts';
import { querystring } from './querystring.ts';

/** A path and query with no host or fragment, as a server sees them. They are taken as they are. */
const REQUEST_TARGET = /^\/\/?(?!\/)[^?#@\s]*(?:\?[^#\s]*)?$/;
const PROTOCOL = /^[a-z\d.+-]+:/i;
const ESCAPED = /[\t\n\r "'<>\\^`{|}]/g;
const ENDS_HOST = /[ "%';<>\\^`{|}]/;
const NEVER_IN_HOST = /[\0\t\n\r #%/<>?@\\^|]/;
const PLAIN_HOST = /^[a-z\d._-]*$/;
const LONGEST_HOST = 255;

const isBlank = (unit: number): boolean => unit <= 0x20 || unit === 0xa0 || unit === 0xfeff;

function indexOrEnd(text: string, pattern: RegExp): number {
  const at = text.search(pattern);
  return at < 0 ? text.length : at;
}

/** Trims it, and reads backslashes before the query as slashes. */
function clean(input: string): string {
  let start = 0;
  let end = input.length;
  while (start < end && isBlank(input.charCodeAt(start))) start++;
  while (start < end && isBlank(input.charCodeAt(end - 1))) end--;
  const text = input.slice(start, end);
  if (!text.includes('\\')) return text;
  const pathEnd = indexOrEnd(text, /[?#]/);
  return text.slice(0, pathEnd).replaceAll('\\', '/') + text.slice(pathEnd);
}

/** Sets `hostname` and `port` from `host`. */
export function splitHost(url: UrlParts): void {
  const host = url.host ?? '';
  const portAt = indexOrEnd(host, /:\d*$/);
  if (portAt < host.length - 1) url.port = host.slice(portAt + 1);
  if (portAt > 0) url.hostname = host.slice(0, portAt);
}

function normalizeHostname(name: string, isIpv6: boolean, input: string): string {
  if (!isIpv6 && name.includes(':')) throw ERR_INVALID_ARG_VALUE('url', 'Invalid port in url');
  if (name.length > LONGEST_HOST) return '';
  const lower = name.toLowerCase();
  if (PLAIN_HOST.test(lower)) return lower;
  const ascii = isIpv6 ? lower : toAscii(lower);
  // IDNA can turn a harmless character into a delimiter, and so into another host.
  if (ascii === '' || NEVER_IN_HOST.test(ascii) || (!isIpv6 && /[:[\]]/.test(ascii))) throw ERR_INVALID_URL(input);
  return ascii;
}

/** Returns what follows the host. */
function readAuthority(url: UrlParts, text: string, input: string): string {
  const end = indexOrEnd(text, /[#/?]/);
  const authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const afterUser = authority.slice(at + 1);
  const hostEnd = indexOrEnd(afterUser, ENDS_HOST);
  url.host = afterUser.slice(0, hostEnd);
  splitHost(url);
  const given = url.hostname ?? '';
  const isIpv6 = given.startsWith('[') && given.endsWith(']');
  const name = normalizeHostname(given, isIpv6, input);
  url.host = url.port ? `${name}:${url.port}` : name;
  url.hostname = isIpv6 ? name.slice(1, -1) : name;
  const rest = afterUser.slice(hostEnd) + text.slice(end);
  return isIpv6 && !rest.startsWith('/') ? `/${rest}` : rest;
}

function readPathAndQuery(url: UrlParts, text: string, parsesQuery: boolean): void {
  const at = text.indexOf('?');
  const query = at < 0 ? null : text.slice(at + 1);
  if (at >= 0) url.search = text.slice(at);
  url.query = parsesQuery ? querystring.parse(query) : query;
  url.pathname = (at < 0 ? text : text.slice(0, at)) || null;
}

export function parseInto(url: UrlParts, input: string, parsesQuery: boolean, slashesDenoteHost: boolean): void {
  let rest = clean(input);
  if (!slashesDenoteHost && REQUEST_TARGET.test(rest)) {
    readPathAndQuery(url, rest, parsesQuery);
    url.path = url.href = rest;
    return;
  }
  const protocol = PROTOCOL.exec(rest)?.[0];
  if (protocol !== undefined) {
    url.protocol = protocol.toLowerCase();
    rest = rest.slice(protocol.length);
  }
  if (url.protocol !== 'javascript:') {
    if (rest.startsWith('//') && (slashesDenoteHost || protocol !== undefined || /^\/\/[^@/]+@[^@/]/.test(rest))) {
      url.slashes = true;
      rest = readAuthority(url, rest.slice(2), input);
    } else if (protocol !== undefined && !isHierarchical(protocol)) {
      rest = readAuthority(url, rest, input);
    }
    rest = rest.replace(ESCAPED, percentEncodeAscii);
  }
  const hashAt = rest.indexOf('#');
  if (hashAt >= 0) url.hash = rest.slice(hashAt);
  readPathAndQuery(url, hashAt < 0 ? rest : rest.slice(0, hashAt), parsesQuery);
  if (url.hostname && isHierarchical(url.protocol)) url.pathname ??= '/';
  url.path = (url.pathname ?? '') + (url.search ?? '') || null;
  url.href = formatParts(url);
}
