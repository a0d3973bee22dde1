// What the two file streams share: how they get their file, and how they let go of it.
import { load } from 'eddy:library';
import { ERR_INVALID_ARG_TYPE, ERR_METHOD_NOT_IMPLEMENTED } from '../core/errors.ts';
import { validateFunction, validateInt32, validateInteger } from '../core/validate.ts';
import type { EventName } from '../events/emitter.ts';
import type { Callback, Stream } from '../stream/stream.ts';
import { type Options, toOptions, toPath, withoutUrl } from './arguments.ts';
import { FileHandle, kUsers } from './file-handle.ts';

export type Moved = (error: Error | null, count: number) => void;

/** The part of node:fs that streams call. Programs replace it, or patch the module's own. */
export interface FileSystem {
  open(path: unknown, flags: unknown, mode: unknown, done: (error: Error | null, fd: number) => void): void;
  read(fd: number, into: Uint8Array, offset: number, length: number, position: number | undefined, done: Moved): void;
  write(fd: number, from: Uint8Array, offset: number, length: number, position: number | undefined, done: Moved): void;
  writev(fd: number, from: Uint8Array[], position: number | undefined, done: Moved): void;
  fsync(fd: number, done: Callback): void;
  close(fd: number, done: Callback): void;
}

export const kFile = Symbol('file');

export interface FileState {
  system: FileSystem;
  flushes: boolean;
  /** A read or write is under way, so the descriptor must stay open. */
  isBusy: boolean;
  onIdle: ((error: Error | null) => void) | undefined;
}

export interface FileStream extends Stream {
  [kFile]: FileState;
  fd: number | null;
  path?: unknown;
  flags?: unknown;
  mode?: unknown;
  start?: number;
  pos?: number;
  open?(): void;
  close(): void;
}

function systemOver(handle: FileHandle): FileSystem {
  const settle = <T>(promise: Promise<T>, done: Moved, count: (result: T) => number = () => 0): void => {
    promise.then(
      (result) => done(null, count(result)),
      (error) => done(error, 0),
    );
  };
  handle[kUsers]++;
  return {
    open() {
      throw ERR_METHOD_NOT_IMPLEMENTED('open()');
    },
    read: (_, into, offset, length, position, done) =>
      settle(handle.read(into, offset, length, position), done, (result) => result.bytesRead),
    write: (_, from, offset, length, position, done) =>
      settle(handle.write(from, offset, length, position), done, (result) => result.bytesWritten),
    writev: (_, from, position, done) => settle(handle.writev(from, position), done, (result) => result.bytesWritten),
    fsync: (_, done) => settle(handle.sync(), done),
    close(_, done) {
      handle[kUsers]--;
      settle(handle.close(), done);
    },
  };
}

/** A copy, with what the caller's object inherits. */
export function toStreamOptions(given: unknown): Options {
  const options = toOptions(given);
  const copy: Options = {};
  for (const key in options) copy[key] = options[key];
  copy.autoDestroy = copy.autoClose ?? true;
  return copy;
}

export function need(system: FileSystem, name: keyof FileSystem): void {
  if (typeof system[name] !== 'function') validateFunction(system[name], `options.fs.${name}`);
}

export function initFile(stream: FileStream, path: unknown, options: Options, usualFlags: string): FileSystem {
  const { fd, fs, flags = usualFlags, mode = 0o666, start } = options;
  let system = (fs || load('node/fs').default) as FileSystem;
  if (fd === undefined || fd === null) {
    need(system, 'open');
    stream.fd = null;
    stream.path = fs ? withoutUrl(path) : toPath(path);
    stream.flags = flags;
    stream.mode = mode;
  } else if (fd instanceof FileHandle) {
    if (fs) throw ERR_METHOD_NOT_IMPLEMENTED('FileHandle with fs');
    system = systemOver(fd);
    stream.fd = fd.fd;
    fd.on('close', () => stream.close());
  } else {
    if (typeof fd !== 'number') throw ERR_INVALID_ARG_TYPE('options.fd', ['number', 'FileHandle'], fd);
    validateInt32(fd, 'fd', 0);
    stream.fd = fd;
  }
  if (options.autoDestroy) need(system, 'close');
  if (start !== undefined) validateInteger(start, 'start', 0);
  stream.start = start;
  stream.pos = start;
  stream[kFile] = { system, flushes: false, isBusy: false, onIdle: undefined };
  return system;
}

/** A subclass with an `open` method of its own tells how that went by an event. */
function openByMethod(stream: FileStream, callback: Callback): void {
  const { emit } = stream;
  stream.emit = (name: EventName, ...args: unknown[]): boolean => {
    if (name === 'open' || name === 'error') {
      stream.emit = emit;
      callback(name === 'error' ? (args[0] as Error) : null);
    }
    return name === 'error' || emit.call(stream, name, ...args);
  };
  stream.open?.();
}

export function openFile(stream: FileStream, callback: Callback): void {
  if (typeof stream.fd === 'number') callback();
  else if (typeof stream.open === 'function') openByMethod(stream, callback);
  else {
    stream[kFile].system.open(stream.path, stream.flags, stream.mode, (error, fd) => {
      if (error) return callback(error);
      stream.fd = fd;
      callback();
      stream.emit('open', fd);
      stream.emit('ready');
    });
  }
}

/** Call when a read or write is over. True if the stream was waiting for that to close. */
export function becomeIdle(file: FileState, error: Error | null): boolean {
  const { onIdle } = file;
  file.isBusy = false;
  file.onIdle = undefined;
  onIdle?.(error);
  return onIdle !== undefined;
}

export function closeFile(stream: FileStream, reason: Error | null, callback: Callback): void {
  const file = stream[kFile];
  const { fd } = stream;
  if (file.isBusy) {
    file.onIdle = (error) => closeFile(stream, reason || error, callback);
    return;
  }
  // A stream over descriptor 0 leaves it open, or the next file to be opened would become standard input.
  if (!fd) {
    callback(reason);
    return;
  }
  const close = (earlier?: Error | null): void => {
    file.system.close(fd, (error) => callback(error || earlier));
    stream.fd = null;
  };
  if (file.flushes) file.system.fsync(fd, (error) => close(reason || error));
  else close(reason);
}
