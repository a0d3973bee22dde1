// process.stdout and process.stderr. Files and terminals are written at once. A pipe may fall behind, and
// what it has yet to take is sent before the process ends.
import { load } from 'eddy:library';
import { descriptorKind, writeDescriptor } from 'native:descriptor';
import { DescriptorStream } from 'native:descriptor_stream';
import { guardStream, obeySignals } from 'native:leaving';
import { isOpen } from 'native:stream_writes';
import { errorName, errorText } from 'native:system';
import { opened } from '../console/output.ts';
import { callError } from '../io/errors.ts';
import { isLatin1, sendable, type Written, writeChunks } from '../io/stream-handle.ts';
import { nextTick } from '../loop/ticks.ts';
import type { Socket } from '../net/socket.ts';
import { beforeLeaving } from '../process/exit.ts';
import { process } from '../process/process.ts';
import { Writable } from '../stream/writable.ts';

type Done = (error?: Error | null) => void;

const fileError = (status: number): Error =>
  Object.assign(callError(status, 'write'), { message: `${errorName(status)}: ${errorText(status)}, write` });

class SyncWriteStream extends Writable {
  fd: number;
  readable = false;

  constructor(fd: number) {
    super({ decodeStrings: false });
    this.fd = fd;
  }

  override _write(chunk: string | Uint8Array, encoding: string, done: Done): void {
    const status = writeDescriptor(this.fd, sendable(chunk, encoding), isLatin1(encoding));
    done(status < 0 ? fileError(status) : null);
  }
}

function openTerminal(fd: number): Socket {
  const stream = new (load('tty/streams').WriteStream)(fd);
  process.on('SIGWINCH', () => stream._refreshSize());
  return stream;
}

function openPipe(fd: number): Socket {
  guardStream(fd);
  const socket = new (load('net/socket').Socket)({ fd, readable: false });
  const handle = socket._handle;
  let flushed = 0;
  beforeLeaving(() => {
    if (!(handle instanceof DescriptorStream && isOpen(handle))) return;
    const waiting = (socket.writableBuffer as Written[]).slice(flushed);
    flushed += waiting.length;
    if (socket.writableLength > 0) obeySignals(true);
    if (handle.flush() === 0) writeChunks(handle, waiting);
  });
  return socket;
}

/** A standard stream outlives `destroy`, since the rest of the program still writes to it. */
function survive(this: Writable, error: Error | null, done: Done): void {
  done(error);
  this._undestroy();
  if (!(this instanceof SyncWriteStream)) nextTick(() => this.emit('close'));
}

export function openOutput(fd: number): Writable {
  opened[fd === 1 ? 'stdout' : 'stderr'] = true;
  const kind = descriptorKind(fd);
  const isPipe = kind === 'PIPE' || kind === 'TCP';
  const stream = (kind === 'TTY' ? openTerminal(fd) : isPipe ? openPipe(fd) : new SyncWriteStream(fd)) as Writable;
  const _type = kind === 'TTY' ? 'tty' : isPipe ? 'pipe' : 'fs';
  return Object.assign(stream, { _type, fd, _isStdio: true, destroySoon: stream.destroy, _destroy: survive });
}
