import { toUnicode } from 'native:url';
import { ERR_MISSING_ARGS } from '../core/errors.ts';
import { URL } from './url.ts';

function parseDomain(domain: unknown): string {
  // The setter leaves the URL as it is when it refuses a host, so two different starts tell that case apart.
  const [first, second] = ['ws://a', 'ws://b'].map(
    (start) => Object.assign(new URL(start), { hostname: domain }).hostname,
  );
  return first === second ? first : '';
}

export function domainToASCII(domain: string): string {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('domain');
  return parseDomain(`${domain}`);
}

export function domainToUnicode(domain: string): string {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('domain');
  return toUnicode(parseDomain(`${domain}`));
}
