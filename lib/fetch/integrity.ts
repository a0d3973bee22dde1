// Subresource Integrity: a response is given out only once all of its body matches a digest.
import { hash } from '../crypto/hash.ts';
import { Body } from './body.ts';
import type { ResponseState } from './response.ts';

const toBase64Url = (digest: string): string => digest.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');

/** Only the strongest algorithm that is named counts. With none that is known, anything matches. */
function matches(content: string | Uint8Array, metadata: string): boolean {
  const entries = [...metadata.matchAll(/(?<!\S)sha(256|384|512)-([^\s?]*)/gi)];
  const bits = Math.max(...entries.map((entry) => Number(entry[1])));
  if (entries.length === 0) return true;
  const actual = hash(`sha${bits}`, content, 'base64url');
  return entries.some((entry) => Number(entry[1]) === bits && toBase64Url(entry[2]) === actual);
}

export async function verify(response: ResponseState, metadata: string): Promise<ResponseState> {
  const content = await response.body?.take();
  if (content === undefined || !matches(content, metadata)) throw new Error('integrity mismatch');
  return { ...response, body: new Body(content) };
}
