// A write is not finished until the readable side has room, which is how backpressure crosses a transform.
import { ERR_METHOD_NOT_IMPLEMENTED } from '../core/errors.ts';
import { adoptShape } from '../core/legacy.ts';
import { nextTick } from '../loop/ticks.ts';
import { Duplex, type DuplexOptions, initDuplex } from './duplex.ts';
import { ENDED as OUTPUT_ENDED } from './readable-state.ts';
import { SYNC } from './state.ts';
import type { Callback } from './stream.ts';
import { ENDED as INPUT_ENDED } from './writable-state.ts';

export type TransformCallback = (error?: Error | null, output?: unknown) => void;

export interface TransformOptions<S = Transform> extends DuplexOptions<S> {
  transform?(this: S, chunk: never, encoding: string, callback: TransformCallback): void;
  flush?(this: S, callback: TransformCallback): void;
}

/** The callback of `_transform`, kept from one chunk to the next for as long as the write's callback is the same. */
interface Step {
  readonly onWritten: Callback;
  readonly onTransformed: TransformCallback;
  storedBefore: number;
}

const kStep = Symbol('step');
const kHeldWrite = Symbol('kCallback');

function createStep(stream: Transform, onWritten: Callback): Step {
  const output = stream._readableState;
  function onTransformed(error?: Error | null, result?: unknown): void {
    if (error) {
      onWritten(error);
      return;
    }
    if (result !== undefined && result !== null) stream.push(result);
    const { length } = output;
    // The tick lets the end of the output reach its readers before more input is taken.
    if (output.flags & OUTPUT_ENDED) nextTick(onWritten);
    else if (length < output.highWaterMark || length === step.storedBefore || stream._writableState.flags & INPUT_ENDED)
      onWritten();
    else stream[kHeldWrite] = onWritten;
  }
  const step = { onWritten, onTransformed, storedBefore: 0 };
  return step;
}

function flushAndEnd(this: Transform, callback?: Callback): void {
  const conclude: TransformCallback = (error, result) => {
    if (error) {
      if (callback) callback(error);
      else this.destroy(error);
      return;
    }
    if (result !== undefined && result !== null) this.push(result);
    this.push(null);
    callback?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(conclude);
  else conclude();
}

/** A subclass with a `_final` of its own is still flushed. */
function onPrefinish(this: Transform): void {
  if (this._final !== flushAndEnd) flushAndEnd.call(this);
}

class Shape extends Duplex {
  declare [kStep]: Step | null;
  declare [kHeldWrite]: Callback | null;
  _flush?(callback: TransformCallback): void;

  declare static construct: (self: never, options?: TransformOptions) => void;

  _transform(_chunk: unknown, _encoding: string, _callback: TransformCallback): void {
    throw ERR_METHOD_NOT_IMPLEMENTED('_transform()');
  }

  override _write(chunk: unknown, encoding: string, callback: Callback): void {
    let step = this[kStep];
    if (step === null || step.onWritten !== callback) step = this[kStep] = createStep(this, callback);
    step.storedBefore = this._readableState.length;
    this._transform(chunk, encoding, step.onTransformed);
  }

  override _read(_size?: number): void {
    const held = this[kHeldWrite];
    if (held === null) return;
    this[kHeldWrite] = null;
    held();
  }
}
Object.defineProperty(Shape, 'name', { value: 'Transform' });
Shape.prototype._final = flushAndEnd;

function initTransform(stream: Transform, options: TransformOptions<never> | undefined): void {
  // A transform that may store no output must store no input either, unless that is asked for.
  const storesNothing = options?.readableHighWaterMark === 0 && (options.highWaterMark ?? 0) === 0;
  initDuplex(
    stream,
    storesNothing
      ? { ...options, highWaterMark: null, writableHighWaterMark: options.writableHighWaterMark || 0 }
      : options,
  );
  stream._readableState.flags &= ~SYNC;
  stream[kStep] = null;
  stream[kHeldWrite] = null;
  if (typeof options?.transform === 'function') stream._transform = options.transform as Transform['_transform'];
  if (typeof options?.flush === 'function') stream._flush = options.flush;
  stream.on('prefinish', onPrefinish);
}

function constructTransform(this: Transform, options?: TransformOptions): Transform | undefined {
  if (!(this instanceof constructTransform)) return new Transform(options);
  initTransform(this, options);
  return undefined;
}

export type Transform = Shape;
export const Transform = adoptShape(constructTransform, Shape);

class PassThroughShape extends Transform {
  declare static construct: (self: never, options?: TransformOptions) => void;

  override _transform(chunk: unknown, _encoding: string, callback: TransformCallback): void {
    callback(null, chunk);
  }
}
Object.defineProperty(PassThroughShape, 'name', { value: 'PassThrough' });

function constructPassThrough(this: PassThrough, options?: TransformOptions): PassThrough | undefined {
  if (!(this instanceof constructPassThrough)) return new PassThrough(options);
  initTransform(this, options);
  return undefined;
}

export type PassThrough = PassThroughShape;
export const PassThrough = adoptShape(constructPassThrough, PassThroughShape);
