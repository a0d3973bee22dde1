import { removeTree } from 'native:paths';
import { validateBoolean, validateInt32, validateObject, validateUint32 } from '../core/validate.ts';
import { type Options, type Path, textOf, toPath } from './arguments.ts';
import { codeOf, ERR_FS_EISDIR } from './errors.ts';
import type { Mode } from './forms.ts';
import { lstat } from './paths.ts';
import { call, follow, type Plan, pause } from './plans.ts';

const WORTH_RETRYING = new Set<unknown>(['EBUSY', 'EMFILE', 'ENFILE', 'ENOTEMPTY', 'EPERM']);

function* removal(path: Path, options: Options): Plan {
  validateObject(options, 'options');
  const { force, recursive, retryDelay, maxRetries } = {
    ...{ force: false, recursive: false, retryDelay: 100, maxRetries: 0 },
    ...options,
  };
  validateBoolean(recursive, 'options.recursive');
  validateInt32(retryDelay, 'options.retryDelay', 0);
  validateUint32(maxRetries, 'options.maxRetries');
  validateBoolean(force, 'options.force');
  try {
    if (!force || !recursive) {
      const stats = yield* call(lstat, path);
      if (stats?.isDirectory() && !recursive) throw ERR_FS_EISDIR('rm', textOf(path));
    }
  } catch (error) {
    if (force && codeOf(error) === 'ENOENT') return;
    throw error;
  }
  for (let tries = 1; ; tries++) {
    try {
      yield (done) => removeTree(path, done);
      return;
    } catch (error) {
      if (tries > maxRetries || !WORTH_RETRYING.has(codeOf(error))) throw error;
      yield* call(pause, tries * retryDelay);
    }
  }
}

export function rm(done: Mode, path: unknown, options: Options = {}): void {
  follow(done, removal(toPath(path), options));
}
