// The core of a writable stream. One operation is in flight at a time; an error waits for it ('erroring').
import { load } from 'eddy:library';
import { ERR_INVALID_STATE_TYPE } from '../core/errors.ts';
import { Queue } from '../core/queue.ts';
import type { AbortController, AbortSignal } from '../events/abort.ts';
import { attempt, LazyPromise, whenSettled } from './promises.ts';
import { type Measure, SizedQueue } from './strategies.ts';

export interface WriteRequest {
  resolve(): void;
  reject(error: unknown): void;
}

/** What `write` returns if it will call the sink's `onWritten` or `onWriteFailed` itself. */
export const WILL_REPORT: unique symbol = Symbol('willReport');

export interface Consumer {
  write?(chunk: unknown): unknown;
  close?(): unknown;
  abort?(reason: unknown): unknown;
}

interface Abort extends PromiseWithResolvers<void> {
  reason: unknown;
  /** The stream was failing already, so the consumer is not told. */
  isLate: boolean;
}

const closedError = (): Error => ERR_INVALID_STATE_TYPE('WritableStream is closed');

/** A writer's hold on a sink. */
export class WriteLock {
  sink: Sink | undefined;
  readonly ready = new LazyPromise();
  readonly closed = new LazyPromise();
  /** For the runtime's own writers: runs whenever a write is done or the state has changed. */
  onChange: (() => void) | undefined = undefined;

  constructor(sink: Sink) {
    if (sink.lock !== undefined) throw ERR_INVALID_STATE_TYPE('WritableStream is locked');
    this.sink = sink;
    sink.lock = this;
    if (sink.isFailing) this.ready.reject(sink.failure);
    else if (!sink.isFull || sink.isClosing) this.ready.resolve();
    if (sink.state === 'errored') this.closed.reject(sink.failure);
    else if (sink.state === 'closed') this.closed.resolve();
  }

  release(): void {
    if (this.sink === undefined) return;
    let error: Error | undefined;
    function reason(): Error {
      error ??= ERR_INVALID_STATE_TYPE('Writer has been released');
      return error;
    }
    this.ready.rejectWith(reason);
    this.closed.rejectWith(reason);
    this.sink.lock = undefined;
    this.sink = undefined;
  }
}

export class Sink {
  state: 'writable' | 'erroring' | 'errored' | 'closed' = 'writable';
  failure: unknown = undefined;
  lock: WriteLock | undefined = undefined;
  consumer: Consumer | undefined = undefined;
  /** The public stream, if there is one. */
  handle: object | undefined = undefined;
  isFull: boolean;
  readonly #highWaterMark: number;
  readonly #queue: SizedQueue;
  readonly #requests = new Queue<WriteRequest>();
  #measure: Measure | undefined;
  /** Starting, writing or closing. */
  #isBusy = true;
  #closing: PromiseWithResolvers<void> | undefined = undefined;
  #abort: Abort | undefined = undefined;
  #controller: AbortController | undefined = undefined;
  #abortedWith: [reason: unknown] | undefined = undefined;
  #closed: LazyPromise | undefined = undefined;

  constructor(highWaterMark: number, measure?: Measure) {
    this.#highWaterMark = highWaterMark;
    this.#queue = new SizedQueue(measure !== undefined);
    this.#measure = measure;
    this.isFull = highWaterMark <= 0;
  }

  /** Writing begins once `started`, which may be a promise, has settled. */
  start(started?: unknown): this {
    whenSettled(
      started,
      () => {
        this.#isBusy = false;
        this.#advance();
      },
      (error) => this.#onOperationFailed(error),
    );
    return this;
  }

  get isFailing(): boolean {
    return this.state === 'erroring' || this.state === 'errored';
  }

  get isClosing(): boolean {
    return this.#closing !== undefined || this.state === 'closed';
  }

  get desiredSize(): number | null {
    if (this.state === 'writable') return this.#highWaterMark - this.#queue.total;
    return this.state === 'closed' ? 0 : null;
  }

