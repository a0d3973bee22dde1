import { defineError, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE_RANGE } from '../core/errors.ts';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import { Queue } from '../core/queue.ts';
import { type AnyFunction, validateFunction, validateObject } from '../core/validate.ts';

export type Measure = (chunk: never) => number;

export interface QueuingStrategy {
  highWaterMark?: number;
  size?: Measure;
}

const ERR_MISSING_OPTION = defineError('ERR_MISSING_OPTION', TypeError, (name: string) => `${name} is required`);

const sizes = { bytes: { size: (chunk: ArrayBufferView) => chunk.byteLength }, count: { size: () => 1 } };

/** Web IDL takes any object for a dictionary, and null for an empty one. */
export function validateDictionary(value: unknown, name: string): void {
  if (value !== null && Object(value) !== value) throw ERR_INVALID_ARG_TYPE(name, 'Object', value);
}

export function optionalFunction<F extends AnyFunction>(value: F | undefined, name: string): F | undefined {
  if (value !== undefined) validateFunction(value, name);
  return value;
}

export function readStrategy(strategy: QueuingStrategy | null, name: string): QueuingStrategy {
  validateDictionary(strategy, name);
  const mark = strategy?.highWaterMark;
  const highWaterMark = mark === undefined ? undefined : +mark;
  const size = optionalFunction(strategy?.size, `${name}.size`);
  return { highWaterMark, size: size === sizes.count.size ? undefined : size };
}

export function highWaterMarkOf({ highWaterMark }: QueuingStrategy, fallback: number): number {
  if (highWaterMark === undefined) return fallback;
  if (!(highWaterMark >= 0)) throw ERR_INVALID_ARG_VALUE_RANGE('strategy.highWaterMark', highWaterMark);
  return highWaterMark;
}

/** Chunks and their total size. Sizes are stored only under a strategy that measures. */
export class SizedQueue {
  total = 0;
  readonly chunks = new Queue<unknown>();
  readonly #sizes: Queue<number> | undefined;

  constructor(isMeasured: boolean) {
    this.#sizes = isMeasured ? new Queue() : undefined;
  }

  push(chunk: unknown, size: number): void {
    if (!(size >= 0) || size === Number.POSITIVE_INFINITY) throw ERR_INVALID_ARG_VALUE_RANGE('size', size);
    this.chunks.push(chunk);
    this.#sizes?.push(size);
    this.total += size;
  }

  shift(): unknown {
    // Rounding may take the total below zero.
    this.total = this.#sizes === undefined ? this.total - 1 : Math.max(this.total - this.#sizes.shift(), 0);
    return this.chunks.shift();
  }

  clear(): void {
    this.chunks.clear();
    this.#sizes?.clear();
    this.total = 0;
  }
}

function requiredMark(init: { highWaterMark: number }): number {
  validateObject(init, 'init');
  const { highWaterMark } = init;
  if (highWaterMark === undefined) throw ERR_MISSING_OPTION('init.highWaterMark');
  return +highWaterMark;
}

export class ByteLengthQueuingStrategy {
  readonly #highWaterMark: number;

  constructor(init: { highWaterMark: number }) {
    this.#highWaterMark = requiredMark(init);
  }

  get highWaterMark(): number {
    return this.#highWaterMark;
  }

  get size(): Measure {
    void this.#highWaterMark;
    return sizes.bytes.size;
  }

  [kInspect](depth: number, options: InspectDepth): string {
    return inspectFields('ByteLengthQueuingStrategy', { highWaterMark: this.#highWaterMark }, depth, options);
  }
}

export class CountQueuingStrategy {
  readonly #highWaterMark: number;

  constructor(init: { highWaterMark: number }) {
    this.#highWaterMark = requiredMark(init);
  }

  get highWaterMark(): number {
    return this.#highWaterMark;
  }

  get size(): Measure {
    void this.#highWaterMark;
    return sizes.count.size;
  }

  [kInspect](depth: number, options: InspectDepth): string {
    return inspectFields('CountQueuingStrategy', { highWaterMark: this.#highWaterMark }, depth, options);
  }
}

webInterface(ByteLengthQueuingStrategy);
webInterface(CountQueuingStrategy);
