// A body on its way from the network. It gathers a little until someone chooses how to take it: whole, or as a stream.
import { load } from 'eddy:library';
import type { AbortSignal } from '../events/abort.ts';
import type { Source } from '../webstreams/source.ts';
import type { ByteReceiver, Flow } from './wire.ts';

/** How much may wait for a reader before the sender is held back. */
const WAITING_BYTES = 128 * 1024;

/** The same bytes in an ArrayBuffer that holds nothing else. */
export function alone(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  return bytes.length === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer as ArrayBuffer) : new Uint8Array(bytes);
}

export function join(chunks: readonly Uint8Array[], size: number): Uint8Array {
  if (chunks.length === 1) return chunks[0];
  const whole = new Uint8Array(size);
  let filled = 0;
  for (const chunk of chunks) {
    whole.set(chunk, filled);
    filled += chunk.length;
  }
  return whole;
}

/** Made out here, so that it captures no stream. */
const failingWith = (signal: AbortSignal) => (source: Source) => source.error(signal.reason);

export class Incoming implements ByteReceiver {
  flow: Flow;
  /** An abort discards what is unread even after the end, when the fetch has stopped listening for it. */
  readonly #signal: AbortSignal | undefined;
  #chunks: Uint8Array[] = [];
  #size = 0;
  #isPaused = false;
  #isEnded = false;
  #failure: [error: unknown] | undefined = undefined;
  #collector: PromiseWithResolvers<Uint8Array> | undefined = undefined;
  #stream: ByteReceiver | undefined = undefined;

  constructor(flow: Flow, signal: AbortSignal | undefined) {
    this.#signal = signal;
    this.flow = flow;
  }

  get isUnclaimed(): boolean {
    return this.#collector === undefined && this.#stream === undefined;
  }

  onData(bytes: Uint8Array): void {
    if (this.#failure !== undefined) return;
    if (this.#stream !== undefined) {
      this.#stream.onData(bytes);
      return;
    }
    this.#chunks.push(bytes);
    this.#size += bytes.length;
    if (this.#collector === undefined && this.#size >= WAITING_BYTES) this.#pause();
  }

  onEnd(): void {
    this.#isEnded = true;
    this.#stream?.onEnd();
    try {
      this.#collector?.resolve(this.#takeAll());
    } catch (error) {
      this.onError(error);
    }
  }

  onError(error: unknown): void {
    this.#failure ??= [error];
    this.#chunks = [];
    this.#stream?.onError(error);
    this.#collector?.reject(error);
  }

  /** The whole body, with no promise if it has all arrived. */
  collect(): Uint8Array | Promise<Uint8Array> {
    this.#noticeAbort();
    if (this.#failure !== undefined) throw this.#failure[0];
    if (this.#isEnded) return this.#takeAll();
    this.#collector = Promise.withResolvers();
    this.#resume();
    return this.#collector.promise;
  }

  toSource(): Source {
    const source = new (load('webstreams/byte-source').ByteSource)(WAITING_BYTES);
    source.producer = { pull: () => this.#resume(), cancel: (reason) => this.flow.abort(reason) };
    const stream: ByteReceiver = {
      onData: (bytes) => {
        source.adopt(alone(bytes));
        if (!source.wantsMore) this.#pause();
      },
      onEnd: () => source.end(),
      onError: source.error,
    };
    this.#noticeAbort();
    this.#stream = stream;
    for (const bytes of this.#chunks.splice(0)) source.adopt(alone(bytes));
    if (this.#failure !== undefined) source.error(this.#failure[0]);
    else if (this.#isEnded) source.end();
    const signal = this.#signal;
    if (signal !== undefined && source.state === 'readable')
      load('events/abort').whileAlive(signal, source, failingWith(signal));
    return source.start();
  }

  #noticeAbort(): void {
    if (this.#signal?.aborted) this.onError(this.#signal.reason);
  }

  #takeAll(): Uint8Array {
    const chunks = this.#chunks;
    this.#chunks = [];
    return join(chunks, this.#size);
  }

  #pause(): void {
    if (!this.#isPaused) this.flow.pause();
    this.#isPaused = true;
  }

  #resume(): void {
    if (!this.#isPaused) return;
    this.#isPaused = false;
    this.flow.resume();
  }
}
