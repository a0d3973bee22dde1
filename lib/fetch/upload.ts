// Sends a body that comes a chunk at a time, no faster than the socket takes it.
import type { Socket } from '../net/socket.ts';
import type { ReadableStream } from '../webstreams/readable.ts';
import { checkedChunk } from './body-streams.ts';
import { lengthMismatch } from './errors.ts';

export async function* chunksOf(body: AsyncIterable<unknown>): AsyncGenerator<Uint8Array, void> {
  for await (const chunk of body) yield checkedChunk(chunk);
}

/** Settles once the body is sent, or the socket is gone. Without a `length`, the body is sent in chunks. */
export async function upload(
  socket: Socket,
  body: AsyncIterable<unknown>,
  length: number | undefined,
  onChunk: (chunk: Uint8Array) => void,
): Promise<void> {
  const reader = 'getReader' in body ? (body as ReadableStream).getReader() : undefined;
  const iterator = reader ? { next: () => reader.read(), return: () => reader.cancel() } : body[Symbol.asyncIterator]();
  let wake: (() => void) | undefined;
  const onDrain = (): void => wake?.();
  // Cancelling also ends a read that is waiting for the program.
  const onClose = (): void => {
    iterator.return?.().catch(() => {});
    wake?.();
  };
  socket.on('drain', onDrain).on('close', onClose);
  let sent = 0;
  for (let next = await iterator.next(); !next.done && !socket.destroyed; next = await iterator.next()) {
    const chunk = checkedChunk(next.value);
    if (chunk.length === 0) continue;
    sent += chunk.length;
    if (length !== undefined && sent > length) throw lengthMismatch();
    socket.cork();
    if (length === undefined) socket.write(`${chunk.length.toString(16)}\r\n`);
    socket.write(chunk);
    if (length === undefined) socket.write('\r\n');
    socket.uncork();
    onChunk(chunk);
    if (socket.writableNeedDrain)
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
  }
  socket.off('drain', onDrain).off('close', onClose);
  if (socket.destroyed) return;
  if (length === undefined) socket.write('0\r\n\r\n');
  else if (sent < length) throw lengthMismatch();
}
