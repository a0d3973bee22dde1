// `Readable.from`. A synchronous iterator is drained with no promise, until it yields one.
import { Buffer } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { nextTick } from '../loop/ticks.ts';
import type { DuplexOptions } from './duplex.ts';
import { combineErrors, ERR_STREAM_NULL_VALUES } from './errors.ts';
import type { Readable } from './readable.ts';
import { DESTROYED } from './state.ts';
import { isAsyncIterable, isIterable } from './status.ts';

type AnyIterator = Iterator<unknown> | AsyncIterator<unknown>;

async function closeIterator(iterator: AnyIterator, error: Error | null): Promise<void> {
  if (error !== null && error !== undefined && typeof iterator.throw === 'function') {
    const { value, done } = await iterator.throw(error);
    await value;
    if (done) return;
  }
  if (typeof iterator.return === 'function') await (await iterator.return()).value;
}

function feed(stream: Readable, iterator: AnyIterator, isAsync: boolean): void {
  let isBusy = false;
  const fail = (error: unknown): void => void stream.destroy(error as Error);

  /** Returns whether to go on. */
  function offer(value: unknown): boolean {
    if (value === null) throw ERR_STREAM_NULL_VALUES();
    if (stream.push(value)) return true;
    isBusy = false;
    return false;
  }

  function pumpNow(): void {
    for (;;) {
      const { value, done } = (iterator as Iterator<unknown>).next();
      if (done) return void stream.push(null);
      if (typeof (value as PromiseLike<unknown> | undefined)?.then === 'function') {
        return void Promise.resolve(value)
          .then((settled) => offer(settled) && pumpNow())
          .catch(fail);
      }
      if (!offer(value)) return;
    }
  }

  // These two are made once, where an async function would cost a promise and a frame for each call to `_read`.
  function onResult({ value, done }: IteratorResult<unknown>): void {
    try {
      if (done) stream.push(null);
      else if (offer(value) && (stream._readableState.flags & DESTROYED) === 0) pumpLater();
    } catch (error) {
      fail(error);
    }
  }
  function pumpLater(): void {
    Promise.resolve(iterator.next()).then(onResult, fail);
  }

  stream._read = () => {
    if (isBusy) return;
    isBusy = true;
    try {
      if (isAsync) pumpLater();
      else pumpNow();
    } catch (error) {
      fail(error);
    }
  };
}

export function streamFrom<S extends Readable>(
  Class: new (options: DuplexOptions<never>) => S,
  source: unknown,
  options?: DuplexOptions<never>,
): S {
  if (typeof source === 'string' || source instanceof Buffer) {
    return new Class({
      objectMode: true,
      ...options,
      read(this: Readable) {
        this.push(source);
        this.push(null);
      },
    });
  }
  if (!isIterable(source)) throw ERR_INVALID_ARG_TYPE('iterable', ['Iterable'], source);
  const isAsync = isAsyncIterable(source);
  const iterator = isAsync ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });
  const destroyRest = stream._destroy;
  stream._destroy = (cause, callback) => {
    destroyRest.call(stream, cause, (later) => {
      const error = later || cause;
      closeIterator(iterator, error).then(
        () => nextTick(callback, error),
        (failure) => nextTick(callback, combineErrors(error, failure) as Error),
      );
    });
  };
  feed(stream, iterator, isAsync);
  return stream;
}
