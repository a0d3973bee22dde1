// `Duplex.from`.
import { load } from 'eddy:library';
import { AbortError, ERR_INVALID_ARG_TYPE, ERR_INVALID_RETURN_VALUE } from '../core/errors.ts';
import { AbortController } from '../events/abort.ts';
import { nextTick } from '../loop/ticks.ts';
import { destroyAny } from './abort.ts';
import { Duplex, type DuplexOptions } from './duplex.ts';
import { finished } from './finished.ts';
import { streamFrom } from './from.ts';
import { Readable } from './readable.ts';
import { relayReads, relayWrites } from './relay.ts';
import {
  type AnyStream,
  hasReadableSide,
  hasWritableSide,
  isIterable,
  isNodeStream,
  isReadable,
  isThenable,
  isWebReadable,
  isWebWritable,
  isWritable,
} from './status.ts';
import type { Callback } from './stream.ts';

const ACCEPTED = [
  'Blob',
  'ReadableStream',
  'WritableStream',
  'Stream',
  'Iterable',
  'AsyncIterable',
  'Function',
  '{ readable, writable } pair',
  'Promise',
];

const isDuplex = (value: unknown): value is Duplex => {
  const stream = value as AnyStream | undefined;
  return typeof stream?.pipe === 'function' && Boolean(stream._readableState) && typeof stream.write === 'function';
};

function fromSides(givenSource: AnyStream | undefined, target: AnyStream | undefined): Duplex {
  const source = givenSource && typeof givenSource.read !== 'function' ? Readable.wrap(givenSource) : givenSource;
  const readable = Boolean(isReadable(source));
  const writable = Boolean(isWritable(target));
  const front = new Duplex({
    readable,
    writable,
    readableObjectMode: source?.readableObjectMode,
    writableObjectMode: target?.writableObjectMode,
  });
  const open = new Set<AnyStream>();
  let onAllClosed: Callback | undefined;

  function watch(side: AnyStream, other: AnyStream | undefined): void {
    open.add(side);
    finished(side, (error) => {
      open.delete(side);
      if (error) destroyAny(other, error);
      const callback = onAllClosed;
      onAllClosed = undefined;
      if (callback !== undefined) callback(error);
      else if (error) front.destroy(error);
    });
  }

  if (target && writable) {
    watch(target, source);
    relayWrites(front, target);
  }
  if (source && readable) {
    watch(source, target);
    relayReads(front, source);
  }
  front._destroy = (cause, callback) => {
    if (open.size === 0) return callback(cause);
    const isComplete = front.readableEnded && front.writableFinished;
    const error = cause ?? (isComplete ? null : new AbortError());
    onAllClosed = (later) => callback(later ?? error);
    destroyAny(target, error);
    destroyAny(source, error);
  };
  return front;
}

interface Handoff {
  chunk?: unknown;
  isEnd: boolean;
  callback: Callback;
}

/** Calls `body` with an async iterable of what is written. A write is done once the body takes it. */
function callWithWrites(body: (...args: unknown[]) => unknown): { result: unknown; options: DuplexOptions<never> } {
  const controller = new AbortController();
  const { signal } = controller;
  let next = Promise.withResolvers<Handoff>();
  async function* writes(): AsyncGenerator<unknown, void> {
    for (;;) {
      const { chunk, isEnd, callback } = await next.promise;
      next = Promise.withResolvers();
      nextTick(callback);
      if (isEnd) return;
      if (signal.aborted) throw new AbortError(undefined, { cause: signal.reason });
      yield chunk;
    }
  }
  const options: DuplexOptions<never> = {
    objectMode: true,
    write: (chunk, _encoding, callback) => next.resolve({ chunk, isEnd: false, callback }),
    final: (callback) => next.resolve({ isEnd: true, callback }),
    destroy(error, callback) {
      controller.abort(error ?? undefined);
      next.resolve({ isEnd: error === null, callback() {} });
      callback(error);
    },
  };
  return { result: body(writes(), { signal }), options };
}

function fromFunction(body: (...args: unknown[]) => unknown, name: string): Duplex {
  const { result, options } = callWithWrites(body);
  if (isDuplex(result)) return result;
  if (isIterable(result)) return streamFrom<Duplex>(Duplex, result, options);
  if (!isThenable(result)) throw ERR_INVALID_RETURN_VALUE('Iterable, AsyncIterable or AsyncFunction', name, result);
  const front = new Duplex({ ...options, readable: false });
  const outcome = Promise.resolve(result).then((value) => {
    if (value !== undefined && value !== null) throw ERR_INVALID_RETURN_VALUE('nully', 'body', value);
  });
  outcome.catch((error) => destroyAny(front, error));
  const endWrites = front._final;
  front._final = (callback) => {
    endWrites?.call(front, () =>
      outcome.then(
        () => nextTick(callback),
        (error) => nextTick(callback, error),
      ),
    );
  };
  return front;
}

function fromPromise(promise: PromiseLike<unknown>): Duplex {
  const front = new Duplex({ objectMode: true, writable: false, read() {} });
  promise.then(
    (value) => {
      if (value !== undefined && value !== null) front.push(value);
      front.push(null);
    },
    (error) => destroyAny(front, error),
  );
  return front;
}

export function duplexFrom(body: unknown, name: string): Duplex {
  if (isDuplex(body)) return body;
  if (isNodeStream(body)) {
    return hasReadableSide(body)
      ? fromSides(body, undefined)
      : fromSides(undefined, hasWritableSide(body) ? body : undefined);
  }
  if (isWebReadable(body)) return fromSides(load('webstreams/to-node').readableFromWeb(body), undefined);
  if (isWebWritable(body)) return fromSides(undefined, load('webstreams/to-node').writableFromWeb(body));
  if (typeof body === 'function') return fromFunction(body as () => unknown, name);
  if (isIterable(body)) return streamFrom<Duplex>(Duplex, body, { objectMode: true, writable: false });
  if (load('buffer/blob').isBlob(body)) return fromPromise((body as import('../buffer/blob.ts').Blob).arrayBuffer());
  const { readable, writable } = Object(body) as { readable?: unknown; writable?: unknown };
  if (isWebReadable(readable) && isWebWritable(writable)) return load('webstreams/to-node').duplexFromWeb(body);
  if (typeof readable === 'object' || typeof writable === 'object') {
    const source = !readable || hasReadableSide(readable) ? readable : duplexFrom(readable, name);
    const target = !writable || hasWritableSide(writable) ? writable : duplexFrom(writable, name);
    return fromSides(source as AnyStream | undefined, target as AnyStream | undefined);
  }
  if (isThenable(body)) return fromPromise(body);
  throw ERR_INVALID_ARG_TYPE(name, ACCEPTED, body);
}
