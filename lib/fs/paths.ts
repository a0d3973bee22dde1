// The operations on names. See forms.ts for their shape.
import * as files from 'native:files';
import * as native from 'native:paths';
import { Buffer } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBoolean, validateObject, validateOneOf } from '../core/validate.ts';
import { resolve } from '../path/posix.ts';
import { emitWarning } from '../process/warnings.ts';
import { abortable } from './abort.ts';
import {
  encodeName,
  type Name,
  type Options,
  type Path,
  textOf,
  toFlags,
  toMode,
  toModeBits,
  toOptions,
  toOwner,
  toPath,
  toSeconds,
  toSize,
  wantsRaw,
  withoutUrl,
} from './arguments.ts';
import { childPath, Dirent } from './dirent.ts';
import { type Done, type Mode, shaped } from './forms.ts';
import { type AnyStats, latestBigIntStats, latestStats, StatFs } from './stats.ts';

export function open(done: Mode<number>, path: unknown, flags?: unknown, mode?: unknown): number {
  return native.open(toPath(path), toFlags(flags), toMode(mode ?? 0o666), done);
}

export function access(done: Mode, path: unknown, mode?: unknown): void {
  native.access(toPath(path), toModeBits(mode), done);
}

const statsIfFound = (found?: true) => found && latestStats();
const bigIntStatsIfFound = (found?: true) => found && latestBigIntStats();

function status(done: Mode<AnyStats | undefined>, path: Path, follow: boolean, options?: Options) {
  const mustExist = options?.throwIfNoEntry !== false || (done !== undefined && !follow);
  const step = abortable(options?.signal, (next?: Done<true | undefined>) =>
    native.stat(path, follow, mustExist, next),
  );
  return shaped<true | undefined, AnyStats | undefined>(
    done,
    step,
    options?.bigint ? bigIntStatsIfFound : statsIfFound,
  );
}

export function stat(done: Mode<AnyStats | undefined>, path: unknown, options?: Options): AnyStats | undefined {
  return status(done, toPath(path), true, options);
}

export function lstat(done: Mode<AnyStats | undefined>, path: unknown, options?: Options): AnyStats | undefined {
  return status(done, toPath(path), false, options);
}

export function statfs(done: Mode<StatFs>, path: unknown, options?: Options): StatFs {
  const shape = (values: number[]) => new StatFs(options?.bigint ? values.map(BigInt) : values);
  return shaped(done, (next) => native.statfs(toPath(path), next), shape);
}

export function chmod(done: Mode, path: unknown, mode: unknown): void {
  native.chmod(toPath(path), toMode(mode), done);
}

export function chown(done: Mode, path: unknown, uid: unknown, gid: unknown): void {
  native.chown(toPath(path), toOwner(uid, 'uid'), toOwner(gid, 'gid'), true, done);
}

export function lchown(done: Mode, path: unknown, uid: unknown, gid: unknown): void {
  native.chown(toPath(path), toOwner(uid, 'uid'), toOwner(gid, 'gid'), false, done);
}

export function utimes(done: Mode, path: unknown, atime: unknown, mtime: unknown): void {
  native.utimes(toPath(path), toSeconds(atime), toSeconds(mtime), true, done);
}

export function lutimes(done: Mode, path: unknown, atime: unknown, mtime: unknown): void {
  native.utimes(toPath(path), toSeconds(atime), toSeconds(mtime), false, done);
}

export function truncate(done: Mode, path: unknown, length?: unknown): void {
  const size = toSize(length);
  native.truncate(toPath(path), size, done);
}

export function unlink(done: Mode, path: unknown): void {
  native.unlink(toPath(path), done);
}

export function rmdir(done: Mode, path: unknown, options?: Options): void {
  const folder = toPath(path);
  if (options !== undefined) validateObject(options, 'options');
  if (options?.recursive !== undefined) {
    throw ERR_INVALID_ARG_VALUE('options.recursive', options.recursive, 'is no longer supported');
  }
  native.rmdir(folder, done);
}

export function mkdir(done: Mode<string | undefined>, path: unknown, options?: unknown): string | undefined {
  const isMode = typeof options === 'number' || typeof options === 'string';
  const { mode = 0o777, recursive = false } = (isMode ? { mode: options } : (options ?? {})) as Options;
  const folder = toPath(path);
  validateBoolean(recursive, 'options.recursive');
  return native.mkdir(folder, toMode(mode ?? 0o777, isMode ? 'mode' : 'options.mode'), recursive, done);
}

export function rename(done: Mode, oldPath: unknown, newPath: unknown): void {
  native.rename(toPath(oldPath, 'oldPath'), toPath(newPath, 'newPath'), done);
}

