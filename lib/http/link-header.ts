import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';

const LINK = /^<[^>\r\n]*>(?:\s*;\s*[^;"\s=]+(?:=(?:"[^"\r\n]*"|[^;"\s]*))?)*$/;

/** The value of the Link header of early hints, from one link or a list. */
export function linkHeader(links: unknown): string {
  const list: unknown[] = Array.isArray(links) ? links : [links];
  for (const link of list) {
    if (typeof link === 'string' && LINK.test(link)) continue;
    const reason = 'must be an array or string of format "</styles.css>; rel=preload; as=style"';
    throw ERR_INVALID_ARG_VALUE('hints', link, reason);
  }
  return list.join(', ');
}
