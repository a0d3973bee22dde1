import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import type { Transform } from '../stream/transform.ts';
import type { Coder } from './coder.ts';

type Callback = () => void;

const NO_OUTPUT = bufferOver(new ArrayBuffer(0));

/** Pushes what a coder makes into a stream, in chunks, as fast as the stream is read. */
export class Pump {
  /** It waits for the reader. */
  isHeld = false;
  readonly #stream: Transform & { bytesWritten: number };
  readonly #coder: Coder;
  #output = NO_OUTPUT;
  #sent = 0;
  #done: Callback | undefined = undefined;

  constructor(stream: Transform & { bytesWritten: number }, coder: Coder) {
    this.#stream = stream;
    this.#coder = coder;
  }

  run(input: Uint8Array, flush: number, done: Callback): void {
    this.#done = done;
    this.#coder.feed(input, flush);
    this.#coder.pull(this.#onOutput);
  }

  readonly #onOutput = (error: Error | null, output: Buffer): void => {
    this.#stream.bytesWritten = this.#coder.consumed;
    this.#output = output;
    this.#sent = 0;
    if (error) this.#stream.destroy(error);
    else this.proceed();
  };

  proceed(): void {
    const stream = this.#stream;
    const coder = this.#coder;
    const output = this.#output;
    const { chunkSize } = coder.plan;
    this.isHeld = false;
    while (this.#sent < output.length && !stream.destroyed) {
      const chunk = output.length <= chunkSize ? output : output.subarray(this.#sent, this.#sent + chunkSize);
      this.#sent += chunk.length;
      const wantsMore = stream.push(chunk) || stream.destroyed;
      this.isHeld = !wantsMore && (this.#sent < output.length || coder.isPending);
      if (this.isHeld) return;
    }
    this.#output = NO_OUTPUT;
    if (coder.isPending && !stream.destroyed) {
      coder.pull(this.#onOutput);
      return;
    }
    if (coder.hasLeftovers) stream.push(null);
    this.#done?.();
  }
}
