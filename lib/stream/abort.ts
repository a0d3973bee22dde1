// Ending any kind of stream from outside.
import { load } from 'eddy:library';
import { AbortError, ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import type { AbortSignal } from '../events/abort.ts';
import { nextTick } from '../loop/ticks.ts';
import { finished } from './finished.ts';
import {
  type AnyStream,
  isClientRequest,
  isDestroyed,
  isNodeStream,
  isReadable,
  isServerRequest,
  isWebStream,
  isWritable,
  kErrorStream,
  kIsDestroyed,
  type WebStream,
} from './status.ts';

function imitateDestroy(stream: AnyStream, error: Error | null | undefined): void {
  if (error) stream.emit('error', error);
  nextTick(() => stream.emit('close'));
}

/** `stream.destroy`. A stream that still had work to do gets an AbortError if `cause` is no error. */
export function destroyAny(stream: AnyStream | undefined, cause?: Error | null): void {
  if (!stream || isDestroyed(stream)) return;
  const error = cause || (isReadable(stream) || isWritable(stream) ? new AbortError() : cause);
  if (isServerRequest(stream)) {
    // The response still needs the socket.
    stream.socket = null;
    stream.destroy?.(error);
  } else if (isClientRequest(stream)) stream.abort?.();
  else if (isClientRequest(stream.req)) stream.req?.abort?.();
  else if (typeof stream.destroy === 'function') stream.destroy(error);
  else if (typeof stream.close === 'function') stream.close();
  else nextTick(imitateDestroy, stream, error);
  if (!stream.destroyed) stream[kIsDestroyed] = true;
}

export function destroyOnAbort(signal: AbortSignal, stream: object): void {
  if (typeof signal !== 'object' || !('aborted' in signal)) return;
  function abort(): void {
    const error = new AbortError(undefined, { cause: signal.reason });
    if (isNodeStream(stream)) stream.destroy?.(error);
    else (stream as WebStream)[kErrorStream](error);
  }
  if (signal.aborted) abort();
  else finished(stream, load('events/abort').onAbort(signal, abort));
}

export function addAbortSignal<S>(signal: AbortSignal, stream: S): S {
  if (typeof signal !== 'object' || signal === null || !('aborted' in signal)) {
    throw ERR_INVALID_ARG_TYPE('signal', 'AbortSignal', signal);
  }
  if (!isNodeStream(stream) && !isWebStream(stream)) {
    throw ERR_INVALID_ARG_TYPE('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  destroyOnAbort(signal, stream);
  return stream;
}
