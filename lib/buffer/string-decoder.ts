import { kBase64, kBase64Url, kUtf8, kUtf16 } from 'native:buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS, ERR_UNKNOWN_ENCODING } from '../core/errors.ts';
import { adoptShape } from '../core/legacy.ts';
import { Buffer } from './buffer.ts';
import { type Encoding, encodingId, normalizeEncoding } from './encodings.ts';
import { bytesOf } from './kinds.ts';
import { sequenceSize, unfinishedUtf8 } from './partial.ts';
import { readText } from './text.ts';

const kState = Symbol('decoderState');

interface State {
  encoding: number;
  /** The start of a character, kept for the next chunk. */
  held: Uint8Array | undefined;
}

const isLeadSurrogate = (bytes: Uint8Array, at: number): boolean => at >= 0 && (bytes[at + 1] & 0xfc) === 0xd8;

function countToHold({ encoding, held }: State, bytes: Uint8Array): number {
  const { length } = bytes;
  if (encoding === kUtf8) return unfinishedUtf8(bytes);
  if (encoding === kBase64 || encoding === kBase64Url) return length % 3;
  if (encoding !== kUtf16) return 0;
  if (length % 2 === 0) return isLeadSurrogate(bytes, length - 2) ? 2 : 0;
  return held !== undefined && length === 3 && isLeadSurrogate(bytes, 0) ? 3 : 1;
}

function wholeSize({ encoding, held }: State): number {
  if (held === undefined) return 0;
  if (encoding === kUtf8) return sequenceSize(held[0]);
  if (encoding !== kUtf16) return 3;
  return held.length === 1 ? 2 : 4;
}

class Shape {
  declare encoding: Encoding;
  declare [kState]: State;

  static construct(self: Shape, encoding?: string | null): void {
    const name = normalizeEncoding(encoding);
    if (name === undefined) throw ERR_UNKNOWN_ENCODING(encoding);
    self.encoding = name;
    self[kState] = { encoding: encodingId(name), held: undefined };
  }

  write(buf: string | ArrayBufferView): string {
    if (typeof buf === 'string') return buf;
    if (!ArrayBuffer.isView(buf)) throw ERR_INVALID_ARG_TYPE('buf', ['Buffer', 'TypedArray', 'DataView'], buf);
    const state = this[kState];
    if (state === undefined) throw ERR_INVALID_THIS('StringDecoder');
    const bytes = state.held === undefined ? bytesOf(buf) : Buffer.concat([state.held, bytesOf(buf)]);
    const end = bytes.length - countToHold(state, bytes);
    state.held = end < bytes.length ? new Uint8Array(bytes.subarray(end)) : undefined;
    return readText(bytes, state.encoding, 0, end);
  }

  end(buf?: string | ArrayBufferView): string {
    const text = buf === undefined ? '' : this.write(buf);
    const state = this[kState];
    const { held } = state;
    state.held = undefined;
    return held === undefined ? text : text + readText(held, state.encoding, 0, held.length);
  }

  text(buf: Uint8Array, offset: number): string {
    this[kState].held = undefined;
    return this.write(buf.slice(offset));
  }

  get lastChar(): Buffer {
    return Buffer.concat([this[kState].held ?? new Uint8Array(0)], 4);
  }

  get lastNeed(): number {
    return wholeSize(this[kState]) - (this[kState].held?.length ?? 0);
  }

  get lastTotal(): number {
    return wholeSize(this[kState]);
  }
}

Object.defineProperty(Shape, 'name', { value: 'StringDecoder' });

export type StringDecoder = Shape;
// Old packages call it on objects that do not inherit from it.
export const StringDecoder = adoptShape(function (this: Shape, encoding?: string | null) {
  Shape.construct(this, encoding);
}, Shape);
