// The standard streams of a worker, as two halves that talk over the control channel.
import { writeStandard } from 'native:process';
import { echoesOutput } from 'native:thread';
import { Buffer } from '../buffer/buffer.ts';
import { Readable } from '../stream/readable.ts';
import { type QueuedWrite, Writable } from '../stream/writable.ts';
import type { Chunk, Descriptor, StreamSignal } from './control.ts';
import type { Endpoint } from './endpoint.ts';

/** How much may be sent before the reader must say that it wants more. */
const WINDOW = 64 * 1024;

export interface Line {
  control: Endpoint;
  fd: Descriptor;
  /** Told when the stream starts and stops waiting for the other thread. */
  onWaiting?(isWaiting: boolean): void;
}

const send = ({ control }: Line, signal: StreamSignal): void => void control.post(signal);

/** A Buffer is often a small part of a large pool, which must not be cloned with it. */
const compact = ({ chunk, encoding }: Chunk): Chunk => ({
  chunk: typeof chunk === 'string' || chunk.length === chunk.buffer.byteLength ? chunk : new Uint8Array(chunk),
  encoding,
});

export class Sender extends Writable {
  readonly #line: Line;
  #unconfirmed = 0;
  #resume: (() => void) | undefined;
  #isLeaving = false;

  constructor(line: Line) {
    super({ decodeStrings: false });
    this.#line = line;
  }

  override _writev(writes: QueuedWrite[], done: () => void): void {
    const chunks = writes as Chunk[];
    for (const { chunk } of chunks) this.#unconfirmed += chunk.length;
    const wantsReceipt = this.#unconfirmed > WINDOW && !this.#isLeaving;
    send(this.#line, { type: 'data', fd: this.#line.fd, chunks: chunks.map(compact), wantsReceipt });
    if (wantsReceipt) {
      this.#resume = done;
      this.#line.onWaiting?.(true);
    } else {
      done();
    }
  }

  override _final(done: () => void): void {
    send(this.#line, { type: 'end', fd: this.#line.fd });
    done();
  }

  static onReceipt(sender: Sender): void {
    const resume = sender.#resume;
    sender.#resume = undefined;
    sender.#unconfirmed = 0;
    sender.#line.onWaiting?.(false);
    resume?.();
  }

  /** Sends all that is held back, and holds nothing back from now on. */
  static flush(sender: Sender): void {
    sender.#isLeaving = true;
    Sender.onReceipt(sender);
  }
}

export class Receiver extends Readable {
  readonly #line: Line;
  #owesReceipt = false;
  #hasEnded = false;

  constructor(line: Line) {
    super();
    this.#line = line;
  }

  override _read(): void {
    if (!this.#hasEnded) this.#line.onWaiting?.(true);
    if (this.#owesReceipt) send(this.#line, { type: 'receipt', fd: this.#line.fd });
    this.#owesReceipt = false;
  }

  static onData(receiver: Receiver, chunks: Chunk[], wantsReceipt: boolean): void {
    if (receiver.#hasEnded) return;
    receiver.#owesReceipt ||= wantsReceipt;
    for (const { chunk, encoding } of chunks) receiver.push(chunk, typeof chunk === 'string' ? encoding : undefined);
  }

  static onEnd(receiver: Receiver): void {
    if (receiver.#hasEnded) return;
    receiver.#hasEnded = true;
    receiver.#line.onWaiting?.(false);
    receiver.push(null);
  }
}

/** Writes straight to the process's descriptor, so that a blocked parent holds nothing up. */
export function directOutput(line: Line): Writable {
  function write(chunk: Chunk['chunk'], encoding: string, done: () => void): void {
    writeStandard(line.fd, typeof chunk === 'string' && encoding !== 'utf8' ? Buffer.from(chunk, encoding) : chunk);
    if (echoesOutput()) {
      send(line, { type: 'data', fd: line.fd, chunks: [compact({ chunk, encoding })], wantsReceipt: false });
    }
    done();
  }
  return new Writable({ decodeStrings: false, write });
}

export function route(signal: StreamSignal, stream: object | undefined): void {
  if (stream instanceof Sender) Sender.onReceipt(stream);
  if (!(stream instanceof Receiver)) return;
  if (signal.type === 'data') Receiver.onData(stream, signal.chunks, signal.wantsReceipt);
  else Receiver.onEnd(stream);
}
