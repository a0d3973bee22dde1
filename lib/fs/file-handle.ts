import { load } from 'eddy:library';
import { Buffer } from '../buffer/buffer.ts';
import { EventEmitter } from '../events/emitter.ts';
import { defineTransferable } from '../worker/transferable.ts';
import { NO_OPTIONS, type Options, toOptions } from './arguments.ts';
import * as contents from './contents.ts';
import * as descriptors from './descriptors.ts';
import { abortError } from './errors.ts';
import { type Done, fail, type Operation, promised } from './forms.ts';
import { Guard } from './ownership.ts';
import type { AnyStats } from './stats.ts';

function closedError(syscall: string, wasSent: boolean): Error {
  const message = wasSent ? 'The FileHandle has been transferred' : 'file closed';
  return Object.assign(new Error(message), { code: 'EBADF', syscall });
}

/** The results of reads and writes have no prototype. */
const bare = <T extends object>(result: T): T => Object.setPrototypeOf(result, null);

export const isChunkSource = (data: unknown): data is AsyncIterable<unknown> | Iterable<unknown> =>
  typeof data === 'object' &&
  data !== null &&
  !ArrayBuffer.isView(data) &&
  (Symbol.asyncIterator in data || Symbol.iterator in data);

export const kUsers = Symbol('users');

export class FileHandle extends EventEmitter {
  readonly #guard: Guard;
  #fd: number;
  #pending = 0;
  #closing: Promise<void> | undefined;
  #onIdle: (() => void) | undefined;
  /** How many streams read or write through this handle. */
  [kUsers] = 0;

  constructor(guard: Guard) {
    super();
    this.#guard = guard;
    this.#fd = guard.fd();
  }

  get fd(): number {
    return this.#fd;
  }

  /** Runs an operation on the descriptor, which stays open until that is done. */
  #use<T, A extends unknown[]>(syscall: string, operation: Operation<T, [number, ...A]>, ...args: A): Promise<T> {
    return promised((done: Done<T>) => {
      if (this.#fd === -1) return fail(done, closedError(syscall, this.#closing === undefined));
      const finish: Done<T> = (error, value) => {
        done(error, value);
        if (--this.#pending === 0) this.#onIdle?.();
      };
      operation(finish, this.#fd, ...args);
      this.#pending++;
    });
  }

  chmod(mode: unknown): Promise<void> {
    return this.#use('fchmod', descriptors.fchmod, mode);
  }

  chown(uid: unknown, gid: unknown): Promise<void> {
    return this.#use('fchown', descriptors.fchown, uid, gid);
  }

  datasync(): Promise<void> {
    return this.#use('fdatasync', descriptors.fdatasync);
  }

  sync(): Promise<void> {
    return this.#use('fsync', descriptors.fsync);
  }

  stat(options?: Options): Promise<AnyStats> {
    return this.#use('fstat', descriptors.fstat, options);
  }

  truncate(length: unknown = 0): Promise<void> {
    return this.#use('ftruncate', descriptors.ftruncate, length);
  }

  utimes(atime: unknown, mtime: unknown): Promise<void> {
    return this.#use('futimes', descriptors.futimes, atime, mtime);
  }

  async read(first?: unknown, offset?: unknown, length?: unknown, position?: unknown) {
    const hasBuffer = ArrayBuffer.isView(first);
    const buffer = (hasBuffer ? first : descriptors.bufferIn(first)) as ArrayBufferView;
    const options = hasBuffer ? offset : first;
    const bytesRead = await (hasBuffer && (typeof offset !== 'object' || offset === null)
      ? this.#use('read', descriptors.read, buffer, offset, length ?? buffer.byteLength - Number(offset ?? 0), position)
      : this.#use('read', descriptors.readWith, buffer, options));
    return bare({ bytesRead, buffer });
  }

  async readv(buffers: unknown, position?: unknown) {
    return bare({ bytesRead: await this.#use('readv', descriptors.readv, buffers, position), buffers });
  }

  async write(buffer: unknown, offset?: unknown, length?: unknown, position?: unknown) {
    const bytesWritten = await this.#use('write', descriptors.write, buffer, offset, length, position);
    return bare({ bytesWritten, buffer });
  }

  async writev(buffers: unknown, position?: unknown) {
    return bare({ bytesWritten: await this.#use('writev', descriptors.writev, buffers, position), buffers });
  }

  readFile(options?: unknown): Promise<string | Buffer> {
    return this.#use('readFile', contents.readFile, options);
  }

  writeFile(data: unknown, options?: unknown): Promise<void> {
    if (isChunkSource(data)) return this.#writeChunks(data, options);
    return this.#use('writeFile', contents.writeFile, data, options);
  }

  appendFile(data: unknown, options?: unknown): Promise<void> {
    return this.writeFile(data, options);
  }

  async #writeChunks(chunks: AsyncIterable<unknown> | Iterable<unknown>, given: unknown): Promise<void> {
    const options = toOptions(given);
    const { signal, encoding } = options;
    const flush = contents.toFlush(options);
    if (signal?.aborted) throw abortError(signal);
    for await (const chunk of chunks) {
      const bytes = ArrayBuffer.isView(chunk) ? chunk : Buffer.from(chunk as string, encoding || 'utf8');
      await this.#use('writeFile', contents.writeFile, bytes, { signal });
    }
    if (flush) await this.sync();
  }

  createReadStream(options: Options = NO_OPTIONS) {
    return new (load('fs/read-stream').ReadStream)(undefined, { ...options, fd: this });
  }

  createWriteStream(options: Options = NO_OPTIONS) {
    return new (load('fs/write-stream').WriteStream)(undefined, { ...options, fd: this });
  }

  readLines(options: Options = NO_OPTIONS): object {
    const { createInterface } = load('node/readline').default;
    return createInterface({ input: this.createReadStream(options), crlfDelay: Number.POSITIVE_INFINITY });
  }

  readableWebStream(options: Options = NO_OPTIONS): object {
    return load('fs/web-stream').webStreamOf(this, options, this.#closing !== undefined);
  }

  /** A field, since programs pass it on without its handle. Operations under way finish first. */
  close = (): Promise<void> => {
    if (this.#closing !== undefined) return this.#closing;
    if (this.#fd === -1) return Promise.resolve();
    this.#closing = promised((done: Done) => {
      this.#onIdle = () => {
        this.#fd = -1;
        this.#onIdle = undefined;
        descriptors.close(done, this.#guard.release());
      };
      if (this.#pending === 0) this.#onIdle();
    });
    const closing = this.#closing;
    this.#closing = closing.catch(() => {});
    this.emit('close');
    return closing;
  };

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }

  static {
    defineTransferable<FileHandle, Guard>(FileHandle, 'fs/file-handle', {
      check(handle) {
        if (handle.#pending + handle[kUsers] === 0 && handle.#closing === undefined) return;
        const { DOMException } = load('events/dom-exception');
        throw new DOMException('The FileHandle cannot be transferred while in use', 'DataCloneError');
      },
      pack(handle) {
        handle.#fd = -1;
        return handle.#guard;
      },
      unpack: (guard) => new FileHandle(guard),
    });
  }
}

export const handleOf = (fd: number): FileHandle => new FileHandle(new Guard(fd, false));
