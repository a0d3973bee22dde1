// Construction, failure and destruction, which act on both sides of a stream at once.
import { load } from 'eddy:library';
import { AbortError } from '../core/errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { combineErrors, ERR_MULTIPLE_CALLBACK } from './errors.ts';
import {
  AUTO_DESTROY,
  CLOSE_EMITTED,
  CLOSED,
  CONSTRUCTING,
  DESTROYED,
  EMIT_CLOSE,
  ERROR_EMITTED,
  ERRORED,
  type SideState,
  type StreamOptions,
} from './state.ts';
import type { Callback, Stream } from './stream.ts';

const kDeferredDestroy = Symbol('deferredDestroy');

export interface Managed extends Stream {
  _readableState?: SideState;
  _writableState?: SideState;
  _construct?(callback: Callback): void;
  _destroy(error: Error | null, callback: Callback): void;
  destroy(error?: Error | null): unknown;
  [kDeferredDestroy]?: (constructError: unknown) => void;
}

const flagsOf = (stream: Managed): number => (stream._readableState?.flags ?? 0) | (stream._writableState?.flags ?? 0);

function mark(stream: Managed, set: number, clear = 0): void {
  const { _readableState: readable, _writableState: writable } = stream;
  if (readable) readable.flags = (readable.flags | set) & ~clear;
  if (writable) writable.flags = (writable.flags | set) & ~clear;
}

/** Keeps the first error of each side. */
export function recordError(stream: Managed, error: Error): void {
  // Until its stack is formatted, an error keeps every receiver on that stack alive.
  void error.stack;
  const { _readableState: readable, _writableState: writable } = stream;
  if (readable) readable.failure ??= error;
  if (writable) writable.failure ??= error;
  mark(stream, ERRORED);
}

function emitError(stream: Managed, error: Error): void {
  if (flagsOf(stream) & ERROR_EMITTED) return;
  mark(stream, ERROR_EMITTED);
  stream.emit('error', error);
}

function announceClose(stream: Managed, error: Error | null | undefined): void {
  if (error) emitError(stream, error);
  mark(stream, CLOSE_EMITTED);
  if (flagsOf(stream) & EMIT_CLOSE) stream.emit('close');
}

function release(stream: Managed, cause: Error | null | undefined, callback: Callback | undefined): void {
  let isReleased = false;
  function onReleased(error?: Error | null): void {
    if (isReleased) return;
    isReleased = true;
    if (error) recordError(stream, error);
    mark(stream, CLOSED);
    if (typeof callback === 'function') callback(error);
    nextTick(announceClose, stream, error);
  }
  try {
    stream._destroy(cause || null, onReleased);
  } catch (error) {
    onReleased(error as Error);
  }
}

export function destroyStream(stream: Managed, error?: Error | null, callback?: Callback): void {
  const flags = flagsOf(stream);
  if (flags & DESTROYED) {
    if (typeof callback === 'function') callback();
    return;
  }
  if (error) recordError(stream, error);
  mark(stream, DESTROYED);
  if (flags & CONSTRUCTING) {
    stream[kDeferredDestroy] = (later) => release(stream, combineErrors(later, error) as Error, callback);
  } else {
    release(stream, error, callback);
  }
}

/** Destroys the stream with `error` or, without `autoDestroy`, only reports it. */
export function errorOrDestroy(stream: Managed, error: Error, later = false): void {
  const flags = flagsOf(stream);
  if (flags & DESTROYED) return;
  if (flags & AUTO_DESTROY) {
    stream.destroy(error);
  } else if (error) {
    recordError(stream, error);
    if (later) nextTick(emitError, stream, error);
    else emitError(stream, error);
  }
}

/** Lets a destroyed stream be used again, as a socket that reconnects is. */
export function revive(state: SideState | undefined): void {
  if (!state) return;
  state.flags &= ~(CONSTRUCTING | DESTROYED | ERRORED | ERROR_EMITTED | CLOSED | CLOSE_EMITTED);
  state.failure = null;
}

function runConstruct<S extends Managed>(stream: S, onReady: (stream: S) => void): void {
  let isDone = false;
  function onConstructed(error?: Error | null): void {
    if (isDone) {
      errorOrDestroy(stream, error ?? ERR_MULTIPLE_CALLBACK());
      return;
    }
    isDone = true;
    mark(stream, 0, CONSTRUCTING);
    if (flagsOf(stream) & DESTROYED) stream[kDeferredDestroy]?.(error);
    else if (error) errorOrDestroy(stream, error, true);
    else onReady(stream);
  }
  try {
    stream._construct?.((error) => nextTick(onConstructed, error));
  } catch (error) {
    nextTick(onConstructed, error as Error);
  }
}

/** The last step of each constructor. `onReady` runs only for a stream that has `_construct`, once that succeeds. */
export function beginLife<S extends Managed>(
  stream: S,
  options: StreamOptions | undefined,
  onReady: (stream: S) => void,
): void {
  if (options) {
    if (typeof options.destroy === 'function') stream._destroy = options.destroy;
    if (typeof options.construct === 'function') stream._construct = options.construct;
  }
  const isNew = typeof stream._construct === 'function' && (flagsOf(stream) & CONSTRUCTING) === 0;
  if (options?.signal) load('stream/abort').destroyOnAbort(options.signal, stream);
  if (!isNew) return;
  mark(stream, CONSTRUCTING);
  nextTick(runConstruct<S>, stream, onReady);
}

/** `[Symbol.asyncDispose]`. */
export function dispose(stream: Managed, isComplete: boolean): Promise<void> {
  let cause: Error | null = null;
  if ((flagsOf(stream) & DESTROYED) === 0) {
    cause = isComplete ? null : new AbortError();
    stream.destroy(cause);
  }
  return new Promise((resolve, reject) => {
    load('stream/finished').finished(stream, (error) =>
      error && error.name !== 'AbortError' ? reject(error) : resolve(),
    );
  });
}
