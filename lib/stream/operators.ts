// The methods of Readable that mirror those of iterators. Each takes the stream first.
import { AbortError, ERR_MISSING_ARGS, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { Queue } from '../core/queue.ts';
import { validateAbortSignal, validateFunction, validateInteger, validateObject } from '../core/validate.ts';
import { AbortController, type AbortSignal, followSignals, onAbort } from '../events/abort.ts';
import { addAbortSignal } from './abort.ts';
import { compose as composeAll } from './compose.ts';
import { finished } from './finished.ts';
import { Readable } from './readable.ts';
import { isThenable } from './status.ts';

interface Options {
  signal?: AbortSignal;
  concurrency?: number;
  highWaterMark?: number;
}

type Visitor = (value: unknown, options: { signal: AbortSignal }) => unknown;
type Reducer = (total: unknown, value: unknown, options: { signal: AbortSignal }) => unknown;

const SKIP = Symbol('skip');
const END = Symbol('end');
const ignore = (): void => {};

function signalOf(options: Options | null | undefined): AbortSignal | undefined {
  if (options === null || options === undefined) return undefined;
  validateObject(options, 'options');
  const signal = options.signal ?? undefined;
  validateAbortSignal(signal, 'options.signal');
  return signal;
}

function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new AbortError(undefined, { cause: signal.reason });
}

/** Lets one side sleep until the other has news for it. */
class Bell {
  #wake: (() => void) | undefined;

