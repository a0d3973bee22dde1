// process.stdin. It keeps the process alive only while the program reads it.
import { load } from 'eddy:library';
import { descriptorKind } from 'native:descriptor';
import { guardStream } from 'native:leaving';
import { nextTick } from '../loop/ticks.ts';
import { holdInput, Socket } from '../net/socket.ts';
import { process } from '../process/process.ts';
import { Readable } from '../stream/readable.ts';

function stopWhilePaused(socket: Socket): Socket {
  return socket.on('pause', () => nextTick(() => socket.readableFlowing || holdInput(socket)));
}

function open(): Readable {
  switch (process.channel?.fd === 0 ? 'IPC' : descriptorKind(0)) {
    case 'TTY':
      return stopWhilePaused(new (load('tty/streams').ReadStream)(0));
    case 'PIPE':
    case 'TCP':
      guardStream(0);
      return stopWhilePaused(new Socket({ fd: 0, writable: false, manualStart: true }));
    case 'FILE':
      return new (load('node/fs').default.ReadStream)('', { fd: 0, autoClose: false });
    default:
      return Readable.from([], { objectMode: false });
  }
}

export const openInput = (): Readable => Object.assign(open(), { fd: 0 });
