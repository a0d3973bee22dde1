// A body as a web stream. Most bodies never need to be one, so this loads late.
import { type Content, readChunks } from '../buffer/blob-content.ts';
import { bytesOf, isUint8Array } from '../buffer/kinds.ts';
import { encodeUtf8 } from '../buffer/memory.ts';
import { kCore } from '../webstreams/brand.ts';
import { ByteSource } from '../webstreams/byte-source.ts';
import { type ReadableStream, readableOver } from '../webstreams/readable.ts';
import { Lock, type Source } from '../webstreams/source.ts';
import { Incoming, join } from './incoming.ts';

function sourceOfBytes(bytes: Uint8Array<ArrayBuffer>): Source {
  const source = new ByteSource(0);
  if (bytes.length > 0) source.adopt(bytes);
  source.close();
  return source;
}

export function streamOfIterable(iterable: AsyncIterable<unknown>): ReadableStream<Uint8Array> {
  const iterator = iterable[Symbol.asyncIterator]();
  const source = new ByteSource(0);
  source.producer = {
    async pull() {
      for (;;) {
        const { done, value } = await iterator.next();
        if (done) return source.end();
        const bytes = typeof value === 'string' ? encodeUtf8(value) : new Uint8Array(bytesOf(value as ArrayBufferView));
        if (bytes.length > 0) return source.adopt(bytes);
      }
    },
    cancel: () => iterator.return?.(),
  };
  return readableOver(source.start());
}

export function streamOf(content: string | Uint8Array | Content | Incoming): ReadableStream<Uint8Array> {
  if (content instanceof Incoming) return readableOver(content.toSource());
  if (typeof content === 'string') return readableOver(sourceOfBytes(encodeUtf8(content)));
  // A copy, since clones and redirects share the content.
  return isUint8Array(content)
    ? readableOver(sourceOfBytes(new Uint8Array(content)))
    : streamOfIterable(readChunks(content));
}

/** What `body` gives once the content was taken some other way. */
export function spentStream(): ReadableStream<Uint8Array> {
  const source = sourceOfBytes(new Uint8Array(0));
  source.isDisturbed = true;
  new Lock(source);
  return readableOver(source);
}

export function checkedChunk(chunk: unknown): Uint8Array {
  if (isUint8Array(chunk)) return chunk;
  throw new TypeError('Received non-Uint8Array chunk');
}

/** The stream stays locked. */
export async function collect(stream: ReadableStream<Uint8Array>): Promise<Uint8Array> {
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let result = await reader.read(); !result.done; result = await reader.read()) {
    chunks.push(checkedChunk(result.value));
    size += result.value.length;
  }
  return chunks.length === 1 ? new Uint8Array(chunks[0]) : join(chunks, size);
}

/** Moves what is left of a stream to a new one. The old one reads as used. */
export function handOver(stream: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const next = streamOfIterable(stream);
  stream[kCore].isDisturbed = true;
  return next;
}
