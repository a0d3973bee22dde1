import { Buffer } from '../buffer/buffer.ts';
import { URL } from '../url/url.ts';
import type { RequestState } from './request.ts';

export const MAX_REDIRECTS = 20;

const BODY_FIELDS = ['content-encoding', 'content-language', 'content-location', 'content-type', 'content-length'];
const CREDENTIAL_FIELDS = ['authorization', 'proxy-authorization', 'cookie', 'host'];

/** Turns `request` into the one that a redirect asks for, or throws why it may not be followed. */
export function redirect(request: RequestState, status: number, location: string): void {
  // Servers put raw UTF-8 in Location, which browsers accept.
  const url = new URL(Buffer.from(location, 'latin1').toString(), request.url);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') throw new Error('URL scheme must be a HTTP(S) scheme');
  if (url.username !== '' || url.password !== '') throw new Error('cross origin not allowed for request mode "cors"');
  const { method, headers, body } = request;
  if (status !== 303 && body !== null && body.stored === undefined)
    throw new Error('a streamed body cannot be sent again');
  if (status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST') {
    request.method = 'GET';
    request.body = null;
    for (const key of BODY_FIELDS) headers.delete(key);
  }
  if (url.origin !== request.url.origin) for (const key of CREDENTIAL_FIELDS) headers.delete(key);
  request.url = url;
}
