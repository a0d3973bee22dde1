// The core of a readable stream: its state, its lock, and when to pull. A subclass adds the queue.
import { ERR_INVALID_STATE_TYPE } from '../core/errors.ts';
import { Queue } from '../core/queue.ts';
import { attempt, ignore, LazyPromise, whenSettled } from './promises.ts';
import { type Measure, SizedQueue } from './strategies.ts';

export interface ReadRequest<T = unknown> {
  onChunk(chunk: T): void;
  /** A read into a view gets the view back. */
  onClose(view?: T): void;
  onError(error: unknown): void;
}

/** What `pull` returns if it needs no pause before the next call. */
export const PULLED: unique symbol = Symbol('pulled');

export interface Producer {
  pull?(): unknown;
  cancel?(reason: unknown): unknown;
}

const releasedError = (): Error => ERR_INVALID_STATE_TYPE('Reader released');

/** A reader's hold on a source. */
export class Lock {
  source: Source | undefined;
  readonly requests = new Queue<ReadRequest<never>>();
  readonly closed = new LazyPromise();
  readonly isByob: boolean;
  /** For the runtime's own readers, which need no promise. */
  onSettled: (() => void) | undefined = undefined;

  /** A pipe is at work. The standard leaves a pipe's timing open, so a producer may answer it without a pause. */
  isPiping = false;

  constructor(source: Source, isByob = false) {
    if (source.lock !== undefined) throw ERR_INVALID_STATE_TYPE('ReadableStream is locked');
    this.source = source;
    this.isByob = isByob;
    source.lock = this;
    if (source.state === 'closed') this.closed.resolve();
    else if (source.state === 'errored') this.closed.reject(source.failure);
  }

  release(): void {
    const { source } = this;
    if (source === undefined) return;
    this.closed.rejectWith(releasedError);
    source.onRelease();
    source.lock = undefined;
    this.source = undefined;
    if (this.requests.length > 0) this.failRequests(ERR_INVALID_STATE_TYPE('Releasing reader'));
  }

  failRequests(error: unknown): void {
    while (this.requests.length > 0) this.requests.shift().onError(error);
  }
}

export abstract class Source {
  state: 'readable' | 'closed' | 'errored' = 'readable';
  failure: unknown = undefined;
  lock: Lock | undefined = undefined;
  isDisturbed = false;
  isClosing = false;
  producer: Producer | undefined = undefined;
  /** The public stream, if there is one. */
  handle: object | undefined = undefined;
  readonly highWaterMark: number;
  /** True until the producer has started, too. */
  #isPulling = true;
  #pullsAgain = true;
  #closed: LazyPromise | undefined = undefined;

  constructor(highWaterMark: number) {
    this.highWaterMark = highWaterMark;
  }

  abstract get queuedSize(): number;
  abstract enqueue(chunk: never): void;
  /** Closes the stream once its queue has been read. */
  abstract close(): void;
  protected abstract serve(request: ReadRequest): void;
  protected abstract discardQueue(): void;
  onRelease(): void {}

  readonly #onPulled = (): void => {
    this.#isPulling = false;
    if (!this.#pullsAgain) return;
    this.#pullsAgain = false;
    this.pullIfNeeded();
  };

  readonly error = (error: unknown): void => {
    if (this.state !== 'readable') return;
    this.discardQueue();
    this.producer = undefined;
    this.state = 'errored';
    this.failure = error;
    this.#closed?.reject(error);
    const { lock } = this;
    lock?.closed.reject(error);
    lock?.failRequests(error);
    lock?.onSettled?.();
  };

  /** Pulling begins once `started`, which may be a promise, has settled. */
  start(started?: unknown): this {
    whenSettled(started, this.#onPulled, this.error);
    return this;
  }

  /** Settles when the stream does, whoever holds the lock. */
  get closed(): LazyPromise {
    if (this.#closed !== undefined) return this.#closed;
    this.#closed = new LazyPromise();
    if (this.state === 'closed') this.#closed.resolve();
    else if (this.state === 'errored') this.#closed.reject(this.failure);
    return this.#closed;
  }

  get isOpen(): boolean {
    return this.state === 'readable' && !this.isClosing;
  }

  get waiting(): number {
    return this.lock === undefined ? 0 : this.lock.requests.length;
  }

  get desiredSize(): number | null {
    if (this.state === 'readable') return this.highWaterMark - this.queuedSize;
    return this.state === 'closed' ? 0 : null;
  }

  get wantsMore(): boolean {
    return this.isOpen && (this.waiting > 0 || this.queuedSize < this.highWaterMark);
  }

  pullIfNeeded(): void {
    const { producer } = this;
    if (producer?.pull === undefined || !this.wantsMore) return;
    if (this.#isPulling) {
      this.#pullsAgain = true;
      return;
    }
    this.#isPulling = true;
    let result: unknown;
    try {
      result = producer.pull();
    } catch (error) {
      result = Promise.reject(error);
    }
    if (result === PULLED) this.#onPulled();
    else whenSettled(result, this.#onPulled, this.error);
  }

  /** The caller holds the lock. */
  read(request: ReadRequest): void {
    this.isDisturbed = true;
    if (this.state === 'readable') this.serve(request);
    else if (this.state === 'closed') request.onClose();
    else request.onError(this.failure);
  }

  cancel(reason: unknown): Promise<void> {
    this.isDisturbed = true;
    if (this.state === 'closed') return Promise.resolve();
    if (this.state === 'errored') return Promise.reject(this.failure);
    const { producer } = this;
    this.finish();
    const requests = this.lock?.requests;
    while (requests !== undefined && requests.length > 0) requests.shift().onClose();
    this.discardQueue();
    return attempt(() => producer?.cancel?.(reason)).then(ignore);
  }

  protected finish(): void {
    this.producer = undefined;
    this.state = 'closed';
    this.#closed?.resolve();
    const { lock } = this;
    if (lock === undefined) return;
    lock.closed.resolve();
    while (!lock.isByob && lock.requests.length > 0) lock.requests.shift().onClose();
    lock.onSettled?.();
  }
}

/** A source of any values. */
export class ChunkSource extends Source {
  readonly #queue: SizedQueue;
  readonly #measure: Measure | undefined;

  constructor(highWaterMark: number, measure?: Measure) {
    super(highWaterMark);
    this.#queue = new SizedQueue(measure !== undefined);
    this.#measure = measure;
  }

  get queuedSize(): number {
    return this.#queue.total;
  }

  enqueue(chunk: unknown): void {
    if (!this.isOpen) return;
    const { lock } = this;
    const measure = this.#measure;
    if (lock !== undefined && lock.requests.length > 0) {
      lock.requests.shift().onChunk(chunk as never);
    } else if (measure === undefined) {
      this.#queue.push(chunk, 1);
    } else {
      try {
        this.#queue.push(chunk, +measure(chunk as never));
      } catch (error) {
        this.error(error);
        throw error;
      }
    }
    this.pullIfNeeded();
  }

  close(): void {
    if (!this.isOpen) return;
    this.isClosing = true;
    if (this.#queue.chunks.length === 0) this.finish();
  }

  protected serve(request: ReadRequest): void {
    const queue = this.#queue;
    if (queue.chunks.length === 0) {
      this.lock?.requests.push(request);
      this.pullIfNeeded();
      return;
    }
    const chunk = queue.shift();
    if (this.isClosing && queue.chunks.length === 0) this.finish();
    else this.pullIfNeeded();
    request.onChunk(chunk);
  }

  protected discardQueue(): void {
    this.#queue.clear();
  }
}
