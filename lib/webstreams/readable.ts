import { load } from 'eddy:library';
import {
  defineError,
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE,
  ERR_INVALID_ARG_VALUE_RANGE,
  ERR_INVALID_RETURN_VALUE,
  ERR_INVALID_STATE_TYPE,
} from '../core/errors.ts';
import { defineHidden } from '../core/properties.ts';
import { kClosedPromise, kErrorStream, kIsDisturbed, kIsErrored, kIsReadable } from '../stream/status.ts';
import { defineTransferable } from '../worker/transferable.ts';
import { coreOf, kAdopt, kCore, publish } from './brand.ts';
import { ByteSource } from './byte-source.ts';
import type { PipeOptions } from './pipe.ts';
import { attempt, ignore, type LazyPromise } from './promises.ts';
import { ReadableByteStreamController, ReadableStreamDefaultController } from './read-controllers.ts';
import { ReadableStreamBYOBReader, ReadableStreamDefaultReader, StreamIterator } from './readers.ts';
import { ChunkSource, type Source } from './source.ts';
import {
  highWaterMarkOf,
  optionalFunction,
  type QueuingStrategy,
  readStrategy,
  validateDictionary,
} from './strategies.ts';
import type { WritableStream } from './writable.ts';

interface SourceMethods<C> {
  start?(controller: C): unknown;
  pull?(controller: C): unknown;
  cancel?(reason: unknown): unknown;
  autoAllocateChunkSize?: number;
}

export type UnderlyingSource<R> =
  | ({ type?: undefined } & SourceMethods<ReadableStreamDefaultController<R>>)
  | ({ type: 'bytes' } & SourceMethods<ReadableByteStreamController>);

const ERR_ARG_NOT_ITERABLE = defineError(
  'ERR_ARG_NOT_ITERABLE',
  TypeError,
  (value: unknown) => `${String(value)} must be iterable`,
);

function createByteSource(strategy: QueuingStrategy, hasMeasure: boolean, chunkSize: number | undefined): ByteSource {
  if (hasMeasure) throw ERR_INVALID_ARG_VALUE_RANGE('strategy.size', strategy.size);
  const size = chunkSize === undefined ? undefined : Math.trunc(+chunkSize);
  if (size !== undefined && !(size > 0 && size <= Number.MAX_SAFE_INTEGER)) {
    throw ERR_INVALID_ARG_VALUE('source.autoAllocateChunkSize', chunkSize);
  }
  return new ByteSource(highWaterMarkOf(strategy, 0), size);
}

function construct(
  stream: ReadableStream,
  underlying: SourceMethods<unknown> & { type?: unknown },
  given: QueuingStrategy | null,
): void {
  if (Object(underlying) !== underlying) throw ERR_INVALID_ARG_TYPE('source', 'Object', underlying);
  const strategy = readStrategy(given, 'strategy');
  const { autoAllocateChunkSize } = underlying;
  const cancel = optionalFunction(underlying.cancel, 'source.cancel');
  const pull = optionalFunction(underlying.pull, 'source.pull');
  const start = optionalFunction(underlying.start, 'source.start');
  const { type } = underlying;
  if (type !== undefined && `${type}` !== 'bytes') throw ERR_INVALID_ARG_VALUE('source.type', type);

  const source =
    type === undefined
      ? new ChunkSource(highWaterMarkOf(strategy, 1), strategy.size)
      : createByteSource(strategy, given?.size !== undefined, autoAllocateChunkSize);
  const controller =
    source instanceof ByteSource
      ? new ReadableByteStreamController(kAdopt, source)
      : new ReadableStreamDefaultController(kAdopt, source);
  attach(stream, source);
  source.producer = {
    pull: pull && (() => Reflect.apply(pull, underlying, [controller])),
    cancel: cancel && ((reason) => Reflect.apply(cancel, underlying, [reason])),
  };
  source.start(start && Reflect.apply(start, underlying, [controller]));
}

function attach(stream: ReadableStream, source: Source): void {
  stream[kCore] = source;
  source.handle = stream;
}

function sourceFromIterable(iterable: Iterable<unknown> | AsyncIterable<unknown>): Source {
  const openAsync = (iterable as AsyncIterable<unknown> | undefined)?.[Symbol.asyncIterator];
  const open = openAsync ?? (iterable as Iterable<unknown> | undefined)?.[Symbol.iterator];
  if (typeof open !== 'function') throw ERR_ARG_NOT_ITERABLE(iterable);
  const checked = <T>(result: T, method: string): T => {
    if (Object(result) !== result) throw ERR_INVALID_RETURN_VALUE('an object', method, result);
    return result;
  };
  const iterator = checked(Reflect.apply(open, iterable, []) as AsyncIterator<unknown>, 'iterator');
  const { next } = iterator;
  const source = new ChunkSource(0);
  source.producer = {
    async pull() {
      const result = checked(await next.call(iterator), 'next');
      if (result.done) source.close();
      else source.enqueue(openAsync ? result.value : await result.value);
    },
    async cancel(reason) {
      const close = iterator.return;
      if (close !== undefined && close !== null) checked(await close.call(iterator, reason), 'return');
    },
  };
  return source.start();
}

