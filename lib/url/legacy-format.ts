// Putting the parts of a legacy Url back together.
import { percentEncodeAscii } from './percent.ts';
import { type ParsedQuery, querystring } from './querystring.ts';

export interface UrlParts {
  protocol: string | null;
  slashes: boolean | null;
  auth: string | null;
  host: string | null;
  port: string | null;
  hostname: string | null;
  hash: string | null;
  search: string | null;
  query: string | ParsedQuery | null;
  pathname: string | null;
  path: string | null;
  href: string | null;
}

/** Whether URLs of this protocol always have `//`. */
export function isHierarchical(protocol: string | null | undefined): boolean {
  return /^(?:https?|ftp|gopher|file|wss?):?$/.test(protocol ?? '');
}

function formatAuthority({ auth, host, hostname, port }: Partial<UrlParts>): string {
  if (!host && !hostname) return '';
  const user = auth ? `${querystring.escape(auth).replaceAll('%3A', ':')}@` : '';
  if (host) return user + host;
  const name = `${hostname}`;
  const needsBrackets = name.includes(':') && !(name.startsWith('[') && name.endsWith(']'));
  return `${user}${needsBrackets ? `[${name}]` : name}${port ? `:${port}` : ''}`;
}

const startingWith = (mark: string, text: string): string => (text === '' || text[0] === mark ? text : mark + text);

export function formatParts(parts: Partial<UrlParts>): string {
  const protocol = !parts.protocol || parts.protocol.endsWith(':') ? parts.protocol || '' : `${parts.protocol}:`;
  const search = parts.search || startingWith('?', querystring.stringify(parts.query));
  const pathname = (parts.pathname || '').replace(/[#?]/g, percentEncodeAscii);
  const authority = formatAuthority(parts);
  const middle =
    parts.slashes || (authority && isHierarchical(protocol))
      ? `//${authority}${startingWith('/', pathname)}`
      : `${protocol === 'file:' ? '//' : authority}${pathname}`;
  return protocol + middle + startingWith('?', search.replaceAll('#', '%23')) + startingWith('#', parts.hash || '');
}

/** Sets `path` from its two halves. */
export function joinPath(parts: UrlParts): void {
  if (parts.pathname !== null || parts.search !== null) parts.path = (parts.pathname ?? '') + (parts.search ?? '');
}
