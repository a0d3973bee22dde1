import { Buffer } from '../buffer/buffer.ts';
import { ERR_BUFFER_TOO_LARGE } from '../buffer/errors.ts';
import type { ZlibBase } from './streams.ts';

type Callback = (error: Error | null, result?: { buffer: Buffer; engine: ZlibBase }) => void;

/** For the `info` option, which hands the program the stream that did the work. */
export function collect(engine: ZlibBase, input: Uint8Array, callback: Callback): void {
  const chunks: Buffer[] = [];
  let size = 0;
  engine.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > engine._maxOutputLength) engine.destroy(ERR_BUFFER_TOO_LARGE(engine._maxOutputLength));
  });
  engine.on('error', callback);
  engine.on('end', () => {
    engine.close();
    callback(null, { buffer: Buffer.concat(chunks), engine });
  });
  engine.end(input);
}
