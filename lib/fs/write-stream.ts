import { ERR_INVALID_THIS } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { nextTick } from '../loop/ticks.ts';
import { ERR_STREAM_DESTROYED } from '../stream/errors.ts';
import type { Callback } from '../stream/stream.ts';
import { type QueuedWrite, Writable } from '../stream/writable.ts';
import { toFlush } from './contents.ts';
import { codeOf } from './errors.ts';
import {
  becomeIdle,
  closeFile,
  type FileState,
  initFile,
  kFile,
  type Moved,
  need,
  openFile,
  toStreamOptions,
} from './stream-file.ts';

const MOST_FRUITLESS_TRIES = 5;

function withoutFirst(chunks: Uint8Array[], count: number): Uint8Array[] {
  let whole = 0;
  while (whole < chunks.length && chunks[whole].length <= count) count -= chunks[whole++].length;
  const rest = chunks.slice(whole);
  if (rest.length > 0) rest[0] = rest[0].subarray(count);
  return rest;
}

/** Goes on until all is written: a short write is no success. */
function writeAll(stream: Shape, chunks: Uint8Array[], gathers: boolean, callback: Callback, fruitless = 0): void {
  const file = stream[kFile];
  const done: Moved = (failure, written) => {
    file.isBusy = false;
    const error = codeOf(failure) === 'EAGAIN' ? null : failure;
    const count = failure ? 0 : written;
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    const rest = withoutFirst(chunks, count);
    if (error || stream.destroyed || rest.length === 0) {
      callback(error || (stream.destroyed ? ERR_STREAM_DESTROYED('write') : null));
      if (file.onIdle) becomeIdle(file, error);
    } else if (count === 0 && fruitless === MOST_FRUITLESS_TRIES) {
      callback(failure ?? Object.assign(new Error('write failed'), { code: 'ERR_SYSTEM_ERROR' }));
    } else {
      writeAll(stream, rest, gathers, callback, count === 0 ? fruitless + 1 : 0);
    }
  };
  file.isBusy = true;
  if (gathers) file.system.writev(stream.fd as number, chunks, stream.pos, done);
  else file.system.write(stream.fd as number, chunks[0], 0, chunks[0].length, stream.pos, done);
}

class Shape extends Writable {
  declare [kFile]: FileState;
  declare fd: number | null;
  declare pos: number | undefined;
  declare bytesWritten: number;

  static override construct(self: Shape, path: unknown, given?: unknown): void {
    const options = toStreamOptions(given);
    options.decodeStrings = true;
    const system = initFile(self, path, options, 'w');
    const { write, writev } = system as Partial<typeof system>;
    if (write || !writev) need(system, 'write');
    if (writev) need(system, 'writev');
    else Object.assign(self, { _writev: null });
    self[kFile].flushes = toFlush(options);
    if (self[kFile].flushes) need(system, 'fsync');
    self.bytesWritten = 0;
    Writable.call(self, options);
    if (options.encoding) self.setDefaultEncoding(options.encoding);
  }

  get autoClose(): boolean {
    if (this._writableState === undefined) throw ERR_INVALID_THIS('WriteStream');
    return this._writableState.autoDestroy;
  }

  set autoClose(value: boolean) {
    this._writableState.autoDestroy = value;
  }

  get pending(): boolean {
    return this.fd === null;
  }

  override _construct(callback: Callback): void {
    openFile(this, callback);
  }

  override _write(chunk: unknown, _encoding: string, callback: Callback): void {
    writeAll(this, [chunk as Uint8Array], !this[kFile].system.write, callback);
  }

  override _writev(writes: QueuedWrite[], callback: Callback): void {
    writeAll(
      this,
      writes.map(({ chunk }) => chunk as Uint8Array),
      true,
      callback,
    );
  }

  override _destroy(error: Error | null, callback: Callback): void {
    closeFile(this, error, callback);
  }

  close(callback?: Callback): void {
    if (callback && this.closed) {
      nextTick(callback);
      return;
    }
    if (callback) this.on('close', callback);
    if (!this.autoClose) this.on('finish', () => this.destroy());
    this.end();
  }
}

Object.assign(Shape.prototype, { destroySoon: Shape.prototype.end });
Object.defineProperty(Shape, 'name', { value: 'WriteStream' });

export const WriteStream = legacyConstructor(Shape);
