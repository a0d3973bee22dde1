import { ReadableStream } from '../webstreams/readable.ts';
import { type Content, readChunks } from './blob-content.ts';
import { TextDecoder } from './text-decoder.ts';

export function byteStreamOf(content: Content): ReadableStream<Uint8Array> {
  const chunks = readChunks(content);
  return new ReadableStream({
    type: 'bytes',
    async pull(controller) {
      let { done, value } = await chunks.next();
      while (value?.length === 0) ({ done, value } = await chunks.next());
      if (!done && value) return controller.enqueue(value);
      controller.close();
      controller.byobRequest?.respond(0);
    },
    async cancel() {
      await chunks.return();
    },
  }) as ReadableStream<Uint8Array>;
}

async function* readTexts(content: Content): AsyncGenerator<string, void> {
  const decoder = new TextDecoder();
  for await (const chunk of readChunks(content)) {
    const text = decoder.decode(chunk, { stream: true });
    if (text !== '') yield text;
  }
  const rest = decoder.decode();
  if (rest !== '') yield rest;
}

export function textStreamOf(content: Content): ReadableStream<string> {
  return ReadableStream.from(readTexts(content));
}
