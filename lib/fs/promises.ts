// The functions of node:fs/promises.
import { load } from 'eddy:library';
import { ERR_METHOD_NOT_IMPLEMENTED } from '../core/errors.ts';
import { resolve } from '../path/posix.ts';
import { type Name, type Options, textOf, toOptions, toPath } from './arguments.ts';
import { constants } from './constants.ts';
import * as contents from './contents.ts';
import { cp, opendir, rm } from './deferred.ts';
import { abortError } from './errors.ts';
import { FileHandle, handleOf, isChunkSource } from './file-handle.ts';
import { type Done, type Mode, promised, promiseForm, shaped } from './forms.ts';
import * as paths from './paths.ts';

const open = promiseForm(function open(done: Mode<FileHandle>, path: unknown, flags?: unknown, mode?: unknown) {
  return shaped<number, FileHandle>(done, (next) => paths.open(next, path, flags, mode), handleOf);
});

/** Unlike the other forms, these take a FileHandle and no bare descriptor. */
const asPath = (path: unknown): unknown => (typeof path === 'number' ? toPath(path) : path);

function readFile(path: unknown, options?: unknown): Promise<Name> {
  if (path instanceof FileHandle) return path.readFile(options);
  return promised((done: Done<Name>) => contents.readFile(done, asPath(path), options));
}

async function writeChunks(path: unknown, chunks: unknown, options: unknown, usualFlag: string): Promise<void> {
  const { flag, mode, signal } = toOptions(options);
  if (signal?.aborted) throw abortError(signal);
  const handle = await open(path, flag || usualFlag, mode);
  try {
    await handle.writeFile(chunks, options);
  } finally {
    await handle.close();
  }
}

function writeFile(path: unknown, data: unknown, options?: unknown): Promise<void> {
  if (path instanceof FileHandle) return path.writeFile(data, options);
  if (isChunkSource(data)) return writeChunks(path, data, options, 'w');
  return promised((done: Done) => contents.writeFile(done, asPath(path), data, options));
}

function appendFile(path: unknown, data: unknown, options?: unknown): Promise<void> {
  if (path instanceof FileHandle) return path.writeFile(data, options);
  if (isChunkSource(data)) return writeChunks(path, data, options, 'a');
  return promised((done: Done) => contents.appendFile(done, asPath(path), data, options));
}

async function mkdtempDisposable(prefix: unknown, options?: unknown) {
  const base = resolve(); // The working folder may change.
  const path = await promised((done: Done<Name>) => paths.mkdtemp(done, prefix, options));
  const remove = () =>
    promised((done: Done) => rm(done, resolve(base, textOf(path)), { recursive: true, force: true }));
  return { __proto__: null, path, remove, [Symbol.asyncDispose]: remove };
}

async function mkstemp(prefix: unknown, options?: unknown) {
  const { path, fd } = await promised((done: Done<paths.TemporaryFile>) => paths.mkstemp(done, prefix, options));
  return { __proto__: null, path, handle: handleOf(fd) };
}

async function lchmod(_path: unknown, _mode: unknown): Promise<never> {
  throw ERR_METHOD_NOT_IMPLEMENTED('lchmod()');
}

export const promises = {
  access: promiseForm(paths.access),
  appendFile,
  chmod: promiseForm(paths.chmod),
  chown: promiseForm(paths.chown),
  copyFile: promiseForm(paths.copyFile),
  cp: promiseForm(cp),
  glob: (pattern: unknown, options?: Options) => load('fs/glob').iterateGlob(pattern, options),
  lchmod,
  lchown: promiseForm(paths.lchown),
  link: promiseForm(paths.link),
  lstat: promiseForm(paths.lstat),
  lutimes: promiseForm(paths.lutimes),
  mkdir: promiseForm(paths.mkdir),
  mkdtemp: promiseForm(paths.mkdtemp),
  mkdtempDisposable,
  mkstemp,
  open,
  opendir: promiseForm(opendir),
  readdir: promiseForm(paths.readdir),
  readFile,
  readlink: promiseForm(paths.readlink),
  realpath: Object.defineProperty(promiseForm(paths.nativeRealpath), 'name', { value: 'realpath' }),
  rename: promiseForm(paths.rename),
  rm: promiseForm(rm),
  rmdir: promiseForm(paths.rmdir),
  stat: promiseForm(paths.stat),
  statfs: promiseForm(paths.statfs),
  symlink: promiseForm(paths.symlink),
  truncate: promiseForm(paths.truncate),
  unlink: promiseForm(paths.unlink),
  utimes: promiseForm(paths.utimes),
  watch: (path: unknown, options?: Options) => load('fs/watch').iterateChanges(path, options),
  writeFile,
  constants,
};
