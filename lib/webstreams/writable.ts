import { load } from 'eddy:library';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE_RANGE, ERR_INVALID_STATE_TYPE } from '../core/errors.ts';
import type { AbortSignal } from '../events/abort.ts';
import { kClosedPromise, kErrorStream, kIsErrored, kIsWritable } from '../stream/status.ts';
import { defineTransferable } from '../worker/transferable.ts';
import { adopted, coreOf, kAdopt, kCore, publish } from './brand.ts';
import { attempt, type LazyPromise } from './promises.ts';
import { Sink, WriteLock } from './sink.ts';
import { highWaterMarkOf, optionalFunction, type QueuingStrategy, readStrategy } from './strategies.ts';

export interface UnderlyingSink<W> {
  type?: undefined;
  start?(controller: WritableStreamDefaultController): unknown;
  write?(chunk: W, controller: WritableStreamDefaultController): unknown;
  close?(): unknown;
  abort?(reason: unknown): unknown;
}

export class WritableStreamDefaultController {
  declare [kCore]: Sink;

  constructor(permit: unknown = null, sink?: Sink) {
    this[kCore] = adopted(permit, sink);
  }

  get signal(): AbortSignal {
    return coreOf(this, WritableStreamDefaultController).signal;
  }

  error(error: unknown = undefined): void {
    coreOf(this, WritableStreamDefaultController).error(error);
  }
}

function attach(stream: WritableStream<never>, sink: Sink): void {
  stream[kCore] = sink;
  sink.handle = stream;
}

function construct(
  stream: WritableStream<never>,
  underlying: UnderlyingSink<never>,
  given: QueuingStrategy | null,
): void {
  if (Object(underlying) !== underlying) throw ERR_INVALID_ARG_TYPE('sink', 'Object', underlying);
  const strategy = readStrategy(given, 'strategy');
  const abort = optionalFunction(underlying.abort, 'sink.abort');
  const close = optionalFunction(underlying.close, 'sink.close');
  const start = optionalFunction(underlying.start, 'sink.start');
  const { type } = underlying;
  const write = optionalFunction(underlying.write, 'sink.write');
  if (type !== undefined) throw ERR_INVALID_ARG_VALUE_RANGE('type', type);

  const sink = new Sink(highWaterMarkOf(strategy, 1), strategy.size);
  const controller = new WritableStreamDefaultController(kAdopt, sink);
  attach(stream, sink);
  sink.consumer = {
    write: write && ((chunk) => Reflect.apply(write, underlying, [chunk, controller])),
    close: close && (() => Reflect.apply(close, underlying, [])),
    abort: abort && ((reason) => Reflect.apply(abort, underlying, [reason])),
  };
  sink.start(start && Reflect.apply(start, underlying, [controller]));
}

function unlocked(sink: Sink): Sink {
  if (sink.lock !== undefined) throw ERR_INVALID_STATE_TYPE('WritableStream is locked');
  return sink;
}

export class WritableStream<W = unknown> {
  declare [kCore]: Sink;

  constructor(underlying: UnderlyingSink<W> | typeof kAdopt = {}, strategy: QueuingStrategy | Sink | null = null) {
    if (underlying === kAdopt) attach(this, strategy as Sink);
    else construct(this, underlying, strategy as QueuingStrategy | null);
  }

  get locked(): boolean {
    return coreOf(this, WritableStream).lock !== undefined;
  }

  abort(reason: unknown = undefined): Promise<void> {
    return attempt(() => unlocked(coreOf(this, WritableStream)).abort(reason));
  }

  close(): Promise<void> {
    return attempt(() => unlocked(coreOf(this, WritableStream)).close());
  }

  getWriter(): WritableStreamDefaultWriter<W> {
    coreOf(this, WritableStream);
    return new WritableStreamDefaultWriter(this);
  }

  get [kIsErrored](): boolean {
    return this[kCore].state === 'errored';
  }

  get [kIsWritable](): boolean {
    return this[kCore].state === 'writable';
  }

  get [kClosedPromise](): LazyPromise {
    return this[kCore].closed;
  }

  [kErrorStream](error: unknown): void {
    this[kCore].error(error);
  }
}

export const isWritableStream = (value: unknown): value is WritableStream =>
  value instanceof WritableStream && value[kCore] !== undefined;
export const writableOver = <W>(sink: Sink): WritableStream<W> => new WritableStream<W>(kAdopt, sink);

function sinkOf(writer: WritableStreamDefaultWriter<never>): Sink {
  const { sink } = coreOf(writer, WritableStreamDefaultWriter);
  if (sink === undefined) throw ERR_INVALID_STATE_TYPE('Writer is not bound to a WritableStream');
  return sink;
}

export class WritableStreamDefaultWriter<W = unknown> {
  declare [kCore]: WriteLock;

  constructor(stream: unknown) {
    if (!isWritableStream(stream)) throw ERR_INVALID_ARG_TYPE('stream', 'WritableStream', stream);
    this[kCore] = new WriteLock(stream[kCore]);
  }

  get closed(): Promise<void> {
    return attempt(() => coreOf(this, WritableStreamDefaultWriter).closed.promise);
  }

  get desiredSize(): number | null {
    return sinkOf(this).desiredSize;
  }

  get ready(): Promise<void> {
    return attempt(() => coreOf(this, WritableStreamDefaultWriter).ready.promise);
  }

  abort(reason: unknown = undefined): Promise<void> {
    return attempt(() => sinkOf(this).abort(reason));
  }

  close(): Promise<void> {
    return attempt(() => sinkOf(this).close());
  }

  releaseLock(): void {
    coreOf(this, WritableStreamDefaultWriter).release();
  }

  write(chunk: W | undefined = undefined): Promise<void> {
    const request = Promise.withResolvers<void>();
    try {
      sinkOf(this).write(chunk, request);
    } catch (error) {
      request.reject(error);
    }
    return request.promise;
  }
}

publish(WritableStream, ({ locked, [kCore]: sink }) => ({ locked, state: sink.state }));
publish(WritableStreamDefaultController, ({ [kCore]: sink }) => ({ stream: sink.handle }));
publish(WritableStreamDefaultWriter, ({ closed, ready, [kCore]: { sink } }) => ({
  stream: sink?.handle,
  close: closed,
  ready,
  desiredSize: sink?.desiredSize,
}));
defineTransferable(WritableStream, 'webstreams/writable', {
  check: (stream) => load('webstreams/transfer').refuseIfLocked(stream),
  pack: (stream, transfer) => load('webstreams/transfer').sendWritable(stream[kCore], transfer),
  unpack: (port) => writableOver(load('webstreams/transfer').sinkOverPort(port, true)),
});
