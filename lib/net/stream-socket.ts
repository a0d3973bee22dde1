// A socket over any Duplex. http2-wrapper, and so `got`, finds this class through a TLS socket's
// `_handle._parentWrap.constructor`, and fails to load without it.
import { duplexHandle } from '../io/duplex-handle.ts';
import type { Duplex } from '../stream/duplex.ts';
import { Socket } from './socket.ts';

export class JSStreamSocket extends Socket {
  readonly stream: Duplex;

  constructor(stream: Duplex) {
    super({ handle: duplexHandle(stream) });
    this.stream = stream;
    stream.on('error', (error: Error) => this.destroy(error)).on('close', () => this.destroy());
    this.on('close', () => stream.destroy());
  }
}
