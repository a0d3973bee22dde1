// `url.resolve`: how a browser of old followed a link. `target` starts as a copy of the base, and is changed in place.
import { isHierarchical, joinPath, type UrlParts } from './legacy-format.ts';

const isRooted = (url: UrlParts): boolean => url.pathname?.startsWith('/') ?? false;
const segmentsOf = (url: UrlParts): string[] => (url.pathname ? url.pathname.split('/') : []);

function takeQuery(target: UrlParts, link: UrlParts): void {
  target.search = link.search;
  target.query = link.query;
}

/** A link such as `//host/path` keeps only the protocol. */
function followHostLink(target: UrlParts, link: UrlParts): void {
  Object.assign(target, link, { protocol: target.protocol });
  if (isHierarchical(target.protocol) && target.hostname && !target.pathname) target.path = target.pathname = '/';
}

/** In a link such as `https:host/path`, the first segment is the host. */
function followProtocolLink(target: UrlParts, link: UrlParts): void {
  if (!isHierarchical(link.protocol)) {
    Object.assign(target, link);
    return;
  }
  let { host, pathname } = link;
  if (!host && link.protocol !== 'file:') {
    const [, first, rest] = /^\/*([^/]*)(.*)$/s.exec(pathname ?? '') as RegExpExecArray;
    host = first;
    pathname = rest.startsWith('//') ? rest.slice(1) : rest || '/';
  }
  const { protocol, auth, port } = link;
  const slashes = target.slashes || link.slashes;
  Object.assign(target, { protocol, auth, port, pathname, slashes, host: host || '', hostname: link.hostname || host });
  takeQuery(target, link);
  joinPath(target);
}

function removeDots(segments: string[], mayRise: boolean): string[] {
  const kept: string[] = [];
  const above: string[] = [];
  for (const segment of segments) {
    if (segment === '..') {
      if (kept.pop() === undefined && mayRise) above.push(segment);
    } else if (segment !== '.') {
      kept.push(segment);
    }
  }
  return [...above, ...kept];
}

/** The segments that the link leads to, before dots are removed. Undefined if it changes only the query. */
function mergeSegments(base: string[], link: string[], linkIsAbsolute: boolean): string[] | undefined {
  if (linkIsAbsolute) return link;
  return link.length > 0 ? [...base.slice(0, -1), ...link] : undefined;
}

function setPathname(target: UrlParts, segments: string[], isAbsolute: boolean): void {
  if (isAbsolute && segments[0] !== '') segments.unshift('');
  target.pathname = segments.length > 0 ? segments.join('/') : null;
  target.path = null;
  joinPath(target);
}

function resolveDots(segments: string[], isAbsolute: boolean, hasHost: boolean): string[] {
  const last = segments.at(-1);
  const isFolder = last === '' || ((last === '.' || last === '..') && (hasHost || segments.length > 1));
  const result = removeDots(segments, !isAbsolute);
  if (isAbsolute && result[0] !== '') result.unshift('');
  if (isFolder && !result.join('/').endsWith('/')) result.push('');
  return result;
}

function followPathLink(target: UrlParts, link: UrlParts): void {
  const linkIsAbsolute = Boolean(link.host) || isRooted(link);
  const isAbsolute = linkIsAbsolute || isRooted(target) || Boolean(target.host && link.pathname);
  const base = segmentsOf(target);
  const merged = mergeSegments(base, segmentsOf(link), linkIsAbsolute);
  if (linkIsAbsolute && link.host !== null) {
    if (target.host !== link.host) target.auth = null;
    Object.assign(target, { host: link.host, hostname: link.hostname, port: link.port });
  }
  if (merged !== undefined || link.search !== null) takeQuery(target, link);
  if (merged === undefined && link.search !== null) {
    joinPath(target);
    return;
  }
  const segments = merged ?? base;
  const resolved = segments.length > 0 ? resolveDots(segments, isAbsolute, Boolean(target.host)) : segments;
  setPathname(target, resolved, resolved.length > 0 && (isAbsolute || Boolean(target.host)));
  if (segments.length === 0) target.path = target.search && `/${target.search}`;
  else target.auth = link.auth || target.auth;
}

/** With a protocol such as `mailto:`, the host counts as the first segment, so a link can replace it. */
function hostAndSegments(url: UrlParts): string[] {
  const segments = segmentsOf(url);
  return url.host ? [url.host, ...segments.slice(segments[0] === '' ? 1 : 0)] : segments;
}

function setOpaqueHost(target: UrlParts, text: string): void {
  const [first, second] = text.split('@');
  const hasUser = first !== '' && second !== undefined;
  if (hasUser) target.auth = first;
  target.host = target.hostname = hasUser ? second : text;
}

function followOpaqueLink(target: UrlParts, link: UrlParts): void {
  const base = hostAndSegments(target);
  const linked = link.protocol ? hostAndSegments(link) : segmentsOf(link);
  const linkIsAbsolute = Boolean(link.host) || isRooted(link);
  const wasAbsolute = linkIsAbsolute || isRooted(target) || Boolean(target.host && link.pathname);
  const merged = mergeSegments(base, linked, linkIsAbsolute);
  if (linkIsAbsolute && link.host !== null && target.host !== link.host) target.auth = null;
  Object.assign(target, { host: '', hostname: '', port: null });
  if (merged !== undefined || link.search !== null) takeQuery(target, link);
  if (merged === undefined && link.search !== null) {
    setOpaqueHost(target, base[0] ?? '');
    joinPath(target);
    return;
  }
  const segments = merged ?? base;
  const isAbsolute = wasAbsolute && (linked[0] === '' || base[0] === '');
  const last = segments.at(-1);
  const resolved = removeDots(segments, !wasAbsolute);
  if (isAbsolute && resolved[0] !== '') resolved.unshift('');
  const isFolder = last === '' || ((last === '.' || last === '..') && segments.length > 1);
  if (isFolder && !resolved.join('/').endsWith('/')) resolved.push('');
  const hasRoot = resolved[0] === '';
  setOpaqueHost(target, hasRoot ? '' : (resolved.shift() ?? ''));
  setPathname(target, resolved, !hasRoot && (isAbsolute || Boolean(target.host && resolved.length > 0)));
  target.auth = link.auth || target.auth;
}

export function followLink(target: UrlParts, link: UrlParts): void {
  target.hash = link.hash;
  if (link.href === '') return;
  if (link.slashes && !link.protocol) followHostLink(target, link);
  else if (link.protocol && link.protocol !== target.protocol) followProtocolLink(target, link);
  else {
    if (target.protocol && !isHierarchical(target.protocol)) followOpaqueLink(target, link);
    else followPathLink(target, link);
    target.slashes ||= link.slashes;
  }
}
