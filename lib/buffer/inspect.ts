import { decode, kHex, namedKeys } from 'native:buffer';
import { inspect } from '../util/inspect.ts';
import { limits } from './limits.ts';

const BARE_PREFIX = '[Object: null prototype] { ';

function describeProperties(bytes: Uint8Array, options: { showHidden?: boolean }): string {
  const keys = namedKeys(bytes, options.showHidden === true);
  if (keys.length === 0) return '';
  const properties: object = Object.create(null);
  for (const key of keys) Reflect.set(properties, key, Reflect.get(bytes, key));
  return inspect(properties, { ...options, breakLength: Infinity, compact: true }).slice(BARE_PREFIX.length, -2);
}

export function inspectBuffer(bytes: Uint8Array, options: object | undefined): string {
  const shown = Math.floor(Math.min(limits.inspectedBytes, bytes.length));
  const rest = bytes.length - shown;
  let text = decode(bytes, kHex, 0, shown).replace(/..(?!$)/g, '$& ');
  if (rest > 0) text += ` ... ${rest} more byte${rest > 1 ? 's' : ''}`;
  const parts = [text, options ? describeProperties(bytes, options) : ''];
  return `<${bytes.constructor?.name ?? 'Buffer'} ${parts.filter(Boolean).join(', ')}>`;
}
