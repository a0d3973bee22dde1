// `fromWeb`: Node streams over web streams.
import { isEncoding } from '../buffer/encodings.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBoolean, validateObject } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { destroyOnAbort } from '../stream/abort.ts';
import { Duplex, type DuplexOptions } from '../stream/duplex.ts';
import { ERR_STREAM_PREMATURE_CLOSE } from '../stream/errors.ts';
import { Readable } from '../stream/readable.ts';
import type { Callback } from '../stream/stream.ts';
import { Writable } from '../stream/writable.ts';
import { kCore } from './brand.ts';
import { soon } from './promises.ts';
import { isReadableStream, type ReadableStream } from './readable.ts';
import { WriteLock } from './sink.ts';
import { Lock } from './source.ts';
import { isWritableStream, type WritableStream } from './writable.ts';

type Options = Pick<
  DuplexOptions<never>,
  'highWaterMark' | 'objectMode' | 'encoding' | 'decodeStrings' | 'allowHalfOpen' | 'signal'
>;
/** Passes a destruction on to the web stream. */
type Release = (error: Error | null) => Promise<void> | undefined;

function readOptions(options: Options): Options {
  validateObject(options, 'options');
  const { highWaterMark, objectMode = false, encoding, decodeStrings = true, allowHalfOpen = false } = options;
  if (encoding !== undefined && !isEncoding(encoding)) throw ERR_INVALID_ARG_VALUE('options.encoding', encoding);
  validateBoolean(objectMode, 'options.objectMode');
  validateBoolean(decodeStrings, 'options.decodeStrings');
  return { highWaterMark, objectMode, encoding, decodeStrings, allowHalfOpen };
}

/** Callbacks run in a tick, where what they throw is an uncaught error rather than a rejection. */
function report(promise: Promise<unknown>, callback: Callback): void {
  promise.then(
    () => nextTick(callback),
    (error) => nextTick(callback, error),
  );
}

function readFrom(web: ReadableStream, stream: Readable): Release {
  const source = web[kCore];
  const { closed } = new Lock(source);
  const fail = (error: unknown): void => void stream.destroy(error as Error);
  const request = {
    onChunk: (chunk: unknown) => soon(() => stream.push(chunk)),
    onClose: () => soon(() => stream.push(null)),
    onError() {},
  };
  closed.promise.catch(fail);
  stream._read = () => source.read(request);
  return (error) => (source.state === 'readable' ? source.cancel(error) : undefined);
}

function writeTo(web: WritableStream, stream: Writable): Release {
  const sink = web[kCore];
  const { closed } = new WriteLock(sink);
  closed.promise.then(
    () => stream.writableEnded || stream.destroy(ERR_STREAM_PREMATURE_CLOSE()),
    (error) => stream.destroy(error),
  );
  stream._write = (chunk, _encoding, callback) => {
    sink.write(chunk, { resolve: () => nextTick(callback), reject: (error) => nextTick(callback, error as Error) });
  };
  stream._final = (callback) => report(sink.close(), callback);
  return (error) => {
    if (sink.state !== 'writable' || sink.isClosing) return undefined;
    return error === null ? sink.close() : sink.abort(error);
  };
}

/** The signal is attached last, as one that has aborted destroys the stream at once. */
function releasing<S extends Readable | Writable>(stream: S, { signal }: Options, ...releases: Release[]): S {
  stream._destroy = (cause, callback) => {
    report(Promise.all(releases.map((release) => release(cause))), (error) => callback(error ?? cause));
  };
  if (signal) destroyOnAbort(signal, stream);
  return stream;
}

export function readableFromWeb(web: unknown, options: Options = {}): Readable {
  if (!isReadableStream(web)) throw ERR_INVALID_ARG_TYPE('readableStream', 'ReadableStream', web);
  const stream = new Readable(readOptions(options));
  return releasing(stream, options, readFrom(web, stream));
}

export function writableFromWeb(web: unknown, options: Options = {}): Writable {
  if (!isWritableStream(web)) throw ERR_INVALID_ARG_TYPE('writableStream', 'WritableStream', web);
  const stream = new Writable(readOptions(options));
  return releasing(stream, options, writeTo(web, stream));
}

export function duplexFromWeb(pair: unknown, options: Options = {}): Duplex {
  validateObject(pair, 'pair');
  const { readable, writable } = pair as { readable?: unknown; writable?: unknown };
  if (!isReadableStream(readable)) throw ERR_INVALID_ARG_TYPE('pair.readable', 'ReadableStream', readable);
  if (!isWritableStream(writable)) throw ERR_INVALID_ARG_TYPE('pair.writable', 'WritableStream', writable);
  const stream = new Duplex(readOptions(options));
  return releasing(stream, options, writeTo(writable, stream), readFrom(readable, stream));
}
