// `toWeb`: web streams over Node streams.
import { Buffer } from '../buffer/buffer.ts';
import { AbortError, ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateObject, validateOneOf } from '../core/validate.ts';
import { warnDeprecated } from '../process/warnings.ts';
import { destroyAny } from '../stream/abort.ts';
import type { Duplex } from '../stream/duplex.ts';
import { finished } from '../stream/finished.ts';
import type { Readable } from '../stream/readable.ts';
import { isReadable, isWritable } from '../stream/status.ts';
import type { Writable } from '../stream/writable.ts';
import { isAnyArrayBuffer } from '../util/types.ts';
import { ByteSource } from './byte-source.ts';
import { ignore } from './promises.ts';
import { type ReadableStream, readableOver } from './readable.ts';
import { Sink } from './sink.ts';
import { ChunkSource, type Source } from './source.ts';
import { highWaterMarkOf, type Measure, type QueuingStrategy, readStrategy } from './strategies.ts';
import type { Sides } from './transform.ts';
import { type WritableStream, writableOver } from './writable.ts';

interface ReadOptions {
  strategy?: QueuingStrategy;
  type?: 'bytes';
}

const sizeInBytes: Measure = (chunk: string | ArrayBufferView) =>
  typeof chunk === 'string' ? chunk.length : (chunk?.byteLength ?? 1);

const asWebError = (error: Error & { code?: string }): Error =>
  error.code === 'ERR_STREAM_PREMATURE_CLOSE' ? new AbortError(undefined, { cause: error }) : error;

/** The Node stream's errors go to the web stream, so later ones must not crash the process. */
function whenFinished(
  stream: Readable | Writable,
  options: { readable?: false; writable?: false },
  callback: (error?: Error) => void,
): void {
  const stop = finished(stream, options, (error) => {
    stop();
    stream.on('error', ignore);
    callback(error ? asWebError(error) : undefined);
  });
}

function sourceFor(stream: Readable, { strategy, type }: ReadOptions): Source {
  const given = strategy && readStrategy(strategy, 'strategy');
  if (type === 'bytes') return new ByteSource(given?.highWaterMark ?? stream.readableHighWaterMark);
  if (given) return new ChunkSource(highWaterMarkOf(given, 1), given.size);
  return new ChunkSource(stream.readableHighWaterMark, stream.readableObjectMode ? undefined : sizeInBytes);
}

export function readableToWeb(stream: Readable, options: ReadOptions = {}): ReadableStream {
  if (typeof stream?._readableState !== 'object')
    throw ERR_INVALID_ARG_TYPE('streamReadable', 'stream.Readable', stream);
  validateObject(options, 'options');
  if (options.type !== undefined) validateOneOf(options.type, 'options.type', ['bytes', undefined]);
  const source = sourceFor(stream, options);
  if (!isReadable(stream)) {
    if (stream.errored) source.error(stream.errored);
    else source.cancel(undefined);
    return readableOver(source);
  }
  stream.pause();
  whenFinished(stream, { writable: false }, (error) => {
    if (error) source.error(error);
    else if (source instanceof ByteSource) source.end();
    else source.close();
  });
  stream.on('data', (chunk: unknown) => {
    // A copy, as a Buffer may share its memory with others.
    const isBytes = chunk instanceof Buffer && (!stream.readableObjectMode || source instanceof ByteSource);
    source.enqueue((isBytes ? new Uint8Array(chunk as Buffer) : chunk) as never);
    if (!source.wantsMore) stream.pause();
  });
  source.producer = { pull: () => void stream.resume(), cancel: (reason) => destroyAny(stream, reason as Error) };
  return readableOver(source.start());
}

export function writableToWeb(stream: Writable): WritableStream {
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function')
    throw ERR_INVALID_ARG_TYPE('streamWritable', 'stream.Writable', stream);
  const sink = new Sink(stream.writableHighWaterMark ?? 1, stream.writableObjectMode ? undefined : sizeInBytes).start();
  if (!isWritable(stream)) {
    sink.close();
    return writableOver(sink);
  }
  let drained: PromiseWithResolvers<void> | undefined;
  let closed: PromiseWithResolvers<void> | undefined;
  whenFinished(stream, { readable: false }, (error) => {
    if (error) drained?.reject(error);
    else drained?.resolve();
    if (closed === undefined) sink.error(error ?? new AbortError());
    else if (error) closed.reject(error);
    else closed.resolve();
  });
  stream.on('drain', () => drained?.resolve());
  sink.consumer = {
    write(chunk) {
      try {
        if (stream.write(!stream.writableObjectMode && isAnyArrayBuffer(chunk) ? new Uint8Array(chunk) : chunk))
          return undefined;
      } catch (error) {
        destroyAny(stream, error as Error);
        throw error;
      }
      drained = Promise.withResolvers();
      return drained.promise;
    },
    close() {
      if (stream.writableEnded) return undefined;
      closed = Promise.withResolvers();
      stream.end();
      return closed.promise;
    },
    abort: (reason) => destroyAny(stream, reason as Error),
  };
  return writableOver(sink);
}

export function duplexToWeb(stream: Duplex, options: { readableType?: 'bytes'; type?: 'bytes' } = {}): Sides {
  if (typeof stream?._writableState !== 'object' || typeof stream._readableState !== 'object') {
    throw ERR_INVALID_ARG_TYPE('duplex', 'stream.Duplex', stream);
  }
  validateObject(options, 'options');
  if (options.readableType === undefined && options.type !== undefined) {
    warnDeprecated(
      "Passing 'options.type' to Duplex.toWeb() is deprecated. To specify the ReadableStream type, use 'options.readableType'.",
      'DEP0201',
    );
  }
  return {
    writable: writableToWeb(stream),
    readable: readableToWeb(stream, { type: options.readableType ?? options.type }),
  };
}
