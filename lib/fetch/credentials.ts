import { Buffer } from '../buffer/buffer.ts';
import { percentDecode } from '../url/percent.ts';
import type { URL } from '../url/url.ts';

/** The value of an Authorization field for the user and password in a URL, if it has any. */
export function basicCredentials({ username, password }: URL): string | undefined {
  if (username === '' && password === '') return undefined;
  return `Basic ${Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString('base64')}`;
}
