// `events.once` and `events.on`, which take an emitter or an EventTarget.
import { load } from 'eddy:library';
import { AbortError, ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { asyncIteratorPrototype } from '../core/iterators.ts';
import { Queue } from '../core/queue.ts';
import { validateAbortSignal, validateInteger, validateObject } from '../core/validate.ts';
import type { AbortSignal } from './abort.ts';
import type { EventName, Listener } from './emitter.ts';

export interface EventSource {
  on?(name: never, listener: Listener): unknown;
  once?(name: never, listener: Listener): unknown;
  removeListener?(name: never, listener: Listener): unknown;
  addEventListener?(name: never, listener: Listener, options?: { once: boolean }): unknown;
  removeEventListener?(name: never, listener: Listener): unknown;
  pause?(): unknown;
  resume?(): unknown;
}

export interface IterateOptions {
  signal?: AbortSignal;
  close?: EventName[];
  highWaterMark?: number;
  lowWaterMark?: number;
  highWatermark?: number;
  lowWatermark?: number;
}

/** Returns a function that stops listening. */
function listen(source: EventSource, event: EventName, listener: Listener, once = false): () => unknown {
  const name = event as never;
  if (typeof source?.on === 'function') {
    if (once) source.once?.(name, listener);
    else source.on(name, listener);
    return () => source.removeListener?.(name, listener);
  }
  if (typeof source?.addEventListener !== 'function') throw ERR_INVALID_ARG_TYPE('emitter', 'EventEmitter', source);
  source.addEventListener(name, listener, { once });
  return () => source.removeEventListener?.(name, listener);
}

const abortError = (signal: AbortSignal): Error => new AbortError(undefined, { cause: signal.reason });

function readSignal(options: { signal?: AbortSignal }): AbortSignal | undefined {
  validateObject(options, 'options');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) throw abortError(signal);
  return signal;
}

/** Reports an `error` event or an abort. Returns the functions that stop listening. */
function listenForFailure(
  source: EventSource,
  name: EventName,
  signal: AbortSignal | undefined,
  fail: (error: unknown) => void,
): (() => unknown)[] {
  const stops = name !== 'error' && typeof source.on === 'function' ? [listen(source, 'error', fail)] : [];
  if (signal !== undefined) stops.push(load('events/abort').onAbort(signal, () => fail(abortError(signal))));
  return stops;
}

export async function once(
  source: EventSource,
  name: EventName,
  options: { signal?: AbortSignal } = {},
): Promise<unknown[]> {
  const signal = readSignal(options);
  return new Promise((resolve, reject) => {
    const stopListening = listen(
      source,
      name,
      (...args: unknown[]) => {
        for (const stop of stops) stop();
        resolve(args);
      },
      true,
    );
    const stops = listenForFailure(source, name, signal, (error) => {
      stopListening();
      for (const stop of stops) stop();
      reject(error);
    });
  });
}

/** Iterates over what `pick` makes of each event. */
export function iterateEvents<A extends unknown[], T>(
  source: EventSource,
  name: EventName,
  options: IterateOptions,
  pick: (...args: A) => T,
): AsyncIterableIterator<T> {
  const signal = readSignal(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  validateInteger(high, 'options.highWaterMark', 1);
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(low, 'options.lowWaterMark', 1);

  const values = new Queue<T>();
  const waiters = new Queue<PromiseWithResolvers<IteratorResult<T>>>();
  let failure: { error: unknown } | undefined;
  let paused = false;
  let closed = false;

  function receive(...args: A): void {
    if (waiters.length > 0) {
      waiters.shift().resolve({ value: pick(...args), done: false });
      return;
    }
    values.push(pick(...args));
    if (!paused && values.length > high) {
      paused = true;
      source.pause?.();
    }
  }

  function close(): Promise<IteratorResult<T>> {
    for (const stop of stops.splice(0)) stop();
    closed = true;
    while (waiters.length > 0) waiters.shift().resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  }

  function fail(error: unknown): void {
    if (waiters.length > 0) waiters.shift().reject(error);
    else failure = { error };
    close();
  }

  function next(): Promise<IteratorResult<T>> {
    if (values.length > 0) {
      const value = values.shift();
      if (paused && values.length < low && !closed) {
        paused = false;
        source.resume?.();
      }
      return Promise.resolve({ value, done: false });
    }
    if (failure !== undefined) {
      const { error } = failure;
      failure = undefined;
      return Promise.reject(error);
    }
    if (closed) return close();
    const waiter = Promise.withResolvers<IteratorResult<T>>();
    waiters.push(waiter);
    return waiter.promise;
  }

  const stops = [listen(source, name, receive as Listener), ...listenForFailure(source, name, signal, fail)];
  for (const closing of options.close ?? []) stops.push(listen(source, closing, close));

  const iterator = {
    __proto__: asyncIteratorPrototype,
    next,
    return: close,
    throw(error: unknown): void {
      if (!(error instanceof Error)) throw ERR_INVALID_ARG_TYPE('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
    [Symbol.for('nodejs.watermarkData')]: {
      low,
      high,
      get size() {
        return values.length;
      },
      get isPaused() {
        return paused;
      },
    },
  };
  return iterator as unknown as AsyncIterableIterator<T>;
}

export function on(
  source: EventSource,
  name: EventName,
  options: IterateOptions = {},
): AsyncIterableIterator<unknown[]> {
  return iterateEvents(source, name, options, (...args: unknown[]) => args);
}
