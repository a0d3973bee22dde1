// `for await` over a readable stream. A chunk that is ready costs one promise.
import { asyncIteratorPrototype } from '../core/iterators.ts';
import { Queue } from '../core/queue.ts';
import { destroyAny } from './abort.ts';
import { finished } from './finished.ts';
import { Readable } from './readable.ts';

type Result = IteratorResult<unknown>;

const endResult = (): Result => ({ value: undefined, done: true });
const valueResult = (value: unknown): Result => ({ value, done: false });

/** Not a rejected promise, which would take a waiter two more microtasks to adopt. */
class Failure {
  readonly error: Error;

  constructor(error: Error) {
    this.error = error;
  }
}

class ChunkIterator {
  readonly stream: Readable;
  readonly #destroysOnReturn: boolean;
  readonly #waiters = new Queue<PromiseWithResolvers<Result>>();
  #stopListening: (() => void) | undefined = undefined;
  /** Undefined while the stream is open; then null, or its error. */
  #outcome: Error | null | undefined = undefined;
  #isDone = false;

  constructor(stream: Readable, destroysOnReturn: boolean) {
    this.stream = stream;
    this.#destroysOnReturn = destroysOnReturn;
  }

  next(): Promise<Result> {
    if (this.#isDone) return Promise.resolve(endResult());
    if (this.#stopListening === undefined) this.#listen();
    if (this.#waiters.length === 0) {
      const answer = this.#answer();
      if (answer instanceof Failure) return Promise.reject(answer.error);
      if (answer !== undefined) return answer instanceof Promise ? answer : Promise.resolve(answer);
    }
    const waiter = Promise.withResolvers<Result>();
    this.#waiters.push(waiter);
    return waiter.promise;
  }

  async return(value?: unknown): Promise<Result> {
    await this.#leave();
    return { value: await value, done: true };
  }

  async throw(error: unknown): Promise<Result> {
    await this.#leave(error as Error);
    throw error;
  }

  #listen(): void {
    const { stream } = this;
    // The chunk is read in a microtask rather than from the event, so that what is pushed meanwhile can join it.
    const serve = (): void => this.#serve();
    const wake = (): void => void (this.#waiters.length > 0 && Promise.resolve().then(serve));
    stream.on('readable', wake);
    const stopWatching = finished(stream, { writable: false }, (error) => {
      this.#outcome = error ?? null;
      wake();
    });
    this.#stopListening = () => {
      stream.off('readable', wake);
      stopWatching();
    };
  }

  /** Undefined if there is nothing to say yet. */
  #answer(): Result | Failure | Promise<Result> | undefined {
    const { stream } = this;
    let chunk: unknown;
    try {
      chunk = stream.destroyed ? null : stream.read();
    } catch (error) {
      return this.#fail(error as Error);
    }
    if (chunk !== null) {
      if (typeof (chunk as PromiseLike<unknown> | undefined)?.then !== 'function') return { value: chunk, done: false };
      return Promise.resolve(chunk).then(valueResult, (error) => Promise.reject(this.#fail(error).error));
    }
    if (this.#outcome === undefined) return undefined;
    if (this.#outcome !== null) return this.#fail(this.#outcome);
    this.#close();
    return endResult();
  }

  #serve(): void {
    while (this.#waiters.length > 0) {
      const answer = this.#isDone ? endResult() : this.#answer();
      if (answer === undefined) return;
      const waiter = this.#waiters.shift();
      if (answer instanceof Failure) waiter.reject(answer.error);
      else waiter.resolve(answer);
    }
  }

  #fail(error: Error): Failure {
    this.#outcome = error;
    this.#close();
    return new Failure(error);
  }

  /** Takes its turn after the calls to `next` that are still waiting. */
  #leave(error?: Error): Promise<void> | undefined {
    const last = this.#waiters.length > 0 ? this.#waiters.at(this.#waiters.length - 1).promise : undefined;
    const leave = (): void => {
      this.#outcome = error ?? this.#outcome;
      if (this.#stopListening !== undefined) this.#close();
      this.#isDone = true;
    };
    if (last === undefined) leave();
    return last?.then(leave, leave);
  }

  #close(): void {
    if (this.#isDone) return;
    this.#isDone = true;
    const { stream } = this;
    const outcome = this.#outcome;
    const mayDestroy = outcome === undefined || stream._readableState?.autoDestroy;
    // A half-open duplex may go on writing after its input has ended.
    const isStillWriting =
      outcome === null && Reflect.get(stream, 'allowHalfOpen') === true && Reflect.get(stream, 'writable');
    if ((outcome || this.#destroysOnReturn) && mayDestroy && !isStillWriting) destroyAny(stream, null);
    else this.#stopListening?.();
  }
}
Object.setPrototypeOf(ChunkIterator.prototype, asyncIteratorPrototype);

export function iterate(source: Readable, destroysOnReturn: boolean): AsyncIterableIterator<unknown> {
  const stream = typeof source.read === 'function' ? source : Readable.wrap(source, { objectMode: true });
  return new ChunkIterator(stream, destroysOnReturn) as unknown as AsyncIterableIterator<unknown>;
}
