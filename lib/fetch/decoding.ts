// Undoes a Content-Encoding. Output is made only as fast as it is read.
import { Queue } from '../core/queue.ts';
import { type Coder, openCoder } from '../zlib/coder.ts';
import { modes } from '../zlib/constants.ts';
import { terminated } from './errors.ts';
import type { Incoming } from './incoming.ts';
import type { ByteReceiver, Flow } from './wire.ts';

const MAX_CODINGS = 5;
const WAITING_BYTES = 128 * 1024;

const CODINGS = new Map([
  ['gzip', modes.GUNZIP],
  ['x-gzip', modes.GUNZIP],
  ['deflate', modes.INFLATE],
  ['br', modes.BROTLI_DECODE],
  ['zstd', modes.ZSTD_DECOMPRESS],
]);

class Decoder implements ByteReceiver, Flow {
  upstream: Flow;
  readonly #mode: number;
  readonly #downstream: ByteReceiver;
  readonly #mustBeComplete: boolean;
  readonly #input = new Queue<Uint8Array>();
  #waiting = 0;
  #coder: Coder | undefined;
  #isPaused = false;
  #holdsUpstream = false;
  #stage: 'open' | 'ended' | 'flushed' | 'over' = 'open';

  constructor(mode: number, upstream: Flow, downstream: ByteReceiver, mustBeComplete: boolean) {
    this.#mode = mode;
    this.upstream = upstream;
    this.#downstream = downstream;
    this.#mustBeComplete = mustBeComplete;
  }

  onData(bytes: Uint8Array): void {
    if (this.#stage !== 'open' || bytes.length === 0) return;
    // Some servers say "deflate" and leave out zlib's header.
    const isRaw = this.#mode === modes.INFLATE && (bytes[0] & 0x0f) !== 8;
    this.#coder ??= openCoder(isRaw ? modes.INFLATERAW : this.#mode);
    this.#input.push(bytes);
    this.#waiting += bytes.length;
    this.#advance();
  }

  onEnd(): void {
    if (this.#stage !== 'open') return;
    this.#stage = 'ended';
    this.#advance();
  }

  onError(error: unknown): void {
    this.#close();
    this.#downstream.onError(error);
  }

  pause(): void {
    this.#isPaused = true;
  }

  resume(): void {
    this.#isPaused = false;
    this.#advance();
  }

  abort(reason: unknown): void {
    this.#close();
    this.upstream.abort(reason);
  }

  #close(): void {
    this.#stage = 'over';
    this.#input.clear();
    this.#coder?.close();
  }

  #advance(): void {
    const coder = this.#coder;
    if (this.#stage === 'over') return;
    if (!this.#isPaused && !coder?.isBusy) this.#step(coder);
    const isBehind = this.#waiting >= WAITING_BYTES;
    if (isBehind === this.#holdsUpstream) return;
    this.#holdsUpstream = isBehind;
    if (isBehind) this.upstream.pause();
    else this.upstream.resume();
  }

  #step(coder: Coder | undefined): void {
    if (coder !== undefined && !coder.isPending) {
      if (this.#input.length > 0) {
        this.#waiting -= this.#input.at(0).length;
        coder.feed(this.#input.shift());
      } else if (this.#stage === 'ended' && this.#mustBeComplete) {
        this.#stage = 'flushed';
        coder.feedEnd();
      }
    }
    if (coder?.isPending) {
      coder.pull(this.#onOutput);
    } else if (this.#stage !== 'open') {
      this.#close();
      this.#downstream.onEnd();
    }
  }

  readonly #onOutput = (error: Error | null, output: Uint8Array): void => {
    if (this.#stage === 'over') return;
    if (error !== null) {
      this.#downstream.onError(terminated(error));
      this.abort(error);
      return;
    }
    if (output.length > 0) this.#downstream.onData(output);
    this.#advance();
  };
}

/**
 * Puts decoders in front of `incoming`, and returns the first. An unknown coding leaves the body as it is.
 * When HTTP's framing shows that the body is whole, a compressed stream may lack its ending, as browsers allow.
 */
export function decodeInto(incoming: Incoming, header: string, isFramed: boolean): ByteReceiver {
  const names = header.toLowerCase().split(',');
  if (names.length > MAX_CODINGS) {
    throw new Error(`too many content-encodings in response: ${names.length}, maximum allowed is ${MAX_CODINGS}`);
  }
  const codings = names.map((name) => CODINGS.get(name.trim()));
  if (codings.includes(undefined)) return incoming;
  const { flow } = incoming;
  let first: Incoming | Decoder = incoming;
  for (const coding of codings) {
    const decoder: Decoder = new Decoder(coding as number, flow, first, !isFramed);
    if (first instanceof Decoder) first.upstream = decoder;
    else first.flow = decoder;
    first = decoder;
  }
  return first;
}
