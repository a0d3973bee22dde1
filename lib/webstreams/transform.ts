import { load } from 'eddy:library';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE_RANGE, ERR_INVALID_STATE_TYPE } from '../core/errors.ts';
import { defineTransferable } from '../worker/transferable.ts';
import { adopted, coreOf, kAdopt, kCore, publish } from './brand.ts';
import { attempt, soon, whenSettled } from './promises.ts';
import { type ReadableStream, readableOver } from './readable.ts';
import { Sink, WILL_REPORT } from './sink.ts';
import { ChunkSource, PULLED } from './source.ts';
import { highWaterMarkOf, optionalFunction, type QueuingStrategy, readStrategy } from './strategies.ts';
import { type WritableStream, writableOver } from './writable.ts';

export interface Transformer<I, O> {
  readableType?: undefined;
  writableType?: undefined;
  start?(controller: TransformStreamDefaultController<O>): unknown;
  transform?(chunk: I, controller: TransformStreamDefaultController<O>): unknown;
  flush?(controller: TransformStreamDefaultController<O>): unknown;
  cancel?(reason: unknown): unknown;
}

export interface Steps {
  transform(chunk: never): unknown;
  flush?(): unknown;
  cancel?(reason: unknown): unknown;
}

export interface Sides {
  readable: ReadableStream;
  writable: WritableStream;
  isBlocked?: boolean;
}

const NOTHING = Symbol('nothing');

/** Joins a sink to a source. A write waits while the source has no use for more. */
export class Bridge implements Sides {
  readonly source: ChunkSource;
  readonly sink: Sink;
  readonly readable: ReadableStream;
  readonly writable: WritableStream;
  steps: Steps | undefined = undefined;
  isBlocked = true;
  #heldChunk: unknown = NOTHING;
  /** Whichever of flush and cancel came first. */
  #ending: Promise<void> | undefined = undefined;

  constructor(input: QueuingStrategy = {}, output: QueuingStrategy = {}) {
    this.source = new ChunkSource(highWaterMarkOf(output, 0), output.size);
    this.sink = new Sink(highWaterMarkOf(input, 1), input.size);
    this.source.producer = {
      pull: () => this.#unblock(this.source.lock?.isPiping === true),
      cancel: (reason) => this.#cancel(reason),
    };
    this.sink.consumer = {
      write: (chunk) => this.#write(chunk),
      close: () => this.#flush(),
      abort: (reason) => this.#abort(reason),
    };
    this.readable = readableOver(this.source);
    this.writable = writableOver(this.sink);
  }

  start(started?: unknown): this {
    // Adopting the promise gives the timing that the standard's tests pin.
    const ready = new Promise((resolve) => resolve(Promise.resolve(started)));
    this.sink.start(ready);
    this.source.start(ready);
    return this;
  }

  enqueue(chunk: unknown): void {
    const { source } = this;
    if (!source.isOpen) throw ERR_INVALID_STATE_TYPE('Unable to enqueue');
    try {
      source.enqueue(chunk);
    } catch (error) {
      this.#failInput(error);
      throw source.failure;
    }
    if (!source.wantsMore) this.isBlocked = true;
  }

  error(error: unknown): void {
    this.source.error(error);
    this.#failInput(error);
  }

  terminate(): void {
    this.source.close();
    this.#failInput(ERR_INVALID_STATE_TYPE('TransformStream has been terminated'));
  }

  #failInput(error: unknown): void {
    this.steps = undefined;
    this.sink.error(error);
    this.#unblock(false);
  }

  #unblock(atOnce: boolean): typeof PULLED {
    const isHolding = this.isBlocked && this.#heldChunk !== NOTHING;
    this.isBlocked = false;
    if (isHolding && atOnce) this.#resume();
    else if (isHolding) soon(this.#resume);
    return PULLED;
  }

  #write(chunk: unknown): typeof WILL_REPORT {
    if (this.isBlocked) this.#heldChunk = chunk;
    else this.#transform(chunk);
    return WILL_REPORT;
  }

  readonly #resume = (): void => {
    const chunk = this.#heldChunk;
    if (chunk === NOTHING) return;
    this.#heldChunk = NOTHING;
    if (this.sink.isFailing) this.sink.onWriteFailed(this.sink.failure);
    else this.#transform(chunk);
  };

  readonly #onTransformFailed = (error: unknown): void => {
    this.error(error);
    this.sink.onWriteFailed(error);
  };

  #transform(chunk: unknown): void {
    let result: unknown;
    try {
      // With the steps gone, a cancel is under way and decides the write's fate.
      result = this.steps
        ? this.steps.transform(chunk as never)
        : this.#ending?.then(() => Promise.reject(this.sink.failure));
    } catch (error) {
      result = Promise.reject(error);
    }
    whenSettled(result, this.sink.onWritten, this.#onTransformFailed);
  }

  /** Runs the last step once, then `conclude`. If the step fails, `fail` tells the other side. */
  #end(step: (steps: Steps) => unknown, conclude: () => void, fail: (error: unknown) => void): Promise<void> {
    if (this.#ending !== undefined) return this.#ending;
    const { promise, resolve } = Promise.withResolvers<void>();
    const { steps } = this;
    this.#ending = promise;
    const result = attempt(() => steps && step(steps));
    this.steps = undefined;
    resolve(
      result.then(conclude, (error) => {
        fail(error);
        throw error;
      }),
    );
    return promise;
  }

  #flush(): Promise<void> {
    const { source } = this;
    return this.#end(
      (steps) => steps.flush?.(),
      () => {
        if (source.state === 'errored') throw source.failure;
        source.close();
      },
      source.error,
    );
  }

  #abort(reason: unknown): Promise<void> {
    const { source } = this;
    return this.#end(
      (steps) => steps.cancel?.(reason),
      () => {
        if (source.state === 'errored') throw source.failure;
        source.error(reason);
      },
      source.error,
    );
  }

  #cancel(reason: unknown): Promise<void> {
    const { sink } = this;
    return this.#end(
      (steps) => steps.cancel?.(reason),
      () => {
        if (sink.state === 'errored') throw sink.failure;
        this.#failInput(reason);
      },
      (error) => this.#failInput(error),
    );
  }
}

