// The operations whose code loads only when one is first called.
import { load } from 'eddy:library';
import type { Options } from './arguments.ts';
import type { Dir } from './dir.ts';
import type { Mode } from './forms.ts';

export function cp(done: Mode, source: unknown, destination: unknown, options?: Options): void {
  load('fs/copy').cp(done, source, destination, options);
}

export function glob(done: Mode<unknown[]>, pattern: unknown, options?: Options): unknown[] {
  return load('fs/glob').glob(done, pattern, options);
}

export function opendir(done: Mode<Dir>, path: unknown, options?: unknown): Dir {
  return load('fs/dir').opendir(done, path, options);
}

export function rm(done: Mode, path: unknown, options?: Options): void {
  load('fs/remove').rm(done, path, options);
}
