// The web's atob and btoa.
import { load } from 'eddy:library';
import { fromStrictBase64, kBadLength, toBase64 } from 'native:buffer';
import { ERR_MISSING_ARGS } from '../core/errors.ts';

function invalid(message = 'Invalid character'): Error {
  return new (load('events/dom-exception').DOMException)(message, 'InvalidCharacterError');
}

export function btoa(input: unknown): string {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('input');
  const encoded = toBase64(`${input}`);
  if (encoded === undefined) throw invalid();
  return encoded;
}

export function atob(input: unknown): string {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('input');
  const result = fromStrictBase64(`${input}`);
  if (typeof result === 'string') return result;
  throw result === kBadLength ? invalid('The string to be decoded is not correctly encoded.') : invalid();
}
