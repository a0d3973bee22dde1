import { load } from 'eddy:library';
import { parseEnv as parsePairs, readEnvFile } from 'native:cli';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateString } from '../core/validate.ts';
import { process } from '../process/process.ts';
import { toPathIfFileURL } from '../url/file-url.ts';

/** `util.parseEnv`. */
export function parseEnv(content: string): Record<string, string> {
  validateString(content, 'content');
  return Object.setPrototypeOf(Object.fromEntries(parsePairs(content)), null);
}

/** `process.loadEnvFile`. Variables that are set keep their values. */
export function loadEnvFile(given: unknown): void {
  const path = toPathIfFileURL(given ?? '.env');
  if (typeof path !== 'string' && !(path instanceof Uint8Array)) {
    throw ERR_INVALID_ARG_TYPE('path', ['string', 'Buffer', 'URL'], path);
  }
  const text = typeof path === 'string' ? path : load('buffer/buffer').Buffer.from(path).toString();
  for (const [name, value] of readEnvFile(text)) {
    if (!Object.hasOwn(process.env, name)) process.env[name] = value;
  }
}
