import { URL } from '../url/url.ts';
import type { Settings } from './request.ts';

const LONGEST = 4096;

const isTrustworthy = ({ protocol, hostname }: URL): boolean =>
  protocol === 'https:' || /^(?:127(?:\.\d+){3}|\[::1\]|(?:.*\.)?localhost\.?)$/.test(hostname);

/** The Referer that the request's policy allows for `target`. */
export function referrerFor({ referrer, referrerPolicy }: Readonly<Settings>, target: URL): string | undefined {
  const source = URL.parse(referrer);
  if (source === null || !/^https?:$/.test(source.protocol)) return undefined;
  const origin = `${source.origin}/`;
  const path = `${source.origin}${source.pathname}${source.search}`;
  const whole = path.length > LONGEST ? origin : path;
  const isSameOrigin = source.origin === target.origin;
  const isDowngrade = isTrustworthy(source) && !isTrustworthy(target);
  switch (referrerPolicy) {
    case 'no-referrer':
      return undefined;
    case 'unsafe-url':
      return whole;
    case 'origin':
      return origin;
    case 'same-origin':
      return isSameOrigin ? whole : undefined;
    case 'origin-when-cross-origin':
      return isSameOrigin ? whole : origin;
    case 'no-referrer-when-downgrade':
      return isDowngrade ? undefined : whole;
    case 'strict-origin':
      return isDowngrade ? undefined : origin;
    default:
      if (isSameOrigin) return whole;
      return isDowngrade ? undefined : origin;
  }
}