  wait(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  ring(): void {
    this.#wake?.();
    this.#wake = undefined;
  }
}

/** Visits up to `concurrency` values at once, and yields the results in order, with at most `capacity` waiting. */
async function* visitAhead(
  source: Readable,
  visit: Visitor,
  outer: AbortSignal | undefined,
  concurrency: number,
  capacity: number,
): AsyncGenerator<unknown, void> {
  const signal = followSignals(outer === undefined ? [] : [outer]);
  const context = { signal };
  const results = new Queue<unknown>();
  const [hasResult, hasRoom] = [new Bell(), new Bell()];
  let running = 0;
  let isStopped = false;

  function onVisited(): void {
    running--;
    hasRoom.ring();
  }
  function onFailed(): void {
    isStopped = true;
    onVisited();
  }
  function enqueue(result: unknown): void {
    if (isThenable(result)) {
      running++;
      const promise = Promise.resolve(result);
      promise.then(onVisited, onFailed);
      results.push(promise);
    } else {
      results.push(result);
    }
    hasResult.ring();
  }
  async function produce(): Promise<void> {
    try {
      for await (const value of source) {
        if (isStopped) return;
        throwIfAborted(signal);
        const result = visit(value, context);
        if (result !== SKIP) enqueue(result);
        while (!isStopped && (running >= concurrency || results.length >= capacity)) await hasRoom.wait();
      }
      enqueue(END);
    } catch (error) {
      enqueue(Promise.reject(error));
    }
  }

  produce();
  try {
    for (;;) {
      if (results.length === 0) await hasResult.wait();
      const first = results.at(0);
      const result = first instanceof Promise ? await first : first;
      if (result === END) return;
      throwIfAborted(signal);
      if (result !== SKIP) yield result;
      results.shift();
      hasRoom.ring();
    }
  } finally {
    isStopped = true;
    hasRoom.ring();
  }
}

function visitAll(source: Readable, visit: Visitor, options: Options | undefined): AsyncGenerator<unknown, void> {
  const signal = signalOf(options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  const extra = Math.floor(options?.highWaterMark ?? concurrency - 1);
  validateInteger(concurrency, 'options.concurrency', 1);
  validateInteger(extra, 'options.highWaterMark', 0);
  return visitAhead(source, visit, signal, concurrency, concurrency + extra);
}

/** Applies `next` at once to a plain result, and later to a promised one. */
const chain = (result: unknown, next: (settled: unknown) => unknown): unknown =>
  isThenable(result) ? Promise.resolve(result).then(next) : next(result);

function matches(
  source: Readable,
  test: Visitor,
  options: Options | undefined,
  wanted = true,
): AsyncGenerator<unknown, void> {
  validateFunction(test, 'fn');
  return visitAll(
    source,
    (value, context) => chain(test(value, context), (verdict) => (Boolean(verdict) === wanted ? value : SKIP)),
    options,
  );
}

function readCount(value: unknown): number {
  const count = Number(value);
  if (count < 0) throw ERR_OUT_OF_RANGE('number', '>= 0', count);
  return Number.isNaN(count) ? 0 : count;
}

export function map(source: Readable, transform: Visitor, options?: Options): Readable {
  validateFunction(transform, 'fn');
  return Readable.from(visitAll(source, transform, options));
}

export function filter(source: Readable, test: Visitor, options?: Options): Readable {
  return Readable.from(matches(source, test, options));
}

export function flatMap(source: Readable, expand: Visitor, options?: Options): Readable {
  validateFunction(expand, 'fn');
  const groups = visitAll(source, expand, options);
  async function* flatten(): AsyncGenerator<unknown, void> {
    for await (const group of groups) yield* group as AsyncIterable<unknown>;
  }
  return Readable.from(flatten());
}

async function* slice(
  source: Readable,
  start: number,
  end: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<unknown, void> {
  throwIfAborted(signal);
  let index = 0;
  for await (const value of source) {
    throwIfAborted(signal);
    if (index >= start && index < end) yield value;
    if (++index >= end) return;
  }
}

export function drop(source: Readable, count: unknown, options?: Options): Readable {
  const signal = signalOf(options);
  return Readable.from(slice(source, readCount(count), Number.POSITIVE_INFINITY, signal));
}

export function take(source: Readable, count: unknown, options?: Options): Readable {
  const signal = signalOf(options);
  return Readable.from(slice(source, 0, readCount(count), signal));
}

export function compose(source: Readable, next: unknown, options?: Options): Readable {
  const signal = signalOf(options);
  const composed = composeAll(source, next);
  return signal === undefined ? composed : addAbortSignal(signal, composed);
}

export async function some(source: Readable, test: Visitor, options?: Options): Promise<boolean> {
  for await (const _ of matches(source, test, options)) return true;
  return false;
}

export async function every(source: Readable, test: Visitor, options?: Options): Promise<boolean> {
  for await (const _ of matches(source, test, options, false)) return false;
  return true;
}

export async function find(source: Readable, test: Visitor, options?: Options): Promise<unknown> {
  for await (const value of matches(source, test, options)) return value;
  return undefined;
}

export async function forEach(source: Readable, visit: Visitor, options?: Options): Promise<void> {
  validateFunction(visit, 'fn');
  await visitAll(source, (value, context) => chain(visit(value, context), () => SKIP), options).next();
}

export async function toArray(source: Readable, options?: Options): Promise<unknown[]> {
  const signal = signalOf(options);
  const values = [];
  for await (const value of source) {
    throwIfAborted(signal);
    values.push(value);
  }
  return values;
}

export async function reduce(
  source: Readable,
  reducer: Reducer,
  ...rest: [initial?: unknown, options?: Options]
): Promise<unknown> {
  validateFunction(reducer, 'reducer');
  const outer = signalOf(rest[1]);
  if (outer?.aborted) {
    const error = new AbortError(undefined, { cause: outer.reason });
    finished(source.destroy(error), ignore);
    throw error;
  }
  const controller = new AbortController();
  const context = { signal: controller.signal };
  const stop = outer && onAbort(outer, () => controller.abort());
  let total = rest.length > 0 ? rest[0] : SKIP;
  try {
    for await (const value of source) {
      throwIfAborted(outer);
      total = total === SKIP ? value : await reducer(total, value, context);
    }
  } finally {
    stop?.();
    controller.abort();
  }
  if (total !== SKIP) return total;
  throw Object.assign(ERR_MISSING_ARGS('reduce'), { message: 'Reduce of an empty stream requires an initial value' });
}
