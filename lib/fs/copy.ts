// fs.cp.
import { ERR_INCOMPATIBLE_OPTION_PAIR, ERR_INVALID_RETURN_VALUE } from '../core/errors.ts';
import { validateBoolean, validateFunction, validateObject } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { dirname, join, resolve } from '../path/posix.ts';
import { type Options, textOf, toModeBits, toPath } from './arguments.ts';
import type { Dirent } from './dirent.ts';
import { codeOf, ERR_FS_EISDIR, refusal } from './errors.ts';
import { fail, type Mode } from './forms.ts';
import * as paths from './paths.ts';
import { call, follow, type Plan, together } from './plans.ts';
import type { BigIntStats } from './stats.ts';

const SWITCHES = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

type Filter = (source: string, destination: string) => unknown;
type Settings = typeof SWITCHES & { mode: number; filter?: Filter; isSync: boolean };

const REFUSALS = {
  DIR_TO_NON_DIR: ['Cannot overwrite non-directory with directory', 'EISDIR', 21],
  NON_DIR_TO_DIR: ['Cannot overwrite directory with non-directory', 'ENOTDIR', 20],
  EEXIST: ['Target already exists', 'EEXIST', 17],
  EINVAL: ['Invalid src or dest', 'EINVAL', 22],
  FIFO_PIPE: ['Cannot copy a FIFO pipe', 'EINVAL', 22],
  SOCKET: ['Cannot copy a socket file', 'EINVAL', 22],
  SYMLINK_TO_SUBDIRECTORY: ['Cannot overwrite symlink in subdirectory of self', 'EINVAL', 22],
} as const;

function refuse(kind: keyof typeof REFUSALS, path: string, message: string): Error {
  const [summary, code, errno] = REFUSALS[kind];
  return refusal(`ERR_FS_CP_${kind}`, summary, { message, path, syscall: 'cp', errno, code });
}

function toSettings(options: Options | undefined, isSync: boolean): Settings {
  if (options !== undefined) validateObject(options, 'options');
  const given: Options = { ...SWITCHES, ...options };
  for (const name of Object.keys(SWITCHES)) validateBoolean(given[name], `options.${name}`);
  const mode = toModeBits(given.mode);
  if (given.dereference && given.verbatimSymlinks)
    throw ERR_INCOMPATIBLE_OPTION_PAIR('dereference', 'verbatimSymlinks');
  if (given.filter !== undefined) validateFunction(given.filter, 'options.filter');
  return { ...(given as unknown as Settings), mode, isSync };
}

function ask(done: Mode<unknown>, filter: Filter, source: string, destination: string): unknown {
  const answer = filter(source, destination);
  if (done === undefined) {
    if (answer instanceof Promise) throw ERR_INVALID_RETURN_VALUE('boolean', 'filter', answer);
    return answer;
  }
  return Promise.resolve(answer).then(
    (value) => nextTick(done, null, value),
    (error) => nextTick(fail, done, error),
  );
}

function* look(path: string, follows: boolean): Plan<BigIntStats> {
  return (yield* call(follows ? paths.stat : paths.lstat, path, { bigint: true })) as BigIntStats;
}

function* lookIfThere(path: string, follows: boolean): Plan<BigIntStats | undefined> {
  try {
    return yield* look(path, follows);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    return undefined;
  }
}

const isSame = (one: BigIntStats, other?: BigIntStats): boolean => one.ino === other?.ino && one.dev === other.dev;
const holds = (outer: string, inner: string): boolean => join(inner, '/').startsWith(join(outer, '/'));

const intoItself = (source: string, destination: string): Error =>
  refuse('EINVAL', destination, `cannot copy ${source} to a subdirectory of self ${destination}`);

/** Makes the destination's folder, unless that lies in the source. Links may hide that it does. */
function* prepareParent(source: string, original: BigIntStats, destination: string, { recursive }: Settings): Plan {
  const parent = dirname(resolve(destination));
  let nearest = parent;
  while (nearest !== '/' && !(yield* lookIfThere(nearest, true))) nearest = dirname(nearest);
  if (original.isDirectory()) {
    const real = (yield* call(paths.nativeRealpath, source)) as string;
    if (holds(real, (yield* call(paths.nativeRealpath, nearest)) as string)) throw intoItself(source, destination);
    if (!recursive) throw ERR_FS_EISDIR('cp', source, `${source} is a directory (not copied)`);
  }
  if (nearest !== parent) yield* call(paths.mkdir, parent, { recursive: true });
}

