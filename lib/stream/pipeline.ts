import { load } from 'eddy:library';
import { AbortError, ERR_INVALID_RETURN_VALUE, ERR_MISSING_ARGS } from '../core/errors.ts';
import { kPromisify } from '../core/properties.ts';
import { validateAbortSignal, validateFunction } from '../core/validate.ts';
import type { AbortController, AbortSignal } from '../events/abort.ts';
import { nextTick } from '../loop/ticks.ts';
import { destroyAny } from './abort.ts';
import { Duplex } from './duplex.ts';
import { ERR_STREAM_PREMATURE_CLOSE, ERR_STREAM_UNABLE_TO_PIPE } from './errors.ts';
import { finished } from './finished.ts';
import { type Feed, pumpToNode, pumpToWeb, toIterable, type WebSink } from './pumps.ts';
import {
  type AnyStream,
  hasEnded,
  hasReadableSide,
  isAsyncIterable,
  isIterable,
  isNodeStream,
  isReadable,
  isWebPair,
  isWebReadable,
  isWebStream,
} from './status.ts';
import { PassThrough } from './transform.ts';

type Outcome = (error: Error | undefined, value?: unknown) => void;
type Stage = (...args: unknown[]) => unknown;
type CodedError = Error & { code?: string };

interface PipelineOptions {
  signal?: AbortSignal;
  end?: boolean;
}

const isPrematureClose = (error: CodedError): boolean => error.code === 'ERR_STREAM_PREMATURE_CLOSE';
/** A premature close or an abort may be only the echo of another failure, which is the one to report. */
const weightOf = (error: Error): number => (isPrematureClose(error) ? 0 : error.name === 'AbortError' ? 1 : 2);
const readableOf = (stage: unknown): unknown => (isWebPair(stage) ? Reflect.get(stage as object, 'readable') : stage);

/** One run: counts the tasks that must end, and tears everything down at the first failure. */
class Run {
  readonly #outcome: Outcome;
  readonly #teardowns: ((error: Error) => void)[] = [];
  /** Undone on success, so that the last stream can be used further. */
  readonly #tailListeners: (() => void)[] = [];
  #stopHearingAbort: (() => void) | undefined;
  #controller: AbortController | undefined;
  #tasks = 0;
  #error: Error | undefined;
  #value: unknown;

  constructor(signal: AbortSignal | undefined, outcome: Outcome) {
    this.#outcome = outcome;
    if (signal === undefined) return;
    const listening = load('events/abort').addAbortListener(signal, () =>
      this.#fail(new AbortError(undefined, { cause: signal.reason })),
    );
    this.#stopHearingAbort = () => listening[Symbol.dispose]();
  }

  #fail(error: Error): void {
    if (this.#error === undefined || weightOf(error) > weightOf(this.#error)) this.#error = error;
    for (const teardown of this.#teardowns.splice(0)) teardown(this.#error);
    this.#stopHearingAbort?.();
    this.#controller?.abort();
  }

  /** Returns the function by which the task reports its end. */
  #task(): (error?: Error | null) => void {
    this.#tasks++;
    return (error) => {
      if (error) this.#fail(error);
      if (--this.#tasks > 0) return;
      this.#stopHearingAbort?.();
      this.#controller?.abort();
      if (this.#error === undefined) for (const undo of this.#tailListeners) undo();
      nextTick(this.#outcome, this.#error, this.#value);
    };
  }

  #watch(stream: AnyStream, readable: boolean, writable: boolean): () => void {
    let isDone = false;
    this.#teardowns.push((error) => {
      if (!isDone) destroyAny(stream, error);
    });
    return finished(stream, { readable, writable }, (error) => {
      isDone = !error;
    });
  }

