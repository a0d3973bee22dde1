// When the compile cache is on, and where it lives. It is on by default; Node's API only moves it.
import { setCompiler } from 'eddy:library';
import { compileLibrary, hooks, openCache, saveCache } from 'native:compile_cache';
import { hasOption } from 'native:engine';
import { absolute } from 'native:module_resolver';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateString } from '../core/validate.ts';
import { currentFrame, setFrame, tracking } from '../loop/context.ts';
import { setTimeout } from '../loop/timers.ts';
import { relative } from '../path/posix.ts';
import { process } from '../process/process.ts';

/** A server may never end of its own accord, so it saves once it has warmed up. */
const SAVE_DELAY = 10_000;

export const compileCacheStatus = Object.freeze({
  __proto__: null,
  FAILED: 0,
  ENABLED: 1,
  ALREADY_ENABLED: 2,
  DISABLED: 3,
});

let program = '';
let chosenFolder: string | undefined;

const isDisabled = (): boolean => process.env.NODE_DISABLE_COMPILE_CACHE !== undefined;

function defaultFolder(): string | undefined {
  const { XDG_CACHE_HOME, HOME } = process.env;
  if (XDG_CACHE_HOME?.startsWith('/')) return `${XDG_CACHE_HOME}/eddy`;
  return HOME?.startsWith('/') ? `${HOME}/.cache/eddy` : undefined;
}

// The library's built-in code cache has every function, and a program's own has only those that it runs.
function open(folder: string, name: string, isThrifty: boolean): void {
  if (openCache(folder, name, isThrifty)) setCompiler(compileLibrary);
}

/** `name` tells this program from others, each of which has a file of its own in the cache. */
export function startCompileCache(name: string): void {
  program = name;
  if (isDisabled()) return;
  if (process.env.NODE_COMPILE_CACHE) {
    enableCompileCache();
    return;
  }
  const folder = defaultFolder();
  if (folder !== undefined && !hasOption('--permission')) open(folder, name, true);
}

export function enableCompileCache(options: string | { directory?: string; portable?: boolean } = {}): {
  status: number;
  message?: string;
  directory?: string;
} {
  if (typeof options !== 'string' && (typeof options !== 'object' || options === null)) {
    throw ERR_INVALID_ARG_TYPE('options', ['string', 'Object'], options);
  }
  const { env } = process;
  const { directory = env.NODE_COMPILE_CACHE || undefined, portable = env.NODE_COMPILE_CACHE_PORTABLE === '1' } =
    typeof options === 'string' ? { directory: options } : options;
  if (directory !== undefined) validateString(directory, 'options.directory');
  if (isDisabled()) return { status: compileCacheStatus.DISABLED, message: 'Disabled by NODE_DISABLE_COMPILE_CACHE' };
  if (chosenFolder !== undefined) return { status: compileCacheStatus.ALREADY_ENABLED, directory: chosenFolder };
  const folder = absolute(directory ?? defaultFolder() ?? `${env.TMPDIR || '/tmp'}/node-compile-cache`);
  try {
    open(folder, portable ? relative(folder, program) : program, false);
  } catch (error) {
    return { status: compileCacheStatus.FAILED, message: `Cannot create cache directory: ${(error as Error).message}` };
  }
  chosenFolder = folder;
  return { status: compileCacheStatus.ENABLED, directory: folder };
}

export function getCompileCacheDir(): string | undefined {
  return chosenFolder;
}

export function flushCompileCache(): void {
  saveCache();
}

hooks.onUnsavedCode = () => {
  // The timer is none of the program's business.
  const [frame, { tracker }] = [currentFrame(), tracking];
  setFrame(undefined);
  tracking.tracker = undefined;
  setTimeout(flushCompileCache, SAVE_DELAY).unref();
  tracking.tracker = tracker;
  setFrame(frame);
};