export class TransformStreamDefaultController<O = unknown> {
  declare [kCore]: Bridge;

  constructor(permit: unknown = null, bridge?: Bridge) {
    this[kCore] = adopted(permit, bridge);
  }

  get desiredSize(): number | null {
    return coreOf(this, TransformStreamDefaultController).source.desiredSize;
  }

  enqueue(chunk: O | undefined = undefined): void {
    coreOf(this, TransformStreamDefaultController).enqueue(chunk);
  }

  error(reason: unknown = undefined): void {
    coreOf(this, TransformStreamDefaultController).error(reason);
  }

  terminate(): void {
    coreOf(this, TransformStreamDefaultController).terminate();
  }
}

function construct(
  transformer: Transformer<never, unknown>,
  input: QueuingStrategy | null,
  output: QueuingStrategy | null,
): Bridge {
  if (Object(transformer) !== transformer) throw ERR_INVALID_ARG_TYPE('transformer', 'Object', transformer);
  const strategies = [readStrategy(input, 'writableStrategy'), readStrategy(output, 'readableStrategy')];
  const cancel = optionalFunction(transformer.cancel, 'transformer.cancel');
  const flush = optionalFunction(transformer.flush, 'transformer.flush');
  const { readableType } = transformer;
  const start = optionalFunction(transformer.start, 'transformer.start');
  const transform = optionalFunction(transformer.transform, 'transformer.transform');
  const { writableType } = transformer;
  if (readableType !== undefined) throw ERR_INVALID_ARG_VALUE_RANGE('transformer.readableType', readableType);
  if (writableType !== undefined) throw ERR_INVALID_ARG_VALUE_RANGE('transformer.writableType', writableType);

  const bridge = new Bridge(...strategies);
  const controller = new TransformStreamDefaultController(kAdopt, bridge);
  bridge.steps = {
    transform: transform
      ? (chunk) => Reflect.apply(transform, transformer, [chunk, controller])
      : (chunk) => bridge.enqueue(chunk),
    flush: flush && (() => Reflect.apply(flush, transformer, [controller])),
    cancel: cancel && ((reason) => Reflect.apply(cancel, transformer, [reason])),
  };
  return bridge.start(start && Reflect.apply(start, transformer, [controller]));
}

export class TransformStream<I = unknown, O = unknown> {
  declare [kCore]: Sides;

  constructor(
    transformer: Transformer<I, O> | typeof kAdopt = {},
    input: QueuingStrategy | Sides | null = null,
    output: QueuingStrategy | null = null,
  ) {
    this[kCore] =
      transformer === kAdopt ? (input as Sides) : construct(transformer, input as QueuingStrategy | null, output);
  }

  get readable(): ReadableStream<O> {
    return coreOf(this, TransformStream).readable as ReadableStream<O>;
  }

  get writable(): WritableStream<I> {
    return coreOf(this, TransformStream).writable;
  }
}

publish(TransformStream, ({ readable, writable, [kCore]: sides }) => ({
  readable,
  writable,
  backpressure: sides.isBlocked,
}));
publish(TransformStreamDefaultController, ({ [kCore]: bridge }) => ({ stream: new TransformStream(kAdopt, bridge) }));
defineTransferable(TransformStream, 'webstreams/transform', {
  check: ({ readable, writable }) => [readable, writable].forEach(load('webstreams/transfer').refuseIfLocked),
  pack({ readable, writable }, transfer): Sides {
    transfer(readable);
    transfer(writable);
    return { readable, writable };
  },
  unpack: (sides) => new TransformStream(kAdopt, sides),
});
