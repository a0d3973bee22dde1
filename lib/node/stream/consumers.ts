import { Blob } from '../../buffer/blob.ts';
import { type Buffer, bufferOver } from '../../buffer/buffer.ts';
import { TextDecoder } from '../../buffer/text-decoder.ts';

type Source = AsyncIterable<string | Uint8Array>;

async function blob(stream: Source): Promise<Blob> {
  const parts = [];
  for await (const chunk of stream) parts.push(chunk);
  return new Blob(parts);
}

async function arrayBuffer(stream: Source): Promise<ArrayBuffer> {
  return (await blob(stream)).arrayBuffer();
}

async function buffer(stream: Source): Promise<Buffer> {
  return bufferOver(await arrayBuffer(stream));
}

async function bytes(stream: Source): Promise<Uint8Array> {
  return new Uint8Array(await arrayBuffer(stream));
}

async function text(stream: Source): Promise<string> {
  const decoder = new TextDecoder();
  let whole = '';
  for await (const chunk of stream)
    whole += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
  return whole + decoder.decode();
}

async function json(stream: Source): Promise<unknown> {
  return JSON.parse(await text(stream));
}

export default { arrayBuffer, blob, buffer, bytes, text, json };
