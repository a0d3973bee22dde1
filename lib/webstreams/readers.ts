import {
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE,
  ERR_INVALID_STATE_TYPE,
  ERR_OUT_OF_RANGE,
} from '../core/errors.ts';
import { asyncIteratorPrototype } from '../core/iterators.ts';
import { webInterface } from '../core/properties.ts';
import { coreOf, findCore, kCore, publish } from './brand.ts';
import { ByteSource, elementSizeOf, type View } from './byte-source.ts';
import { attempt } from './promises.ts';
import { validateView } from './read-controllers.ts';
import { Lock, type ReadRequest, Source } from './source.ts';
import { validateDictionary } from './strategies.ts';

export type ReadResult<T> = { value: T; done: false } | { value: T | undefined; done: true };

/** A read for a promise. One that is answered at once needs no resolving functions. */
class PromisedRead<T> implements ReadRequest<T> {
  #answer: Promise<ReadResult<T>> | undefined = undefined;
  #pending: PromiseWithResolvers<ReadResult<T>> | undefined = undefined;

  get promise(): Promise<ReadResult<T>> {
    if (this.#answer !== undefined) return this.#answer;
    this.#pending = Promise.withResolvers();
    return this.#pending.promise;
  }

  onChunk(value: T): void {
    this.#resolve({ value, done: false });
  }

  onClose(value?: T): void {
    this.#resolve({ value, done: true });
  }

  onError(error: unknown): void {
    if (this.#pending === undefined) this.#answer = Promise.reject(error);
    else this.#pending.reject(error);
  }

  #resolve(result: ReadResult<T>): void {
    if (this.#pending === undefined) this.#answer = Promise.resolve(result);
    else this.#pending.resolve(result);
  }
}

function sourceOf(lock: Lock): Source {
  if (lock.source === undefined) throw ERR_INVALID_STATE_TYPE('The reader is not attached to a stream');
  return lock.source;
}

export function readFrom<T>(lock: Lock): Promise<ReadResult<T>> {
  const request = new PromisedRead<T>();
  sourceOf(lock).read(request);
  return request.promise;
}

function sourceOfStream(stream: unknown): Source {
  const source = findCore(stream, Source);
  if (source === undefined || !('getReader' in (stream as object))) {
    throw ERR_INVALID_ARG_TYPE('stream', 'ReadableStream', stream);
  }
  return source;
}

export class ReadableStreamDefaultReader<R = unknown> {
  declare [kCore]: Lock;

  constructor(stream: unknown) {
    this[kCore] = new Lock(sourceOfStream(stream));
  }

  read(): Promise<ReadResult<R>> {
    try {
      return readFrom(coreOf(this, ReadableStreamDefaultReader));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  releaseLock(): void {
    coreOf(this, ReadableStreamDefaultReader).release();
  }

  get closed(): Promise<void> {
    return attempt(() => coreOf(this, ReadableStreamDefaultReader).closed.promise);
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return attempt(() => sourceOf(coreOf(this, ReadableStreamDefaultReader)).cancel(reason));
  }
}

function readMinimum(view: View, options: { min?: number } | null): number {
  validateDictionary(options, 'options');
  const minimum = options?.min ?? 1;
  if (typeof minimum !== 'number') throw ERR_INVALID_ARG_TYPE('options.min', 'number', minimum);
  if (!Number.isInteger(minimum)) throw ERR_INVALID_ARG_VALUE('options.min', minimum, 'must be an integer');
  if (minimum <= 0) throw ERR_INVALID_ARG_VALUE('options.min', minimum, 'must be greater than 0');
  if (minimum * elementSizeOf(view) > view.byteLength) throw ERR_OUT_OF_RANGE('options.min', '<= view.length', minimum);
  return minimum;
}

export class ReadableStreamBYOBReader {
  declare [kCore]: Lock;

  constructor(stream: unknown) {
    const source = sourceOfStream(stream);
    if (source.lock === undefined && !(source instanceof ByteSource)) {
      throw ERR_INVALID_ARG_VALUE('stream', stream, 'must be a byte stream');
    }
    this[kCore] = new Lock(source, true);
  }

  read<V extends View>(view: V, options: { min?: number } | null = null): Promise<ReadResult<V>> {
    return attempt(() => {
      const lock = coreOf(this, ReadableStreamBYOBReader);
      validateView(view, 'view');
      if (view.buffer.detached || view.byteLength === 0)
        throw ERR_INVALID_STATE_TYPE('View or Viewed ArrayBuffer is zero-length or detached');
      const minimum = readMinimum(view, options);
      const request = new PromisedRead<V>();
      (sourceOf(lock) as ByteSource).readInto(view, minimum, request);
      return request.promise;
    });
  }

  releaseLock(): void {
    coreOf(this, ReadableStreamBYOBReader).release();
  }

  get closed(): Promise<void> {
    return attempt(() => coreOf(this, ReadableStreamBYOBReader).closed.promise);
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return attempt(() => sourceOf(coreOf(this, ReadableStreamBYOBReader)).cancel(reason));
  }
}

const describe = ({ source, requests, closed }: Lock, name: string): object => ({
  stream: source?.handle,
  [name]: requests.length,
  close: closed.promise,
});

publish(ReadableStreamDefaultReader, (reader) => describe(reader[kCore], 'readRequests'));
publish(ReadableStreamBYOBReader, (reader) => describe(reader[kCore], 'readIntoRequests'));

/** A read that gives the lock up when the stream ends. */
class IteratorRead<T> extends PromisedRead<T> {
  readonly #lock: Lock;
  isDone = false;

  constructor(lock: Lock) {
    super();
    this.#lock = lock;
  }

  override onChunk(value: T): void {
    this.isDone = true;
    super.onChunk(value);
  }

  override onClose(): void {
    this.isDone = true;
    this.#lock.release();
    super.onClose();
  }

  override onError(error: unknown): void {
    this.isDone = true;
    this.#lock.release();
    super.onError(error);
  }
}

export class StreamIterator<R> {
  readonly #lock: Lock;
  readonly #cancelsOnReturn: boolean;
  #read: IteratorRead<R> | undefined = undefined;
  /** The promise of the latest call, and how many calls are waiting for their turn. */
  #latest: Promise<unknown> | undefined = undefined;
  #queued = 0;

  constructor(source: Source, cancelsOnReturn: boolean) {
    this.#lock = new Lock(source);
    this.#cancelsOnReturn = cancelsOnReturn;
  }

  next(): Promise<ReadResult<R>> {
    if (this.#queued > 0 || this.#read?.isDone === false) return this.#afterOthers(() => this.#next());
    const promise = this.#next();
    this.#latest = promise;
    return promise;
  }

  return(value: unknown): Promise<ReadResult<unknown>> {
    const leave = async (): Promise<ReadResult<unknown>> => {
      const canceled = this.#cancelsOnReturn ? this.#lock.source?.cancel(value) : undefined;
      this.#lock.release();
      await canceled;
      return { value, done: true };
    };
    return this.#afterOthers(leave);
  }

  #next(): Promise<ReadResult<R>> {
    const { source } = this.#lock;
    if (source === undefined) return Promise.resolve({ value: undefined, done: true });
    const read = new IteratorRead<R>(this.#lock);
    this.#read = read;
    source.read(read);
    return read.promise;
  }

  #afterOthers<T>(step: () => Promise<T>): Promise<T> {
    const isIdle = this.#queued++ === 0 && this.#read?.isDone !== false;
    const promise = isIdle ? step() : (this.#latest as Promise<unknown>).then(step, step);
    const onDone = (): void => void this.#queued--;
    promise.then(onDone, onDone);
    this.#latest = promise;
    return promise;
  }
}

Object.setPrototypeOf(StreamIterator.prototype, asyncIteratorPrototype);
Object.defineProperty(StreamIterator, 'name', { value: 'ReadableStream AsyncIterator' });
webInterface(StreamIterator);
Reflect.deleteProperty(StreamIterator.prototype, 'constructor');
