// The Transform streams of node:zlib.
import { Buffer } from '../buffer/buffer.ts';
import { bytesOf } from '../buffer/kinds.ts';
import { defineError } from '../core/errors.ts';
import { adoptShape, legacyConstructor } from '../core/legacy.ts';
import { nextTick } from '../loop/ticks.ts';
import { warnDeprecated } from '../process/warnings.ts';
import { finished } from '../stream/finished.ts';
import { Transform } from '../stream/transform.ts';
import { type Coder, openCoder } from './coder.ts';
import { constants as c } from './constants.ts';
import { numberIn, type Options } from './options.ts';
import { Pump } from './pump.ts';

type Callback = (error?: Error | null) => void;

const ERR_CLOSED = defineError('ERR_INTERNAL_ASSERTION', Error, 'zlib binding closed');
const BYTE_STREAM = { encoding: undefined, objectMode: false, writableObjectMode: false };

/** Writing one of these empty chunks asks for the flush of its index, in its turn among the other writes. */
const FLUSH_MARKS = Array.from({ length: c.Z_BLOCK + 1 }, () => Buffer.alloc(0));

const kPump = Symbol('pump');

function coderOf(stream: ZlibBase): Coder {
  if (stream._handle === null) throw ERR_CLOSED();
  return stream._handle;
}

export type ZlibBase = InstanceType<typeof ZlibBase>;
export const ZlibBase = legacyConstructor(
  class ZlibBase extends Transform {
    declare bytesWritten: number;
    declare _handle: Coder | null;
    declare _chunkSize: number;
    declare _finishFlushFlag: number;
    declare _maxOutputLength: number;
    declare _writeState: number[];
    declare _outOffset: number;
    declare [kPump]: Pump;

    static override construct(self: ZlibBase, mode: number, options?: Options | null): void {
      const coder = openCoder(mode, options);
      Transform.call(self, options ? { ...options, ...BYTE_STREAM, flush: undefined } : undefined);
      self.bytesWritten = 0;
      self._handle = coder;
      self._chunkSize = coder.plan.chunkSize;
      self._finishFlushFlag = coder.plan.finishFlush;
      self._maxOutputLength = coder.plan.maxOutputLength;
      self._writeState = coder.left;
      self._outOffset = 0;
      self[kPump] = new Pump(self, coder);
    }

    get _closed(): boolean {
      return this._handle === null;
    }

    /** For packages that call `_handle.writeSync`. */
    get _outBuffer(): Buffer {
      return Buffer.allocUnsafe(this._chunkSize);
    }

    reset(): void {
      coderOf(this).reset();
    }

    flush(kind?: number | Callback, callback?: Callback): void {
      if (typeof kind === 'function') [kind, callback] = [undefined, kind];
      const flushes = this._handle?.plan.flushes;
      const mark = FLUSH_MARKS[numberIn(kind, 'kind', 0, flushes?.highest ?? c.Z_BLOCK, flushes?.full ?? 0)];
      if (!this.writableEnded) this.write(mark, callback);
      else if (callback && this.writableFinished) nextTick(callback);
      else if (callback) this.once('end', callback);
    }

    close(callback?: Callback): void {
      if (callback) finished(this, callback);
      this.destroy();
    }

    _processChunk(chunk: ArrayBufferView, flush: number, callback?: Callback): Buffer | undefined {
      const coder = coderOf(this);
      if (typeof callback !== 'function') {
        const output = coder.convertSync(bytesOf(chunk), flush);
        this.bytesWritten = coder.consumed;
        return output;
      }
      this[kPump].run(bytesOf(chunk), flush, callback);
      return undefined;
    }

    override _transform(chunk: Buffer, _encoding: string, callback: Callback): void {
      if (this._handle === null) {
        nextTick(callback);
        return;
      }
      const asked = chunk.length === 0 ? FLUSH_MARKS.indexOf(chunk) : -1;
      this._processChunk(chunk, asked < 0 ? this._handle.plan.flush : asked, callback);
    }

    override _flush(callback: Callback): void {
      if (this._handle === null) nextTick(callback);
      else this._processChunk(FLUSH_MARKS[0], this._finishFlushFlag, callback);
    }

    // So 'finish' does not wait for a reader: the last output is made afterwards, on 'prefinish'.
    override _final(callback: Callback): void {
      callback();
    }

    override _read(size: number): void {
      if (this[kPump].isHeld) this[kPump].proceed();
      else super._read(size);
    }

    override _destroy(error: Error | null, callback: Callback): void {
      this._handle?.close();
      this._handle = null;
      callback(error);
    }
  },
);

export const Zlib = legacyConstructor(
  class Zlib extends ZlibBase {
    declare _level: number;
    declare _strategy: number;

    static override construct(self: Zlib, mode: number, options?: Options | null): void {
      ZlibBase.call(self, mode, options);
      const { settings } = coderOf(self).plan;
      self._level = settings?.level ?? c.Z_DEFAULT_LEVEL;
      self._strategy = settings?.strategy ?? c.Z_DEFAULT_STRATEGY;
    }

    params(level: number, strategy: number, callback?: () => void): void {
      const newLevel = numberIn(level, 'level', c.Z_MIN_LEVEL, c.Z_MAX_LEVEL, this._level);
      const newStrategy = numberIn(strategy, 'strategy', c.Z_DEFAULT_STRATEGY, c.Z_FIXED, this._strategy);
      if (newLevel === this._level && newStrategy === this._strategy) {
        if (callback) nextTick(callback);
        return;
      }
      this.flush(c.Z_SYNC_FLUSH, () => {
        if (this._handle === null) return;
        this._handle.retune(newLevel, newStrategy);
        this._level = newLevel;
        this._strategy = newStrategy;
        callback?.();
      });
    }
  },
);

export type StreamClass = new (options?: Options | null) => ZlibBase;

export function streamClass(name: string, mode: number, Parent: typeof ZlibBase): StreamClass {
  function Stream(this: unknown, options?: Options | null): ZlibBase | undefined {
    if (this instanceof Stream) return void Parent.call(this, mode, options);
    warnDeprecated(`Instantiating ${name} without the 'new' keyword has been deprecated.`, 'DEP0184');
    return Reflect.construct(Stream, [options]);
  }
  adoptShape(Stream, class extends Parent {});
  return Object.defineProperty(Stream, 'name', { value: name }) as unknown as StreamClass;
}
