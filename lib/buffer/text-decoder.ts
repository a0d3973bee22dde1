import { load } from 'eddy:library';
import { isAnyArrayBuffer, isUtf8, kUtf8 } from 'native:buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS } from '../core/errors.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import { Buffer } from './buffer.ts';
import type { Decoder } from './charsets.ts';
import { ERR_ENCODING_INVALID_ENCODED_DATA, ERR_ENCODING_NOT_SUPPORTED } from './errors.ts';
import { bytesOf } from './kinds.ts';
import { unfinishedUtf8 } from './partial.ts';
import { readText } from './text.ts';

const NO_BYTES = new Uint8Array(0);

/** Whether more bytes could still make a character of this start. If not, the standard wants the error now. */
function canBeFinished(bytes: Uint8Array, start: number): boolean {
  const lead = bytes[start];
  if (lead < 0xc2 || lead > 0xf4) return false;
  if (start + 1 === bytes.length) return true;
  const second = bytes[start + 1];
  if (lead === 0xe0 || lead === 0xed) return second >= 0xa0 === (lead === 0xe0);
  return (lead !== 0xf0 && lead !== 0xf4) || second >= 0x90 === (lead === 0xf0);
}

class Utf8Decoder implements Decoder {
  readonly #fatal: boolean;
  #held: Uint8Array | undefined;

  constructor(fatal: boolean) {
    this.#fatal = fatal;
  }

  decode(chunk: Uint8Array, flush: boolean): string | undefined {
    const bytes = this.#held === undefined ? chunk : Buffer.concat([this.#held, chunk]);
    let end = bytes.length - (flush ? 0 : unfinishedUtf8(bytes));
    if (end < bytes.length && !canBeFinished(bytes, end)) end = bytes.length;
    const isCut = end < bytes.length;
    this.#held = undefined;
    if (this.#fatal && !isUtf8(isCut ? bytes.subarray(0, end) : bytes)) return undefined;
    if (isCut) this.#held = new Uint8Array(bytes.subarray(end));
    return readText(bytes, kUtf8, 0, end);
  }
}

function validateOptions(options: unknown): void {
  if (options !== undefined && options !== null && Object(options) !== options) {
    throw ERR_INVALID_ARG_TYPE('options', 'Object', options);
  }
}

function nameOf(label: string): string {
  if (label === 'utf-8' || label === 'utf8') return 'utf-8';
  const name = load('buffer/charset-labels').charsetOf(
    /^[\t\n\f\r ]*([!-~]*)[\t\n\f\r ]*$/.exec(label)?.[1].toLowerCase() ?? '',
  );
  if (name === undefined) throw ERR_ENCODING_NOT_SUPPORTED(label);
  return name;
}

export class TextDecoder {
  readonly #encoding: string;
  readonly #fatal: boolean;
  readonly #ignoreBOM: boolean;
  readonly #decoder: Decoder;
  #isAtStart = true;

  constructor(encoding = 'utf-8', options: { fatal?: boolean; ignoreBOM?: boolean } | null | undefined = undefined) {
    const label = `${encoding}`;
    validateOptions(options);
    const name = nameOf(label);
    this.#encoding = name;
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
    this.#decoder =
      name === 'utf-8' ? new Utf8Decoder(this.#fatal) : load('buffer/charsets').makeDecoder(name, this.#fatal);
  }

  static #checked(decoder: unknown): TextDecoder {
    if (typeof decoder === 'object' && decoder !== null && #decoder in decoder) return decoder;
    throw ERR_INVALID_THIS('TextDecoder');
  }

  decode(
    input: ArrayBufferView | ArrayBufferLike = NO_BYTES,
    options: { stream?: boolean } | null | undefined = undefined,
  ): string {
    TextDecoder.#checked(this);
    if (!ArrayBuffer.isView(input) && !isAnyArrayBuffer(input)) {
      throw ERR_INVALID_ARG_TYPE('input', ['ArrayBuffer', 'SharedArrayBuffer', 'ArrayBufferView'], input);
    }
    validateOptions(options);
    const flush = !options?.stream;
    const text = this.#decoder.decode(bytesOf(input), flush);
    const wasAtStart = this.#isAtStart;
    this.#isAtStart = flush || text === undefined || (wasAtStart && text === '');
    if (text === undefined) throw ERR_ENCODING_INVALID_ENCODED_DATA(this.#encoding);
    const hasMark = wasAtStart && text !== '' && text.charCodeAt(0) === 0xfeff;
    return hasMark && !this.#ignoreBOM && this.#encoding.startsWith('utf-') ? text.slice(1) : text;
  }

  get encoding(): string {
    return TextDecoder.#checked(this).#encoding;
  }

  get fatal(): boolean {
    return TextDecoder.#checked(this).#fatal;
  }

  get ignoreBOM(): boolean {
    return TextDecoder.#checked(this).#ignoreBOM;
  }

  [kInspect](depth: number | null, options: object): string | this {
    const { encoding, fatal, ignoreBOM } = TextDecoder.#checked(this);
    if (depth !== null && depth < 0) return this;
    return `${this.constructor.name} ${load('util/inspect').inspect({ encoding, fatal, ignoreBOM }, options)}`;
  }
}

webInterface(TextDecoder);