  /** Makes a stream fail with the run, and the run with the stream. */
  adopt(stream: AnyStream, isFirst: boolean, isLast: boolean, endsIt: boolean): void {
    const stopWatching = endsIt ? this.#watch(stream, !isLast, !isFirst) : undefined;
    const onError = (error: Error): void => {
      if (error && weightOf(error) === 2) this.#fail(error);
    };
    stream.on('error', onError);
    if (!isLast || !isReadable(stream)) return;
    this.#tailListeners.push(() => {
      stopWatching?.();
      stream.removeListener('error', onError);
    });
  }

  call(stage: Stage, ...input: unknown[]): unknown {
    this.#controller ??= new (load('events/abort').AbortController)();
    return stage(...input, { signal: this.#controller.signal });
  }

  /** The last stage is a function. What it returns is drained into a stream, which the pipeline returns. */
  drain(result: unknown, endsIt: boolean): PassThrough {
    const tail = new PassThrough({ objectMode: true });
    const done = this.#task();
    const then = (result as PromiseLike<unknown> | undefined)?.then;
    if (typeof then === 'function') {
      then.call(
        result,
        (value) => {
          this.#value = value;
          if (value !== undefined && value !== null) tail.write(value);
          if (endsIt) tail.end();
          done();
        },
        (error: Error) => {
          tail.destroy(error);
          done(error);
        },
      );
    } else if (isAsyncIterable(readableOf(result))) {
      pumpToNode(readableOf(result) as Feed, tail, endsIt).then(done);
    } else {
      throw ERR_INVALID_RETURN_VALUE('AsyncIterable or Promise', 'destination', result);
    }
    this.#tailListeners.push(this.#watch(tail, false, true));
    return tail;
  }

  #pipe(source: AnyStream, destination: AnyStream, endsIt: boolean, isLast: boolean): void {
    const [sourceDone, destinationDone] = [this.#task(), this.#task()];
    let hasEndedIt = false;
    function endDestination(): void {
      hasEndedIt = true;
      destination.end?.();
    }
    destination.on('close', () => {
      if (!hasEndedIt && endsIt) this.#fail(ERR_STREAM_PREMATURE_CLOSE());
    });
    source.pipe?.(destination as never, { end: false });
    if (!endsIt) destinationDone();
    else if (hasEnded(source)) nextTick(endDestination);
    else source.once('end', endDestination);

    finished(source, { readable: true, writable: false }, (error) => {
      const state = source._readableState;
      // Some packages close a stream before its 'end', though all of its data is there.
      if (error && isPrematureClose(error) && state?.ended && !state.errored && !state.errorEmitted) {
        source.once('end', sourceDone).once('error', sourceDone);
      } else {
        sourceDone(error);
      }
    });
    const stop = finished(
      destination,
      { readable: false, writable: true },
      endsIt ? destinationDone : (error) => error && this.#fail(error),
    );
    if (isLast && (!endsIt || isReadable(destination))) this.#tailListeners.push(stop);
  }

  connect(source: unknown, destination: unknown, endsIt: boolean, isLast: boolean): void {
    if (!isNodeStream(destination)) {
      const sink = (isWebPair(destination) ? Reflect.get(destination as object, 'writable') : destination) as WebSink;
      pumpToWeb(toIterable(readableOf(source)), sink, endsIt).then(this.#task());
    } else if (hasReadableSide(source)) {
      this.#pipe(source as AnyStream, destination, endsIt, isLast);
    } else {
      pumpToNode(toIterable(readableOf(source)), destination, endsIt).then(this.#task());
    }
  }
}

function openSource(run: Run, stage: unknown): unknown {
  if (typeof stage !== 'function') {
    return isIterable(stage) || hasReadableSide(stage) || isWebPair(stage) || isWebReadable(stage)
      ? stage
      : Duplex.from(stage);
  }
  const source = run.call(stage as Stage);
  if (!isIterable(source)) throw ERR_INVALID_RETURN_VALUE('Iterable, AsyncIterable or Stream', 'source', source);
  return source;
}

export function runPipeline(list: unknown[], outcome: Outcome, options: PipelineOptions = {}): unknown {
  const stages = list.length === 1 && Array.isArray(list[0]) ? (list[0] as unknown[]) : list;
  if (stages.length < 2) throw ERR_MISSING_ARGS('streams');
  validateAbortSignal(options.signal, 'options.signal');
  const run = new Run(options.signal, outcome);
  let current: unknown;
  for (const [index, given] of stages.entries()) {
    const isLast = index === stages.length - 1;
    const endsIt = !isLast || options.end !== false;
    const stage =
      index === 0 || typeof given === 'function' || isNodeStream(given) || isWebStream(given)
        ? given
        : Duplex.from(given);
    if (isNodeStream(stage)) {
      const next = stages[index + 1] as { closed?: unknown; destroyed?: unknown } | undefined;
      if (next?.closed === true || next?.destroyed === true) throw ERR_STREAM_UNABLE_TO_PIPE();
      run.adopt(stage, index === 0, isLast, endsIt);
    }
    if (index === 0) {
      current = openSource(run, stage);
    } else if (typeof stage !== 'function') {
      run.connect(current, stage, endsIt, isLast);
      current = stage;
    } else {
      current = run.call(stage as Stage, toIterable(readableOf(current)));
      if (isLast) current = run.drain(current, endsIt);
      else if (!isAsyncIterable(current))
        throw ERR_INVALID_RETURN_VALUE('AsyncIterable', `transform[${index - 1}]`, current);
    }
  }
  return current;
}

export function pipeline(...stages: unknown[]): unknown {
  const callback = stages.pop();
  validateFunction(callback, 'streams[stream.length - 1]');
  return runPipeline(stages, callback as Outcome);
}

export function pipelinePromise(...stages: unknown[]): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const last = stages.at(-1);
    const hasOptions =
      typeof last === 'object' && last !== null && !isNodeStream(last) && !isIterable(last) && !isWebStream(last);
    const options = hasOptions ? (stages.pop() as PipelineOptions) : undefined;
    runPipeline(stages, (error, value) => (error ? reject(error) : resolve(value)), options);
  });
}

Object.defineProperty(pipelinePromise, 'name', { value: 'pipeline' });
Object.defineProperty(pipeline, kPromisify, { value: pipelinePromise, enumerable: true });
