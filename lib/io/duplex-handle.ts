// Makes any Duplex look like a native stream, so that TLS and HTTP run over it.
import { DuplexHandle } from 'native:duplex_handle';
import { isOpen } from 'native:stream_writes';
import { kEndOfFile } from 'native:system';
import { Buffer } from '../buffer/buffer.ts';
import { defineError } from '../core/errors.ts';
import type { Duplex } from '../stream/duplex.ts';
import { EPIPE } from './errors.ts';

const ERR_STREAM_WRAP = defineError('ERR_STREAM_WRAP', Error, 'Stream has StringDecoder set or is in objectMode');

function statusOf(error: unknown): number {
  if (!error) return 0;
  const { errno } = error as { errno?: unknown };
  return typeof errno === 'number' && errno < 0 ? errno : EPIPE;
}

/** Closing the handle destroys `stream`. The caller listens for the stream's 'error' and 'close'. */
export function duplexHandle(stream: Duplex): DuplexHandle {
  const handle = new DuplexHandle();
  const onData = (chunk: unknown): void => {
    if (!ArrayBuffer.isView(chunk) || stream.readableObjectMode) {
      stream.pause().off('data', onData).emit('error', ERR_STREAM_WRAP());
      return;
    }
    handle.pushInput(chunk);
    if (isOpen(handle) && !handle.wantsInput()) stream.pause();
  };
  stream.pause().on('data', onData);
  stream.once('end', () => handle.endInput(kEndOfFile));
  handle.onDemand = (wanted) => void (wanted ? stream.resume() : stream.pause());
  handle.onOutput = (bytes) => {
    const size = bytes.byteLength;
    stream.write(Buffer.from(bytes), (error: unknown) => handle.confirmOutput(size, statusOf(error)));
  };
  handle.onOutputEnd = () => void stream.end(() => handle.confirmOutputEnd(0));
  handle.onRelease = () => void stream.destroy();
  return handle;
}
