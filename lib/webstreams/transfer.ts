// A stream crosses threads as a port. The reading end asks for each chunk, so backpressure crosses too.
import { DOMException } from '../events/dom-exception.ts';
import { MessageChannel, type MessagePort } from '../worker/port.ts';
import { pipeCores } from './pipe.ts';
import { ignore } from './promises.ts';
import { Sink } from './sink.ts';
import { ChunkSource, type Source } from './source.ts';

interface Message {
  type: 'chunk' | 'pull' | 'close' | 'error';
  value?: unknown;
}

const cloneError = (): Error => new DOMException('Cannot transfer a locked or unreadable stream', 'DataCloneError');

export function refuseIfLocked(stream: { locked: boolean }): void {
  if (stream.locked) throw cloneError();
}

/** If the value cannot be cloned, the other end gets that error instead. */
function post(port: MessagePort, type: Message['type'], value?: unknown): void {
  try {
    port.postMessage({ type, value });
  } catch (error) {
    port.postMessage({ type: 'error', value: error });
    port.close();
    throw error;
  }
  if (type === 'close' || type === 'error') port.close();
}

/** The port keeps the thread alive only once the receiver of a stream starts to use it. */
function listen(port: MessagePort, onMessage: (message: Message) => void): void {
  port.on('message', (message: Message) => {
    onMessage(message);
    if (message.type === 'close' || message.type === 'error') port.close();
  });
  port.on('messageerror', () => {
    const value = cloneError();
    post(port, 'error', value);
    onMessage({ type: 'error', value });
  });
  port.unref();
}

export function sourceOverPort(port: MessagePort, isReceiver: boolean): Source {
  const source = new ChunkSource(0);
  listen(port, ({ type, value }) => {
    if (type === 'chunk') source.enqueue(value);
    else if (type === 'close') source.close();
    else source.error(value);
  });
  source.producer = {
    pull() {
      if (isReceiver) port.ref();
      post(port, 'pull');
    },
    cancel: (reason) => post(port, 'error', reason),
  };
  return source.start();
}

export function sinkOverPort(port: MessagePort, isReceiver: boolean): Sink {
  const sink = new Sink(1);
  let wanted = Promise.withResolvers<void>();
  listen(port, ({ type, value }) => {
    if (type === 'error') sink.error(value);
    wanted.resolve();
  });
  sink.consumer = {
    async write(chunk) {
      if (isReceiver) port.ref();
      await wanted.promise;
      wanted = Promise.withResolvers();
      post(port, 'chunk', chunk);
    },
    close: () => post(port, 'close'),
    abort: (reason) => post(port, 'error', reason),
  };
  return sink.start();
}

function send(connect: (port: MessagePort) => Promise<void>, transfer: (part: object) => void): MessagePort {
  const { port1, port2 } = new MessageChannel();
  connect(port1).catch(ignore);
  transfer(port2);
  return port2;
}

export const sendReadable = (source: Source, transfer: (part: object) => void): MessagePort =>
  send((port) => pipeCores(source, sinkOverPort(port, false)), transfer);

export const sendWritable = (sink: Sink, transfer: (part: object) => void): MessagePort =>
  send((port) => pipeCores(sourceOverPort(port, false), sink), transfer);
