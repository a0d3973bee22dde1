// The functions of node:fs that take a callback.

import { defineHidden, kPromisify, kPromisifyNames } from '../core/properties.ts';
import { validateBuffer, validateFunction } from '../core/validate.ts';
import { toFd } from './arguments.ts';
import * as contents from './contents.ts';
import { cp, glob, opendir, rm } from './deferred.ts';
import * as descriptors from './descriptors.ts';
import { callbackForm, type Done, type Mode, type Operation } from './forms.ts';
import * as paths from './paths.ts';

type Moved = (error: Error | null, count: number, data: unknown) => void;

const LAST = { isCheckedLast: true };

function throwIfFailed(error: Error | null): void {
  if (error) throw error;
}

function close(fd: unknown, callback: unknown = throwIfFailed): void {
  toFd(fd);
  validateFunction(callback, 'cb');
  descriptors.close(callback as Done, fd);
}

function exists(path: unknown, callback: (found: boolean) => void): void {
  validateFunction(callback, 'cb');
  try {
    paths.access((error) => callback(!error), path);
  } catch {
    callback(false);
  }
}

defineHidden(exists, {
  [kPromisify]: Object.defineProperty((path: unknown) => new Promise((resolve) => exists(path, resolve)), 'name', {
    value: 'exists',
  }),
});

function withData(callback: unknown, data: unknown): Done<number> {
  validateFunction(callback, 'cb');
  return (error, count) => (callback as Moved)(error, count ?? 0, data);
}

function read(fd: unknown, buffer?: unknown, offset?: unknown, length?: unknown, position?: unknown, cb?: unknown) {
  toFd(fd);
  const count = arguments.length;
  if (count > 4) {
    validateBuffer(buffer);
    descriptors.read(withData(cb, buffer), fd, buffer, offset, length, position);
    return;
  }
  const hasBuffer = count === 4 || (count === 3 && ArrayBuffer.isView(buffer));
  const options = hasBuffer ? (count === 4 ? offset : undefined) : count === 3 ? buffer : undefined;
  const target = hasBuffer ? buffer : descriptors.bufferIn(options);
  validateBuffer(target);
  descriptors.readWith(withData(arguments[Math.max(count - 1, 1)], target), fd, target, options);
}

/** For an operation whose callback gets its data back, after the count. */
function movingForm<A extends unknown[]>(operation: Operation<number, [unknown, unknown, ...A]>, names: string[]) {
  const moving = (done: Mode<number>, fd: unknown, data: unknown, ...rest: A): number =>
    operation(withData(done, data), fd, data, ...rest);
  Object.defineProperties(moving, { name: { value: operation.name }, length: { value: operation.length } });
  const form = callbackForm(moving, 2);
  defineHidden(form, { [kPromisifyNames]: names });
  return form;
}

defineHidden(read, { [kPromisifyNames]: ['bytesRead', 'buffer'] });

export const callbackFunctions = {
  access: callbackForm(paths.access, 1),
  appendFile: callbackForm(contents.appendFile, 2),
  chmod: callbackForm(paths.chmod, 2),
  chown: callbackForm(paths.chown, 3),
  close,
  copyFile: callbackForm(paths.copyFile, 2),
  cp: callbackForm(cp, 2),
  exists,
  fchmod: callbackForm(descriptors.fchmod, 2, LAST),
  fchown: callbackForm(descriptors.fchown, 3, LAST),
  fdatasync: callbackForm(descriptors.fdatasync, 1),
  fstat: callbackForm(descriptors.fstat, 1),
  fsync: callbackForm(descriptors.fsync, 1),
  ftruncate: callbackForm(descriptors.ftruncate, 1, LAST),
  futimes: callbackForm(descriptors.futimes, 3, LAST),
  glob: callbackForm(glob, 1),
  lchmod: undefined,
  lchown: callbackForm(paths.lchown, 3),
  link: callbackForm(paths.link, 2),
  lstat: callbackForm(paths.lstat, 1),
  lutimes: callbackForm(paths.lutimes, 3),
  mkdir: callbackForm(paths.mkdir, 1),
  mkdtemp: callbackForm(paths.mkdtemp, 1),
  mkstemp: callbackForm(paths.mkstemp, 1),
  open: callbackForm(paths.open, 1),
  opendir: callbackForm(opendir, 1, { label: 'callback' }),
  read,
  readdir: callbackForm(paths.readdir, 1),
  readFile: callbackForm(contents.readFile, 1),
  readlink: callbackForm(paths.readlink, 1),
  readv: movingForm(descriptors.readv, ['bytesRead', 'buffers']),
  realpath: Object.assign(callbackForm(paths.realpath, 1), { native: callbackForm(paths.nativeRealpath, 1) }),
  rename: callbackForm(paths.rename, 2),
  rm: callbackForm(rm, 1),
  rmdir: callbackForm(paths.rmdir, 1),
  stat: callbackForm(paths.stat, 1),
  statfs: callbackForm(paths.statfs, 1),
  symlink: callbackForm(paths.symlink, 2),
  truncate: callbackForm(paths.truncate, 1, LAST),
  unlink: callbackForm(paths.unlink, 1),
  utimes: callbackForm(paths.utimes, 3),
  write: movingForm(descriptors.write, ['bytesWritten', 'buffer']),
  writeFile: callbackForm(contents.writeFile, 2),
  writev: movingForm(descriptors.writev, ['bytesWritten', 'buffer']),
};
