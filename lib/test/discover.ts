// Finds the test files.
import fs from '../node/fs.ts';
import { resolve } from '../path/posix.ts';
import { TEST_FILE_PATTERN } from './settings.ts';

export interface Shard {
  index: number;
  total: number;
}

export const isGlob = (pattern: string): boolean => /[*?[{(]/.test(pattern);

function expand(pattern: string, cwd: string): string[] {
  if (fs.existsSync(resolve(cwd, pattern))) return [pattern];
  const exclude = (name: unknown): boolean => /(?:^|\/)node_modules$/.test(String(name));
  const matches = fs.globSync(pattern, { cwd, exclude }) as string[];
  return matches.filter((match) => fs.statSync(resolve(cwd, match), { throwIfNoEntry: false })?.isFile());
}

export function discover(patterns: string[], cwd: string): string[] {
  const found = (patterns.length > 0 ? patterns : [TEST_FILE_PATTERN]).flatMap((pattern) => expand(pattern, cwd));
  return [...new Set(found)].sort();
}

export const inShard = (files: string[], shard: Shard | undefined): string[] =>
  shard === undefined ? files : files.filter((_, i) => i % shard.total === shard.index - 1);