function* copyFile(source: string, destination: string, isThere: boolean, settings: Settings): Plan {
  if (isThere && !settings.force) {
    if (settings.errorOnExist) throw refuse('EEXIST', destination, `${destination} already exists`);
    return;
  }
  if (isThere) yield* call(paths.unlink, destination);
  yield* call(paths.copyFile, source, destination, settings.mode);
  if (!settings.preserveTimestamps) return;
  const { atimeNs, mtimeNs } = yield* look(source, true); // The copy may have changed the access time.
  yield* call(paths.utimes, destination, `${Number(atimeNs) / 1e9}`, `${Number(mtimeNs) / 1e9}`);
}

function* copyLink(source: string, destination: string, old: BigIntStats | undefined, settings: Settings): Plan {
  const text = (yield* call(paths.readlink, source)) as string;
  const target = resolve(dirname(source), text);
  if (old?.isSymbolicLink()) {
    const oldTarget = resolve(dirname(destination), (yield* call(paths.readlink, destination)) as string);
    if ((yield* lookIfThere(source, true))?.isDirectory()) {
      if (holds(target, oldTarget)) throw intoItself(target, oldTarget);
      if (holds(oldTarget, target)) {
        throw refuse('SYMLINK_TO_SUBDIRECTORY', destination, `cannot overwrite ${oldTarget} with ${target}`);
      }
    }
    yield* call(paths.unlink, destination);
  }
  yield* call(paths.symlink, settings.verbatimSymlinks ? text : target, destination);
}

function* copyEntries(source: string, destination: string, isNew: boolean, settings: Settings): Plan {
  const plainFiles: Plan[] = [];
  for (const entry of (yield* call(paths.readdir, source, { withFileTypes: true })) as Dirent[]) {
    const from = join(source, entry.name as string);
    const to = join(destination, entry.name as string);
    if (settings.filter && !(yield* call(ask, settings.filter, from, to))) continue;
    // In a folder that was just made, a plain file needs no looking at.
    if (isNew && entry.isFile()) plainFiles.push(copyFile(from, to, false, settings));
    else yield* copyAny(from, to, settings, false);
  }
  yield* call(together, plainFiles);
}

function* copyAny(source: string, destination: string, settings: Settings, isTop: boolean): Plan {
  const original = yield* look(source, settings.dereference);
  const old = yield* lookIfThere(destination, settings.dereference);
  if (isSame(original, old)) throw refuse('EINVAL', destination, 'src and dest cannot be the same');
  if (old && original.isDirectory() !== old.isDirectory()) {
    throw original.isDirectory()
      ? refuse('DIR_TO_NON_DIR', destination, `cannot overwrite non-directory ${destination} with directory ${source}`)
      : refuse('NON_DIR_TO_DIR', destination, `cannot overwrite directory ${destination} with non-directory ${source}`);
  }
  if (original.isSocket()) throw refuse('SOCKET', destination, `cannot copy a socket file: ${destination}`);
  if (original.isFIFO()) throw refuse('FIFO_PIPE', destination, `cannot copy a FIFO pipe: ${destination}`);
  if (isTop) yield* prepareParent(source, original, destination, settings);
  if (original.isSymbolicLink()) return yield* copyLink(source, destination, old, settings);
  if (!original.isDirectory()) return yield* copyFile(source, destination, old !== undefined, settings);
  // Node's synchronous form merges into a folder that exists; its others refuse.
  if (old && settings.errorOnExist && !settings.force && !settings.isSync) {
    throw refuse('EEXIST', destination, `${destination} already exists`);
  }
  if (!old) yield* call(paths.mkdir, destination);
  yield* copyEntries(source, destination, !old, settings);
  if (!old) yield* call(paths.chmod, destination, Number(original.mode));
}

function* copying(source: string, destination: string, settings: Settings): Plan {
  if (settings.filter && !(yield* call(ask, settings.filter, source, destination))) return;
  yield* copyAny(source, destination, settings, true);
}

export function cp(done: Mode, source: unknown, destination: unknown, options?: Options): void {
  const settings = toSettings(options, done === undefined);
  follow(done, copying(textOf(toPath(source, 'src')), textOf(toPath(destination, 'dest')), settings));
}