function unlocked(source: Source): Source {
  if (source.lock !== undefined) throw ERR_INVALID_STATE_TYPE('ReadableStream is locked');
  return source;
}

export class ReadableStream<R = unknown> {
  declare [kCore]: Source;
  declare [Symbol.asyncIterator]: (options?: { preventCancel?: boolean }) => AsyncIterableIterator<R>;

  constructor(underlying: UnderlyingSource<R> | typeof kAdopt = {}, strategy: QueuingStrategy | Source | null = null) {
    if (underlying === kAdopt) attach(this, strategy as Source);
    else construct(this, underlying, strategy as QueuingStrategy | null);
  }

  static from<T>(iterable: Iterable<T | Promise<T>> | AsyncIterable<T>): ReadableStream<T> {
    return readableOver(sourceFromIterable(iterable));
  }

  get locked(): boolean {
    return coreOf(this, ReadableStream).lock !== undefined;
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return attempt(() => unlocked(coreOf(this, ReadableStream)).cancel(reason));
  }

  getReader(): ReadableStreamDefaultReader<R>;
  getReader(options: { mode: 'byob' }): ReadableStreamBYOBReader;
  getReader(options: { mode?: string } | null = null): ReadableStreamDefaultReader<R> | ReadableStreamBYOBReader {
    coreOf(this, ReadableStream);
    validateDictionary(options, 'options');
    const mode = options?.mode;
    if (mode === undefined) return new ReadableStreamDefaultReader<R>(this);
    if (`${mode}` !== 'byob') throw ERR_INVALID_ARG_VALUE('options.mode', mode);
    return new ReadableStreamBYOBReader(this);
  }

  pipeThrough<T>(
    pair: { readable: ReadableStream<T>; writable: WritableStream<R> },
    options: PipeOptions | null = null,
  ): ReadableStream<T> {
    const source = coreOf(this, ReadableStream);
    const readable = pair?.readable;
    if (!isReadableStream(readable)) throw ERR_INVALID_ARG_TYPE('transform.readable', 'ReadableStream', readable);
    load('webstreams/pipe').pipeTo(source, pair.writable, 'transform.writable', options).catch(ignore);
    return readable;
  }

  pipeTo(destination: WritableStream<R>, options: PipeOptions | null = null): Promise<void> {
    return attempt(() =>
      load('webstreams/pipe').pipeTo(coreOf(this, ReadableStream), destination, 'destination', options),
    );
  }

  tee(): [ReadableStream<R>, ReadableStream<R>] {
    const [first, second] = load('webstreams/tee').tee(coreOf(this, ReadableStream));
    return [readableOver(first), readableOver(second)];
  }

  values(options: { preventCancel?: boolean } | null = null): AsyncIterableIterator<R> {
    const source = coreOf(this, ReadableStream);
    validateDictionary(options, 'options');
    return new StreamIterator(source, !options?.preventCancel) as unknown as AsyncIterableIterator<R>;
  }

  get [kIsDisturbed](): boolean {
    return this[kCore].isDisturbed;
  }

  get [kIsErrored](): boolean {
    return this[kCore].state === 'errored';
  }

  get [kIsReadable](): boolean {
    return this[kCore].state === 'readable';
  }

  get [kClosedPromise](): LazyPromise {
    return this[kCore].closed;
  }

  [kErrorStream](error: unknown): void {
    this[kCore].error(error);
  }
}

export const isReadableStream = (value: unknown): value is ReadableStream =>
  value instanceof ReadableStream && value[kCore] !== undefined;
export const readableOver = <R>(source: Source): ReadableStream<R> => new ReadableStream<R>(kAdopt, source);

defineHidden(ReadableStream.prototype, { [Symbol.asyncIterator]: ReadableStream.prototype.values });
Object.defineProperty(ReadableStream, 'from', { enumerable: true });
publish(ReadableStream, ({ locked, [kCore]: source }) => ({
  locked,
  state: source.state,
  supportsBYOB: source instanceof ByteSource,
}));
defineTransferable(ReadableStream, 'webstreams/readable', {
  check: (stream) => load('webstreams/transfer').refuseIfLocked(stream),
  pack: (stream, transfer) => load('webstreams/transfer').sendReadable(stream[kCore], transfer),
  unpack: (port) => readableOver(load('webstreams/transfer').sourceOverPort(port, true)),
});
