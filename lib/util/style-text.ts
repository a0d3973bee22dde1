import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBoolean, validateOneOf, validateString } from '../core/validate.ts';
import { process } from '../process/process.ts';
import { colors, type MaybeTerminal, wantsColor } from './colors.ts';

interface StyleOptions {
  validateStream?: boolean;
  stream?: MaybeTerminal;
}

const HEX_COLOR = /^#(?:[\da-f]{3}){1,2}$/i;
const END_OF_WEIGHT = 22;

function codesOf(format: unknown): [on: string | number, off: number] {
  if (typeof format === 'string' && format.startsWith('#')) {
    if (!HEX_COLOR.test(format))
      throw ERR_INVALID_ARG_VALUE('format', format, 'must be a valid hex color (#RGB or #RRGGBB)');
    const digits = format.length === 4 ? format.slice(1).replace(/./g, '$&$&') : format.slice(1);
    return [`38;2;${Uint8Array.fromHex(digits).join(';')}`, 39];
  }
  const codes = typeof format === 'string' ? colors[format] : undefined;
  if (codes === undefined) validateOneOf(format, 'format', Object.getOwnPropertyNames(colors));
  return codes as [number, number];
}

function isStream(value: unknown): boolean {
  return ['pipe', 'write', 'getReader', 'getWriter'].some((method) => typeof Object(value)[method] === 'function');
}

export function styleText(format: string | string[], text: string, options: StyleOptions = {}): string {
  const { validateStream = true } = options;
  validateString(text, 'text');
  validateBoolean(validateStream, 'options.validateStream');
  const stream = validateStream ? (options.stream ?? process.stdout) : undefined;
  if (validateStream && !isStream(stream)) {
    throw ERR_INVALID_ARG_TYPE('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  const styles = (Array.isArray(format) ? format : [format]).filter((name) => name !== 'none').map(codesOf);
  if (validateStream && !wantsColor(stream)) return text;
  let opening = '';
  let closing = '';
  let inner = text;
  for (const [on, off] of styles) {
    const [open, close] = [`\x1b[${on}m`, `\x1b[${off}m`];
    // A nested style's end would end this one too. Bold and dim add up, so theirs has to stay.
    const resume = off === END_OF_WEIGHT ? close + open : open;
    inner = inner.replaceAll(close, (_, at: number, all: string) => (at + close.length < all.length ? resume : close));
    opening += open;
    closing = close + closing;
  }
  return opening + inner + closing;
}
