import { allocateAlone, type FastBuffer } from '../buffer/memory.ts';
import { ERR_INVALID_THIS, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateInteger } from '../core/validate.ts';
import { finished } from '../stream/finished.ts';
import { errorOrDestroy } from '../stream/lifecycle.ts';
import { Readable } from '../stream/readable.ts';
import type { Callback } from '../stream/stream.ts';
import {
  becomeIdle,
  closeFile,
  type FileState,
  initFile,
  kFile,
  need,
  openFile,
  toStreamOptions,
} from './stream-file.ts';

const CHUNK_SIZE = 64 * 1024;

/** Most files are shorter than a chunk, and every stream ends on an empty read. Their chunks are used again. */
const spares: FastBuffer[] = [];
const MOST_SPARES = 16;

const takeChunk = (size: number): FastBuffer => (size === CHUNK_SIZE && spares.pop()) || allocateAlone(size);

function keepFirst(chunk: FastBuffer, count: number): FastBuffer | null {
  if (count === chunk.length) return chunk;
  const kept = count === 0 ? null : allocateAlone(count);
  kept?.set(chunk.subarray(0, count));
  if (chunk.length === CHUNK_SIZE && spares.length < MOST_SPARES) spares.push(chunk);
  return kept;
}

export const ReadStream = legacyConstructor(
  class ReadStream extends Readable {
    declare [kFile]: FileState;
    declare fd: number | null;
    declare start: number | undefined;
    declare pos: number | undefined;
    declare end: number;
    declare bytesRead: number;

    static override construct(self: ReadStream, path: unknown, given?: unknown): void {
      const options = toStreamOptions(given);
      options.highWaterMark ??= CHUNK_SIZE;
      need(initFile(self, path, options, 'r'), 'read');
      const { end = Number.POSITIVE_INFINITY } = options;
      if (end !== Number.POSITIVE_INFINITY) validateInteger(end, 'end', 0);
      self.end = end as number;
      self.bytesRead = 0;
      if (self.start !== undefined && self.start > self.end) {
        throw ERR_OUT_OF_RANGE('start', `<= "end" (here: ${end})`, self.start);
      }
      Readable.call(self, options);
    }

    get autoClose(): boolean {
      if (this._readableState === undefined) throw ERR_INVALID_THIS('ReadStream');
      return this._readableState.autoDestroy;
    }

    set autoClose(value: boolean) {
      this._readableState.autoDestroy = value;
    }

    get pending(): boolean {
      return this.fd === null;
    }

    override _construct(callback: Callback): void {
      openFile(this, callback);
    }

    override _read(wanted: number): void {
      const size = Math.min(wanted, this.end - (this.pos ?? this.bytesRead) + 1);
      if (size <= 0) {
        this.push(null);
        return;
      }
      const file = this[kFile];
      const chunk = takeChunk(size);
      file.isBusy = true;
      file.system.read(this.fd as number, chunk, 0, size, this.pos, (error, count) => {
        if (becomeIdle(file, error) || this.destroyed) return;
        if (error) return errorOrDestroy(this, error);
        if (this.pos !== undefined) this.pos += count;
        this.bytesRead += count;
        this.push(keepFirst(chunk, count));
      });
    }

    override _destroy(error: Error | null, callback: Callback): void {
      closeFile(this, error, callback);
    }

    close(callback?: Callback): void {
      if (typeof callback === 'function') finished(this, callback);
      this.destroy();
    }
  },
);
