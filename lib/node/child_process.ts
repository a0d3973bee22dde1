// A program that starts no child, or only waits for one, loads no streams. The functions are plain properties
// all the same, since tests replace them with mocks.
import { load } from 'eddy:library';
import type { ChildProcess } from '../child/child-process.ts';
import { type CaptureOptions, shellOptions } from '../child/command.ts';
import type { Callback } from '../child/exec.ts';
import type { ForkOptions } from '../child/fork.ts';
import { execFileSync, execSync, spawnSync } from '../child/sync.ts';
import { defineLazy, kPromisify } from '../core/properties.ts';

function spawn(file: string, args?: unknown, options?: unknown): ChildProcess {
  return load('child/child-process').spawn(file, args, options);
}

function fork(modulePath: unknown, args?: readonly string[] | ForkOptions, options?: ForkOptions): ChildProcess {
  return load('child/fork').fork(modulePath, args, options);
}

function execFile(file: string, args?: unknown, options?: unknown, callback?: unknown): ChildProcess {
  return load('child/exec').execFile(file, [args, options, callback]);
}

function exec(command: string, options?: CaptureOptions | Callback, callback?: Callback): ChildProcess {
  if (typeof options === 'function') return exec(command, undefined, options);
  return childProcess.execFile(command, shellOptions(command, options), callback);
}

for (const start of [exec, execFile]) {
  const promised = (...args: unknown[]): Promise<object> => {
    const { promise, resolve, reject } = Promise.withResolvers<object>();
    const settle: Callback = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: Reflect.apply(start, undefined, [...args, settle]) });
  };
  Object.defineProperty(start, kPromisify, { value: Object.defineProperty(promised, 'name', { value: start.name }) });
}

const childProcess = { exec, execFile, execFileSync, execSync, fork, spawn, spawnSync };

export default defineLazy(childProcess, { ChildProcess: () => load('child/child-process').ChildProcess });
