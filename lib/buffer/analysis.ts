// Questions about text that are answered without converting it.
import * as native from 'native:buffer';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateString } from '../core/validate.ts';
import { encodingId } from './encodings.ts';
import { isTypedArray } from './kinds.ts';

type Input = ArrayBufferView | ArrayBufferLike;

function checked(input: Input): Input {
  if (isTypedArray(input) || native.isAnyArrayBuffer(input)) return input;
  throw ERR_INVALID_ARG_TYPE('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
}

export function isUtf8(input: Input): boolean {
  return native.isUtf8(checked(input));
}

export function isAscii(input: Input): boolean {
  return native.isAscii(checked(input));
}

export function isLatin1(input: string): boolean {
  validateString(input, 'input');
  return native.isLatin1(input);
}

/** The length of the string that these bytes decode to. */
export function stringLength(input: Input, encoding: string): number {
  const size = checked(input).byteLength;
  switch (encodingId(encoding)) {
    case native.kUtf8:
      return native.isUtf8(input) ? native.utf16Length(input) : native.decode(input, native.kUtf8, 0, size).length;
    case native.kUtf16:
      return Math.floor(size / 2);
    case native.kHex:
      return size * 2;
    case native.kBase64:
      return Math.ceil(size / 3) * 4;
    case native.kBase64Url:
      return Math.ceil((size * 4) / 3);
    default:
      return size;
  }
}
