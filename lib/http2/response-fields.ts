// The headers and trailers that the compatibility API gathers before it sends them.
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateString } from '../core/validate.ts';
import { ERR_INVALID_HTTP_TOKEN } from '../http/errors.ts';
import { emitWarning } from '../process/warnings.ts';
import * as errors from './errors.ts';
import { type Headers, nameOf, REQUEST_PSEUDO } from './headers.ts';

const warned = new Set<string>();

export function warnUnsupported(message: string): void {
  if (!warned.has(message)) emitWarning(message, 'UnsupportedWarning');
  warned.add(message);
}

export function keyOf(name: string): string {
  validateString(name, 'name');
  return nameOf(name.trim()).key;
}

export function setField(fields: Headers, name: string, value: unknown): void {
  validateString(name, 'name');
  const { key, isValid, isPseudo } = nameOf(name.trim());
  if (isPseudo && REQUEST_PSEUDO.includes(key)) throw errors.PSEUDOHEADER_NOT_ALLOWED();
  if (!isValid && !isPseudo) throw ERR_INVALID_HTTP_TOKEN('Header name', key);
  if (value === undefined || value === null) throw errors.INVALID_HEADER_VALUE(value, key);
  if (isPseudo) throw errors.INVALID_PSEUDOHEADER(key);
  if (key !== 'connection' || value === 'trailers') fields[key] = value;
  else
    warnUnsupported(
      'The provided connection header is not valid, the value will be dropped from the header and will never be in use.',
    );
}

export function appendField(fields: Headers, name: string, value: unknown): void {
  const key = keyOf(name);
  const earlier = fields[key];
  setField(fields, key, value);
  if (earlier !== undefined) fields[key] = [earlier, value].flat();
}

/** The headers of `writeHead` replace those that were set before, but a list may repeat a name. */
export function setFields(fields: Headers, given: Headers | unknown[]): void {
  if (!Array.isArray(given)) {
    for (const name of Object.keys(given)) setField(fields, name, given[name]);
    return;
  }
  const list = Array.isArray(given[0]) ? given.flatMap((pair) => (pair as unknown[]).slice(0, 2)) : given;
  if (list.length % 2 !== 0) throw ERR_INVALID_ARG_VALUE('headers', given);
  for (let i = 0; i < list.length; i += 2) delete fields[keyOf(list[i] as string)];
  for (let i = 0; i < list.length; i += 2) appendField(fields, list[i] as string, list[i + 1]);
}
