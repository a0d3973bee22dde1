import type { URL } from '../url/url.ts';

export function proxyFor(_url: URL): URL | undefined {
  return undefined;
}
