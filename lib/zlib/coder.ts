// A codec that is fed a chunk at a time, and gives its output in bounded steps. Every kind of stream is built on it.
import { CodecHandle } from 'native:zlib';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { setImmediate } from '../loop/immediates.ts';
import { modes } from './constants.ts';
import { ERR_TRAILING_JUNK_AFTER_STREAM_END } from './errors.ts';
import { type Options, type Plan, planOf } from './options.ts';
import { type Outcome, outputOf, QUICK_SIZE, roomFor } from './whole.ts';

const STEP_SIZE = 256 * 1024;
const NOTHING = new Uint8Array(0);
const NO_OUTPUT = bufferOver(NOTHING.buffer);

export class Coder {
  readonly plan: Plan;
  /** The bytes of input used so far. */
  consumed = 0;
  /** There is more to pull for the input that was fed last. */
  isPending = false;
  isBusy = false;
  /** The last input went on past the end of the compressed stream. */
  hasLeftovers = false;
  /** What the last `writeSync` left of its output and its input. */
  readonly left = [0, 0];

  readonly #handle: CodecHandle;
  readonly #quickSize: number;
  #input: Uint8Array = NOTHING;
  #flush = 0;
  /** An error that waits for the output before it to be taken. */
  #fault: Error | undefined;

  constructor(plan: Plan) {
    this.plan = plan;
    this.#handle = new CodecHandle(plan.mode, plan.settings);
    // These two save up their input, so even one more byte may set off long work.
    this.#quickSize = plan.mode === modes.BROTLI_ENCODE || plan.mode === modes.ZSTD_COMPRESS ? -1 : QUICK_SIZE;
  }

  feed(input: Uint8Array, flush = this.plan.flush): void {
    this.#input = input;
    this.#flush = flush;
    this.isPending = true;
  }

  feedEnd(): void {
    this.feed(NOTHING, this.plan.finishFlush);
  }

  /** The output may be empty. */
  pull(done: (error: Error | null, output: Buffer) => void): void {
    if (this.#fault !== undefined) {
      setImmediate(done, this.#fault, NO_OUTPUT);
      return;
    }
    const settle = (error: Error | null, outcome: Outcome): void => {
      this.isBusy = false;
      this.#fault = error ?? this.#advance(outcome);
      // A whole chunk that came before an error still reaches the reader.
      const hasOutput = error === null && outcome[0].byteLength >= (this.#fault ? this.plan.chunkSize : 1);
      if (hasOutput) done(null, bufferOver(outcome[0]));
      else done(this.#fault ?? null, NO_OUTPUT);
    };
    const limit = Math.max(STEP_SIZE, this.plan.chunkSize);
    if (this.#input.length > this.#quickSize) this.#handle.step(this.#input, this.#flush, limit, settle);
    else setImmediate(settle, null, this.#handle.stepSync(this.#input, this.#flush, limit));
    this.isBusy = true;
  }

  #advance([, consumed, state]: Outcome): Error | undefined {
    if (typeof state !== 'boolean') return state;
    this.consumed += consumed;
    this.hasLeftovers = !state && consumed < this.#input.length;
    if (this.hasLeftovers && this.plan.rejectsGarbage) return ERR_TRAILING_JUNK_AFTER_STREAM_END();
    this.#input = state ? this.#input.subarray(consumed) : NOTHING;
    this.isPending = state;
    return undefined;
  }

  /** All the output for this input. */
  convertSync(input: Uint8Array, flush: number): Buffer {
    const outcome = this.#handle.stepSync(input, flush, roomFor(this.plan));
    this.consumed += outcome[1];
    return outputOf(this.plan, input, outcome);
  }

  /** Some packages drive a stream's `_handle` themselves, through this. */
  writeSync(
    flush: number,
    input: Uint8Array,
    start: number,
    size: number,
    output: Uint8Array,
    at: number,
    room: number,
  ): void {
    const [made, consumed, state] = this.#handle.stepSync(input.subarray(start, start + size), flush, room);
    if (typeof state !== 'boolean') throw state;
    output.set(new Uint8Array(made), at);
    this.left[0] = room - made.byteLength;
    this.left[1] = size - consumed;
  }

  retune(level: number, strategy: number): void {
    this.#handle.retune(level, strategy);
  }

  reset(): void {
    if (this.isBusy) throw new Error('Cannot reset zlib stream while a write is in progress');
    this.#fault = undefined;
    this.#handle.reset();
  }

  close(): void {
    this.#handle.close();
  }
}

export function openCoder(mode: number, options?: Options | null): Coder {
  return new Coder(planOf(mode, options));
}
