// The functions of node:fs that return their result.

import { load } from 'eddy:library';
import { exists } from 'native:paths';
import { resolve } from '../path/posix.ts';
import { warnDeprecated } from '../process/warnings.ts';
import { type Options, type Path, textOf, toPath } from './arguments.ts';
import * as contents from './contents.ts';
import { cp, glob, opendir, rm } from './deferred.ts';
import * as descriptors from './descriptors.ts';
import { codeOf } from './errors.ts';
import { syncForm } from './forms.ts';
import * as paths from './paths.ts';

function existsSync(path: unknown): boolean {
  let checked: Path;
  try {
    checked = toPath(path);
  } catch (error) {
    if (codeOf(error) === 'ERR_INVALID_ARG_TYPE') {
      warnDeprecated('Passing invalid argument types to fs.existsSync is deprecated', 'DEP0187');
    }
    return false;
  }
  return exists(checked);
}

function readSync(fd: unknown, buffer: unknown, offset?: unknown, length?: unknown, position?: unknown): number {
  if (arguments.length <= 3 || (typeof offset === 'object' && offset !== null)) {
    return descriptors.readWith(undefined, fd, buffer, offset);
  }
  return descriptors.read(undefined, fd, buffer, offset, length, position);
}

function mkdtempDisposableSync(prefix: unknown, options?: unknown) {
  const path = paths.mkdtemp(undefined, prefix, options);
  const absolute = resolve(textOf(path)); // The working folder may change.
  const remove = (): void => rm(undefined, absolute, { recursive: true, force: true });
  return { path, remove, [Symbol.dispose]: remove };
}

export const syncFunctions = {
  accessSync: syncForm(paths.access),
  appendFileSync: syncForm(contents.appendFile),
  chmodSync: syncForm(paths.chmod),
  chownSync: syncForm(paths.chown),
  closeSync: syncForm(descriptors.close),
  copyFileSync: syncForm(paths.copyFile),
  cpSync: syncForm(cp),
  existsSync,
  fchmodSync: syncForm(descriptors.fchmod),
  fchownSync: syncForm(descriptors.fchown),
  fdatasyncSync: syncForm(descriptors.fdatasync),
  fstatSync: syncForm(descriptors.fstat),
  fsyncSync: syncForm(descriptors.fsync),
  ftruncateSync: syncForm(descriptors.ftruncate),
  futimesSync: syncForm(descriptors.futimes),
  globSync: syncForm(glob),
  lchmodSync: undefined,
  lchownSync: syncForm(paths.lchown),
  linkSync: syncForm(paths.link),
  lstatSync: syncForm(paths.lstat),
  lutimesSync: syncForm(paths.lutimes),
  mkdirSync: syncForm(paths.mkdir),
  mkdtempSync: syncForm(paths.mkdtemp),
  mkdtempDisposableSync,
  mkstempSync: syncForm(paths.mkstemp),
  openAsBlobSync: (path: unknown, options?: Options) => load('fs/blob').openAsBlob(path, options),
  opendirSync: syncForm(opendir),
  openSync: syncForm(paths.open),
  readdirSync: syncForm(paths.readdir),
  readFileSync: syncForm(contents.readFile),
  readlinkSync: syncForm(paths.readlink),
  readSync,
  readvSync: syncForm(descriptors.readv),
  realpathSync: Object.assign(syncForm(paths.realpath), { native: syncForm(paths.nativeRealpath) }),
  renameSync: syncForm(paths.rename),
  rmdirSync: syncForm(paths.rmdir),
  rmSync: syncForm(rm),
  statfsSync: syncForm(paths.statfs),
  statSync: syncForm(paths.stat),
  symlinkSync: syncForm(paths.symlink),
  truncateSync: syncForm(paths.truncate),
  unlinkSync: syncForm(paths.unlink),
  utimesSync: syncForm(paths.utimes),
  writeFileSync: syncForm(contents.writeFile),
  writeSync: syncForm(descriptors.write),
  writevSync: syncForm(descriptors.writev),
};
