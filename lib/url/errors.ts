import { defineError } from '../core/errors.ts';

const invalidUrl = defineError('ERR_INVALID_URL', TypeError, 'Invalid URL');

export function ERR_INVALID_URL(input: string, base?: string): TypeError {
  return Object.assign(invalidUrl(), base === undefined ? { input } : { input, base });
}

export const ERR_INVALID_URL_SCHEME = defineError('ERR_INVALID_URL_SCHEME', TypeError, (schemes: string | string[]) => {
  const choices = [schemes].flat();
  return `The URL must be ${choices.length > 1 ? 'one ' : ''}of scheme ${choices.join(' or ')}`;
});

export const ERR_INVALID_FILE_URL_HOST = defineError(
  'ERR_INVALID_FILE_URL_HOST',
  TypeError,
  'File URL host must be "localhost" or empty on linux',
);

export const ERR_INVALID_FILE_URL_PATH = defineError(
  'ERR_INVALID_FILE_URL_PATH',
  TypeError,
  (rule: string) => `File URL path ${rule}`,
);

export const ERR_INVALID_URI = defineError('ERR_INVALID_URI', URIError, 'URI malformed');
export const ERR_ARG_NOT_ITERABLE = defineError('ERR_ARG_NOT_ITERABLE', TypeError, 'Query pairs must be iterable');

export const ERR_INVALID_TUPLE = defineError(
  'ERR_INVALID_TUPLE',
  TypeError,
  'Each query pair must be an iterable [name, value] tuple',
);
