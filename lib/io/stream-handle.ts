// Writes what a Writable holds to a native stream. Each call answers kSent, kQueued or a negative error.
import type { ByteStream } from 'native:byte_stream';
import { writeMany, writeOne } from 'native:stream_writes';
import { Buffer } from '../buffer/buffer.ts';

export interface Written {
  chunk: string | Uint8Array;
  encoding: string;
}

export const isLatin1 = (encoding: string): boolean =>
  encoding === 'latin1' || encoding === 'binary' || encoding === 'ascii';

/** Native code encodes UTF-8 and Latin-1 as it sends. Text in other encodings becomes bytes here. */
export function sendable(chunk: string | Uint8Array, encoding: string): string | Uint8Array {
  if (typeof chunk !== 'string' || encoding === 'utf8' || encoding === 'utf-8' || isLatin1(encoding)) return chunk;
  return Buffer.from(chunk, encoding);
}

export function writeChunk(stream: ByteStream, chunk: string | Uint8Array, encoding: string): number {
  if (typeof chunk !== 'string' || encoding === 'utf8') return writeOne(stream, chunk, false);
  return writeOne(stream, sendable(chunk, encoding), isLatin1(encoding));
}

export function writeChunks(stream: ByteStream, chunks: readonly Written[]): number {
  const items: (string | Uint8Array | boolean)[] = [];
  for (const { chunk, encoding } of chunks) items.push(sendable(chunk, encoding), isLatin1(encoding));
  return writeMany(stream, items);
}

export function sizeOfChunks(chunks: readonly Written[]): number {
  return chunks.reduce((size, { chunk, encoding }) => size + Buffer.byteLength(chunk, encoding), 0);
}
