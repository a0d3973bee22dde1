import { load } from 'eddy:library';
import { AbortError, ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { kPromisify } from '../core/properties.ts';
import { validateAbortSignal, validateBoolean, validateFunction, validateObject } from '../core/validate.ts';
import type { AbortSignal } from '../events/abort.ts';
import type { EventEmitter, Listener } from '../events/emitter.ts';
import { currentFrame, setFrame } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import { ERR_STREAM_PREMATURE_CLOSE } from './errors.ts';
import {
  type AnyStream,
  errorOf,
  hasEnded,
  hasFinished,
  hasReadableSide,
  hasWritableSide,
  isClientRequest,
  isClosed,
  isNodeStream,
  isReadable,
  isWebReadable,
  isWebWritable,
  isWritable,
  kClosedPromise,
  type WebStream,
  willEmitClose,
} from './status.ts';
import type { Callback } from './stream.ts';

export interface FinishedOptions {
  readable?: boolean;
  writable?: boolean;
  error?: boolean;
  signal?: AbortSignal;
  cleanup?: boolean;
}

/** Waits for the sides that matter to be done and then, if the stream is sure to close, for that too. */
class Watch {
  readonly #stream: AnyStream;
  readonly #report: Callback;
  readonly #links: [EventEmitter, string, Listener][] = [];
  readonly #watchesReadable: boolean;
  readonly #watchesWritable: boolean;
  #awaitsEnd: boolean;
  #awaitsFinish: boolean;
  #awaitsClose: boolean;

  constructor(stream: AnyStream, options: FinishedOptions, report: Callback) {
    const [canRead, canWrite] = [hasReadableSide(stream), hasWritableSide(stream)];
    this.#stream = stream;
    this.#report = report;
    this.#watchesReadable = options.readable ?? canRead;
    this.#watchesWritable = options.writable ?? canWrite;
    this.#awaitsEnd = this.#watchesReadable && !hasEnded(stream, true);
    this.#awaitsFinish = this.#watchesWritable && !hasFinished(stream, true);
    this.#awaitsClose =
      willEmitClose(stream) && canRead === this.#watchesReadable && canWrite === this.#watchesWritable;
    if (isClosed(stream)) {
      // Its 'error' may still be on the way.
      if (options.error !== false) this.#listen(stream, 'error', () => {});
      nextTick(() => this.#onClose());
      return;
    }
    this.#subscribe(options.error !== false);
    if (this.#isAlreadyOver()) nextTick(() => report(errorOf(stream)));
  }

  stop(): void {
    for (const [emitter, name, listener] of this.#links.splice(0)) emitter.removeListener(name, listener);
  }

  #listen(emitter: EventEmitter, name: string, listener: Listener): void {
    this.#links.push([emitter, name, listener]);
    emitter.on(name, listener);
  }

  #subscribe(hearsErrors: boolean): void {
    const stream = this.#stream;
    const onClose = (): void => this.#onClose();
    const onFinish = (): void => {
      this.#awaitsFinish = false;
      this.#onSideDone(this.#awaitsEnd);
    };
    const onEnd = (): void => {
      this.#awaitsEnd = false;
      this.#onSideDone(this.#awaitsFinish);
    };
    if (isClientRequest(stream)) {
      const watchInner = (): void => this.#listen(stream.req as AnyStream, 'finish', onFinish);
      this.#listen(stream, 'complete', onFinish);
      if (!this.#awaitsClose) this.#listen(stream, 'abort', onClose);
      if (stream.req) watchInner();
      else this.#listen(stream, 'request', watchInner);
    } else if (this.#watchesWritable && !stream._writableState) {
      // The oldest streams emit no 'finish'.
      for (const name of ['end', 'close']) this.#listen(stream, name, () => void (stream.writable || onFinish()));
    }
    if (!this.#awaitsClose && typeof stream.aborted === 'boolean') this.#listen(stream, 'aborted', onClose);
    this.#listen(stream, 'end', onEnd);
    this.#listen(stream, 'finish', onFinish);
    if (hearsErrors) this.#listen(stream, 'error', this.#report);
    this.#listen(stream, 'close', onClose);
  }

  #onSideDone(awaitsOtherSide: boolean): void {
    // Some packages set `destroyed` by hand, and then never close.
    if (this.#stream.destroyed) this.#awaitsClose = false;
    if (!this.#awaitsClose && !awaitsOtherSide) this.#report();
  }

  #onClose(): void {
    const stream = this.#stream;
    const cutsRead =
      this.#awaitsEnd && hasReadableSide(stream) && typeof stream.resume === 'function' && !hasEnded(stream, true);
    const cutsWrite = this.#awaitsFinish && !hasFinished(stream, true);
    this.#report(errorOf(stream) ?? (cutsRead || cutsWrite ? ERR_STREAM_PREMATURE_CLOSE() : undefined));
  }

  #isAlreadyOver(): boolean {
    const stream = this.#stream;
    const { _readableState: readable, _writableState: writable } = stream;
    if (readable?.errorEmitted || writable?.errorEmitted) return !this.#awaitsClose;
    if (!this.#watchesReadable && (!this.#awaitsClose || isReadable(stream))) {
      const isDone = this.#watchesWritable ? !this.#awaitsFinish : hasFinished(stream, true);
      if ((isDone || isWritable(stream) === false) && !writable?.pendingcb) return true;
    }
    if (!this.#watchesWritable && (!this.#awaitsClose || isWritable(stream))) {
      if (hasEnded(stream, true) || isReadable(stream) === false) return true;
    }
    return Boolean(readable && stream.req && stream.aborted);
  }
}

function watchWebStream(stream: WebStream, report: Callback): undefined {
  stream[kClosedPromise].promise.then(
    () => nextTick(report),
    (error: Error) => nextTick(report, error),
  );
}

/** Returns a function that stops watching. Listeners stay until it is called, so that a late 'error' is harmless. */
export function finished(stream: unknown, callback: Callback): () => void;
export function finished(stream: unknown, options: FinishedOptions | null | undefined, callback: Callback): () => void;
export function finished(
  stream: unknown,
  second: FinishedOptions | Callback | null | undefined,
  third?: Callback,
): () => void {
  const callback = arguments.length === 2 ? second : third;
  const options = (arguments.length === 2 ? undefined : (second as FinishedOptions | undefined)) ?? {};
  validateObject(options, 'options');
  validateFunction(callback, 'callback');
  const { signal } = options;
  validateAbortSignal(signal, 'options.signal');

  const frame = currentFrame();
  let isSettled = false;
  let stopHearingAbort: (() => void) | undefined;
  function report(error?: Error | null): void {
    if (isSettled) return;
    isSettled = true;
    stopHearingAbort?.();
    const outer = currentFrame();
    setFrame(frame);
    try {
      Reflect.apply(callback as Callback, stream, error === undefined ? [] : [error]);
    } finally {
      setFrame(outer);
    }
  }

  let watch: Watch | undefined;
  if (isNodeStream(stream)) watch = new Watch(stream, options, report);
  else if (isWebReadable(stream) || isWebWritable(stream)) watchWebStream(stream as WebStream, report);
  else throw ERR_INVALID_ARG_TYPE('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);

  if (signal !== undefined && !(watch !== undefined && isClosed(stream as AnyStream))) {
    const abort = (): void => {
      watch?.stop();
      report(new AbortError(undefined, { cause: signal.reason }));
    };
    if (signal.aborted) nextTick(abort);
    else stopHearingAbort = load('events/abort').onAbort(signal, abort);
  }
  return () => {
    isSettled = true;
    stopHearingAbort?.();
    watch?.stop();
  };
}

export function finishedPromise(stream: unknown, options?: FinishedOptions | null): Promise<void> {
  const cleanup = options?.cleanup;
  if (cleanup) validateBoolean(cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const stop = finished(stream, options, (error) => {
      if (cleanup) stop();
      if (error) reject(error);
      else resolve();
    });
  });
}

Object.defineProperty(finishedPromise, 'name', { value: 'finished' });
Object.defineProperty(finished, kPromisify, { value: finishedPromise, enumerable: true });