export function link(done: Mode, existingPath: unknown, newPath: unknown): void {
  native.link(toPath(existingPath, 'existingPath'), toPath(newPath, 'newPath'), done);
}

export function symlink(done: Mode, target: unknown, path: unknown, type?: unknown): void {
  validateOneOf(type, 'type', ['dir', 'file', 'junction', null, undefined]);
  native.symlink(toPath(target, 'target'), toPath(path), done);
}

export function copyFile(done: Mode, source: unknown, destination: unknown, mode?: unknown): void {
  files.copyFile(toPath(source, 'src'), toPath(destination, 'dest'), toModeBits(mode), done);
}

/** For an operation that gives a name in the encoding that `options` ask for. */
function naming(done: Mode<Name>, options: unknown, step: (raw: boolean, done?: Done<string>) => string): Name {
  const { encoding } = toOptions(options);
  if (!wantsRaw(encoding)) return step(false, done);
  return shaped<string, Name>(
    done,
    (next) => step(true, next),
    (name) => encodeName(name, encoding),
  );
}

export function readlink(done: Mode<Name>, path: unknown, options?: unknown): Name {
  return naming(done, options, (raw, next) => native.readlink(toPath(path), raw, next));
}

/** Reads ".." as text, before it follows any link. */
export function realpath(done: Mode<Name>, path: unknown, options?: unknown): Name {
  const given = withoutUrl(path);
  const absolute = given instanceof Uint8Array ? resolveBytes(given) : resolve(toPath(`${given}`) as string);
  return naming(done, options, (raw, next) => native.realpath(absolute, raw, false, next));
}

function resolveBytes(path: Uint8Array): Uint8Array {
  const asLatin1 = (text: Path): string => Buffer.from(text).toString('latin1');
  return Buffer.from(resolve(asLatin1(resolve()), asLatin1(toPath(path))), 'latin1');
}

export function nativeRealpath(done: Mode<Name>, path: unknown, options?: unknown): Name {
  return naming(done, options, (raw, next) => native.realpath(toPath(path), raw, true, next));
}

let warnedOfTemplate = false;

function toPrefix(value: unknown): Path {
  const prefix = toPath(value, 'prefix');
  if (!warnedOfTemplate && textOf(prefix).endsWith('X')) {
    warnedOfTemplate = true;
    emitWarning('mkdtemp() templates ending with X are not portable. For details see: https://nodejs.org/api/fs.html');
  }
  return prefix;
}

export function mkdtemp(done: Mode<Name>, prefix: unknown, options?: unknown): Name {
  return naming(done, options, (raw, next) => native.makeTemporaryFolder(toPrefix(prefix), raw, next));
}

export interface TemporaryFile {
  path: Name;
  fd: number;
}

export function mkstemp(done: Mode<TemporaryFile>, prefix: unknown, options?: unknown): TemporaryFile {
  const { encoding } = toOptions(options);
  return shaped<[string, number], TemporaryFile>(
    done,
    (next) => native.makeTemporaryFile(toPrefix(prefix), wantsRaw(encoding), next),
    ([name, fd]) => ({ path: encodeName(name, encoding), fd }),
  );
}

type Listing = ReturnType<typeof native.list>;

function namesIn(listing: Listing, encoding: Options['encoding']): Name[] {
  const names =
    listing.length === 1
      ? listing[0][1][0]
      : listing.flatMap(([folder, [names]]) => (folder === '' ? names : names.map((name) => `${folder}/${name}`)));
  return wantsRaw(encoding) ? names.map((name) => encodeName(name, encoding)) : names;
}

function direntsIn(listing: Listing, root: Path, encoding: Options['encoding']): Dirent[] {
  const dirents: Dirent[] = [];
  for (const [folder, [names, kinds]] of listing) {
    const parent = folder === '' ? root : childPath(root, encodeName(folder, encoding));
    for (let i = 0; i < names.length; i++) {
      dirents.push(new Dirent(encodeName(names[i], encoding), kinds.charCodeAt(i), parent));
    }
  }
  return dirents;
}

export function readdir(done: Mode<Name[] | Dirent[]>, path: unknown, options?: unknown): Name[] | Dirent[] {
  const { encoding, withFileTypes, recursive } = toOptions(options);
  const root = toPath(path);
  if (recursive !== undefined && recursive !== null) validateBoolean(recursive, 'options.recursive');
  return shaped<Listing, Name[] | Dirent[]>(
    done,
    (next) => native.list(root, wantsRaw(encoding), recursive === true, next),
    (listing) => (withFileTypes ? direntsIn(listing, root, encoding) : namesIn(listing, encoding)),
  );
}