  get signal(): AbortSignal {
    if (this.#controller === undefined) {
      this.#controller = new (load('events/abort').AbortController)();
      if (this.#abortedWith !== undefined) this.#controller.abort(this.#abortedWith[0]);
    }
    return this.#controller.signal;
  }

  /** Settles when the stream does, whoever holds the lock. */
  get closed(): LazyPromise {
    if (this.#closed !== undefined) return this.#closed;
    this.#closed = new LazyPromise();
    if (this.state === 'closed') this.#closed.resolve();
    else if (this.state === 'errored') this.#closed.reject(this.failure);
    return this.#closed;
  }

  /** The caller holds the lock. */
  write(chunk: unknown, request: WriteRequest): void {
    const { lock } = this;
    const size = this.#measure === undefined ? 1 : this.#sizeOf(chunk, this.#measure);
    if (lock !== this.lock) {
      request.reject(ERR_INVALID_STATE_TYPE('Mismatched WritableStreams'));
    } else if (this.state !== 'writable' || this.#closing !== undefined) {
      request.reject(this.state !== 'errored' && this.isClosing ? closedError() : this.failure);
    } else {
      this.#enqueue(chunk, size, request);
    }
  }

  close(): Promise<void> {
    if (this.state === 'closed' || this.state === 'errored') return Promise.reject(closedError());
    if (this.#closing !== undefined) return Promise.reject(ERR_INVALID_STATE_TYPE('Failure closing WritableStream'));
    const closing = Promise.withResolvers<void>();
    this.#closing = closing;
    if (this.state === 'writable') this.lock?.ready.resolve();
    this.#advance();
    return closing.promise;
  }

  abort(reason: unknown): Promise<void> {
    if (this.#isOver) return Promise.resolve();
    this.#abortedWith ??= [reason];
    this.#controller?.abort(reason);
    // The signal's listeners may have ended the stream.
    if (this.#isOver) return Promise.resolve();
    if (this.#abort !== undefined) return this.#abort.promise;
    const abort = { ...Promise.withResolvers<void>(), reason, isLate: this.state === 'erroring' };
    this.#abort = abort;
    this.error(reason);
    return abort.promise;
  }

  error(error: unknown): void {
    if (this.state !== 'writable') return;
    this.state = 'erroring';
    this.failure = error;
    this.lock?.ready.reject(error);
    this.#advance();
  }

  readonly onWritten = (): void => {
    this.#isBusy = false;
    this.#requests.shift().resolve();
    this.#queue.shift();
    this.#updateReadiness();
    this.#advance();
    this.lock?.onChange?.();
  };

  readonly onWriteFailed = (error: unknown): void => {
    this.#requests.shift().reject(error);
    this.#onOperationFailed(error);
  };

  get #isOver(): boolean {
    return this.state === 'closed' || this.state === 'errored';
  }

  #sizeOf(chunk: unknown, measure: Measure): number {
    try {
      return +measure(chunk as never);
    } catch (error) {
      this.error(error);
      return 1;
    }
  }

  #enqueue(chunk: unknown, size: number, request: WriteRequest): void {
    this.#requests.push(request);
    try {
      this.#queue.push(chunk, size);
    } catch (error) {
      this.error(error);
      return;
    }
    this.#updateReadiness();
    this.#advance();
  }

  #updateReadiness(): void {
    const isFull = this.#queue.total >= this.#highWaterMark;
    if (isFull === this.isFull || this.state !== 'writable' || this.#closing !== undefined) return;
    this.isFull = isFull;
    if (isFull) this.lock?.ready.renew();
    else this.lock?.ready.resolve();
  }

  #advance(): void {
    if (this.#isBusy) return;
    if (this.state === 'erroring') this.#finishErroring();
    else if (this.state !== 'writable') return;
    else if (this.#queue.chunks.length > 0) this.#writeNext();
    else if (this.#closing !== undefined) this.#closeNow(this.#closing);
  }

  #writeNext(): void {
    this.#isBusy = true;
    let result: unknown;
    try {
      result = this.consumer?.write?.(this.#queue.chunks.at(0));
    } catch (error) {
      result = Promise.reject(error);
    }
    if (result !== WILL_REPORT) whenSettled(result, this.onWritten, this.onWriteFailed);
  }

  #releaseConsumer(): Consumer | undefined {
    const { consumer } = this;
    this.consumer = undefined;
    this.#measure = undefined;
    return consumer;
  }

  #closeNow(closing: PromiseWithResolvers<void>): void {
    this.#isBusy = true;
    const consumer = this.#releaseConsumer();
    attempt(() => consumer?.close?.()).then(
      () => {
        closing.resolve();
        // A close that succeeds overrides an abort that came during it.
        this.#abort?.resolve();
        this.#abort = undefined;
        this.failure = undefined;
        this.state = 'closed';
        this.#closed?.resolve();
        this.lock?.closed.resolve();
        this.lock?.onChange?.();
      },
      (error) => {
        closing.reject(error);
        this.#closing = undefined;
        this.#abort?.reject(error);
        this.#abort = undefined;
        this.#onOperationFailed(error);
      },
    );
  }

  #onOperationFailed(error: unknown): void {
    this.#isBusy = false;
    if (this.state === 'writable') this.error(error);
    else this.#advance();
  }

  #finishErroring(): void {
    const { failure } = this;
    const consumer = this.#releaseConsumer();
    const abort = this.#abort;
    this.state = 'errored';
    this.#abort = undefined;
    this.#queue.clear();
    while (this.#requests.length > 0) this.#requests.shift().reject(failure);
    const rejectRest = (): void => {
      this.#closing?.reject(failure);
      this.#closing = undefined;
      this.#closed?.reject(failure);
      this.lock?.closed.reject(failure);
      this.lock?.onChange?.();
    };
    if (abort === undefined || abort.isLate) {
      abort?.reject(failure);
      rejectRest();
      return;
    }
    const aborted = attempt(() => consumer?.abort?.(abort.reason));
    aborted.then(() => abort.resolve(), abort.reject);
    aborted.then(rejectRest, rejectRest);
  }
}
