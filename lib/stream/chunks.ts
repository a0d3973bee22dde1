import { Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';

/** The same memory as a Buffer, or undefined for what is no view. */
export function asBuffer(chunk: unknown): Buffer | undefined {
  if (chunk instanceof Buffer) return chunk as Buffer;
  return ArrayBuffer.isView(chunk) ? bufferOver(chunk.buffer, chunk.byteOffset, chunk.byteLength) : undefined;
}

export const invalidChunk = (chunk: unknown): Error =>
  ERR_INVALID_ARG_TYPE('chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);
