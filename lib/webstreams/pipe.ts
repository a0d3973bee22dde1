// A pipe is its own read request and write request, so a chunk that passes through it costs no promise.
import { load } from 'eddy:library';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_STATE_TYPE } from '../core/errors.ts';
import type { AbortSignal } from '../events/abort.ts';
import { kCore } from './brand.ts';
import { soon } from './promises.ts';
import { type Sink, WriteLock, type WriteRequest } from './sink.ts';
import { Lock, type ReadRequest, type Source } from './source.ts';
import { validateDictionary } from './strategies.ts';
import { isWritableStream } from './writable.ts';

export interface PipeOptions {
  preventAbort?: boolean;
  preventCancel?: boolean;
  preventClose?: boolean;
  signal?: AbortSignal;
}

interface Ending {
  action: (() => Promise<unknown>) | undefined;
  /** Empty for a success. */
  error: [] | [unknown];
}

const NOTHING = Symbol('nothing');

class Pipe implements ReadRequest, WriteRequest {
  readonly outcome = Promise.withResolvers<void>();
  readonly #source: Source;
  readonly #sink: Sink;
  readonly #options: PipeOptions;
  readonly #readLock: Lock;
  readonly #writeLock: WriteLock;
  #stopHearingAbort: (() => void) | undefined = undefined;
  #isReading = false;
  #isScheduled = false;
  /** Read, and not yet written. */
  #chunk: unknown = NOTHING;
  #writes = 0;
  #ending: Ending | undefined = undefined;
  #hasConcluded = false;

  constructor(source: Source, sink: Sink, options: PipeOptions) {
    this.#source = source;
    this.#sink = sink;
    this.#options = options;
    this.#readLock = new Lock(source);
    this.#writeLock = new WriteLock(sink);
    source.isDisturbed = true;
    this.#readLock.onSettled = () => this.#schedule();
    this.#writeLock.onChange = () => (sink.state === 'writable' ? this.#step() : this.#schedule());
    const { signal } = options;
    if (signal?.aborted) this.#onAbort(signal.reason);
    else if (signal) this.#stopHearingAbort = load('events/abort').onAbort(signal, () => this.#onAbort(signal.reason));
    this.#ending ??= this.#findEnding();
    if (this.#ending !== undefined && (sink.isFailing || sink.isClosing)) this.#conclude(this.#ending);
    else this.#schedule();
  }

  onChunk(chunk: unknown): void {
    this.#isReading = false;
    this.#chunk = chunk;
    // A producer's `enqueue` must not find itself calling the consumer.
    if (!this.#readLock.isPiping) this.#schedule();
  }

  onClose(): void {}
  onError(): void {}

  resolve(): void {
    this.#writes--;
  }

  reject(): void {
    this.#writes--;
    this.#schedule();
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    soon(this.#runScheduled);
  }

  readonly #runScheduled = (): void => {
    this.#isScheduled = false;
    this.#step();
  };

  #step(): void {
    if (this.#hasConcluded) return;
    const source = this.#source;
    const sink = this.#sink;
    this.#readLock.isPiping = true;
    for (;;) {
      const chunk = this.#chunk;
      if (chunk !== NOTHING) {
        this.#chunk = NOTHING;
        this.#writes++;
        sink.write(chunk, this);
      }
      if (source.state !== 'readable' || sink.state !== 'writable') this.#ending ??= this.#findEnding();
      if (this.#ending !== undefined || this.#isReading || sink.isFull || sink.state !== 'writable') break;
      this.#isReading = true;
      source.read(this);
    }
    this.#readLock.isPiping = false;
    if (this.#ending !== undefined && this.#writes === 0) this.#conclude(this.#ending);
  }

  #findEnding(): Ending | undefined {
    const source = this.#source;
    const sink = this.#sink;
    const { preventAbort, preventCancel, preventClose } = this.#options;
    const cancelWith = (error: unknown): Ending => ({
      action: preventCancel ? undefined : () => source.cancel(error),
      error: [error],
    });
    if (source.state === 'errored')
      return { action: preventAbort ? undefined : () => sink.abort(source.failure), error: [source.failure] };
    if (sink.state === 'errored') return cancelWith(sink.failure);
    if (source.state === 'closed') return { action: preventClose ? undefined : () => this.#closeSink(), error: [] };
    return sink.isClosing ? cancelWith(ERR_INVALID_STATE_TYPE('Destination WritableStream is closed')) : undefined;
  }

  #closeSink(): Promise<void> {
    const sink = this.#sink;
    if (sink.isClosing) return Promise.resolve();
    return sink.state === 'errored' ? Promise.reject(sink.failure) : sink.close();
  }

  #onAbort(reason: unknown): void {
    const source = this.#source;
    const sink = this.#sink;
    const { preventAbort, preventCancel } = this.#options;
    const action = (): Promise<unknown> =>
      Promise.all([
        !preventAbort && sink.state === 'writable' && sink.abort(reason),
        !preventCancel && source.state === 'readable' && source.cancel(reason),
      ]);
    this.#ending ??= { action, error: [reason] };
    this.#schedule();
  }

  #conclude({ action, error }: Ending): void {
    this.#hasConcluded = true;
    const finish = (...failure: [] | [unknown]): void => {
      this.#writeLock.release();
      this.#readLock.release();
      this.#stopHearingAbort?.();
      if (failure.length === 0) this.outcome.resolve();
      else this.outcome.reject(failure[0]);
    };
    if (action === undefined) finish(...error);
    else action().then(() => finish(...error), finish);
  }
}

export const pipeCores = (source: Source, sink: Sink, options: PipeOptions = {}): Promise<void> =>
  new Pipe(source, sink, options).outcome.promise;

/** Throws, rather than rejects, for bad arguments. */
export function pipeTo(source: Source, destination: unknown, name: string, options: PipeOptions | null): Promise<void> {
  if (!isWritableStream(destination)) throw ERR_INVALID_ARG_TYPE(name, 'WritableStream', destination);
  validateDictionary(options, 'options');
  const { preventAbort, preventCancel, preventClose, signal } = options ?? {};
  if (signal !== undefined && !load('events/abort').isAbortSignal(signal))
    throw ERR_INVALID_ARG_TYPE('options.signal', 'AbortSignal', signal);
  if (source.lock !== undefined) throw ERR_INVALID_STATE_TYPE('The ReadableStream is locked');
  if (destination[kCore].lock !== undefined) throw ERR_INVALID_STATE_TYPE('The WritableStream is locked');
  return pipeCores(source, destination[kCore], { preventAbort, preventCancel, preventClose, signal });
}
