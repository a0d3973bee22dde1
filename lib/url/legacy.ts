// The URL API that Node had before the WHATWG one.
import { callerScript } from 'native:buffer';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { adoptShape } from '../core/legacy.ts';
import { validateObject, validateString } from '../core/validate.ts';
import { warnDeprecated } from '../process/warnings.ts';
import { domainToUnicode } from './domain.ts';
import { formatParts, type UrlParts } from './legacy-format.ts';
import { parseInto, splitHost } from './legacy-parse.ts';
import { followLink } from './legacy-resolve.ts';
import { URL } from './url.ts';

// biome-ignore lint/correctness/noUnusedVariables: it gives the class below its fields.
interface Shape extends UrlParts {}

class Shape {
  static construct(self: Shape): void {
    self.protocol = null;
    self.slashes = null;
    self.auth = null;
    self.host = null;
    self.port = null;
    self.hostname = null;
    self.hash = null;
    self.search = null;
    self.query = null;
    self.pathname = null;
    self.path = null;
    self.href = null;
  }

  parse(url: string, parseQueryString?: boolean, slashesDenoteHost?: boolean): this {
    validateString(url, 'url');
    parseInto(this, url, Boolean(parseQueryString), Boolean(slashesDenoteHost));
    return this;
  }

  format(): string {
    return formatParts(this);
  }

  resolve(relative: string): string {
    return this.resolveObject(relative).format();
  }

  resolveObject(relative: string | Url): Url {
    const target = Object.assign(new Url(), this);
    followLink(target, toUrl(relative, false, true));
    target.href = target.format();
    return target;
  }

  parseHost(): void {
    splitHost(this);
  }
}

Object.defineProperty(Shape, 'name', { value: 'Url' });

export type Url = Shape;
export const Url = adoptShape(function (this: Shape) {
  Shape.construct(this);
}, Shape);

function toUrl(url: string | Url, parsesQuery?: boolean, slashesDenoteHost?: boolean): Url {
  return url instanceof Url ? url : new Url().parse(url, parsesQuery, slashesDenoteHost);
}

/** Finding the caller is slow, so only the first few are looked at. */
let callersToCheck = 100;

function warnOfParse(): void {
  callersToCheck--;
  if (callerScript()?.includes('/node_modules/')) return;
  callersToCheck = 0;
  warnDeprecated(
    '`url.parse()` behavior is not standardized and prone to errors that have security implications. ' +
      'Use the WHATWG URL API instead. CVEs are not issued for `url.parse()` vulnerabilities.',
    'DEP0169',
  );
}

export function parse(url: string | Url, parseQueryString?: boolean, slashesDenoteHost?: boolean): Url {
  if (callersToCheck > 0) warnOfParse();
  return toUrl(url, parseQueryString, slashesDenoteHost);
}

export function resolve(source: string, relative: string): string {
  return parse(source, false, true).resolve(relative);
}

export function resolveObject(source: string | Url, relative: string | Url): Url | string {
  return source ? parse(source, false, true).resolveObject(relative) : relative;
}

interface FormatOptions {
  auth?: boolean;
  fragment?: boolean;
  search?: boolean;
  unicode?: boolean;
}

function formatStandard(url: URL, options: FormatOptions): string {
  const copy = new URL(url.href);
  if (!(options.auth ?? true)) copy.username = copy.password = '';
  if (!(options.fragment ?? true)) copy.hash = '';
  if (!(options.search ?? true)) copy.search = '';
  const { href, hostname, protocol, username, password } = copy;
  if (!options.unicode || !hostname.includes('xn--')) return href;
  const hostStart = username || password ? href.indexOf('@') + 1 : protocol.length + 2;
  return href.slice(0, hostStart) + domainToUnicode(hostname) + href.slice(hostStart + hostname.length);
}

export function format(urlObject: string | URL | Partial<UrlParts>, options?: FormatOptions): string {
  if (typeof urlObject === 'string') return parse(urlObject).format();
  if (typeof urlObject !== 'object' || urlObject === null) {
    throw ERR_INVALID_ARG_TYPE('urlObject', ['Object', 'string'], urlObject);
  }
  if (!(urlObject instanceof URL)) return formatParts(urlObject);
  if (!options) return urlObject.href;
  validateObject(options, 'options');
  return formatStandard(urlObject, options);
}
