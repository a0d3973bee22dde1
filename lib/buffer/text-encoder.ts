import { load } from 'eddy:library';
import { encodeCounting, kUtf8 } from 'native:buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS } from '../core/errors.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import { validateString } from '../core/validate.ts';
import { isUint8Array } from './kinds.ts';
import { encodeUtf8 } from './memory.ts';
import { writeText } from './text.ts';

export class TextEncoder {
  readonly #encoding = 'utf-8';

  static #check(encoder: unknown): void {
    if (typeof encoder !== 'object' || encoder === null || !(#encoding in encoder))
      throw ERR_INVALID_THIS('TextEncoder');
  }

  get encoding(): string {
    TextEncoder.#check(this);
    return this.#encoding;
  }

  encode(input = ''): Uint8Array<ArrayBuffer> {
    TextEncoder.#check(this);
    return encodeUtf8(`${input}`);
  }

  encodeInto(src: string, dest: Uint8Array): { read: number; written: number } {
    TextEncoder.#check(this);
    validateString(src, 'src');
    if (!isUint8Array(dest)) throw ERR_INVALID_ARG_TYPE('dest', 'Uint8Array', dest);
    if (src.length * 3 <= dest.length)
      return { read: src.length, written: writeText(src, kUtf8, dest, 0, dest.length) };
    const [read, written] = encodeCounting(src, dest);
    return { read, written };
  }

  [kInspect](_depth: number, options: object): string {
    return load('util/inspect').inspect({ encoding: this.encoding }, options);
  }
}

webInterface(TextEncoder);
