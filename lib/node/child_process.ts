import { load } from 'eddy:library';
import { execFileSync, execSync, spawnSync } from '../child/sync.ts';
import { defineLazy } from '../core/properties.ts';

// A program that only waits for its children loads no streams.
export default defineLazy(
  { execFileSync, execSync, spawnSync },
  {
    ChildProcess: () => load('child/child-process').ChildProcess,
    exec: () => load('child/exec').exec,
    execFile: () => load('child/exec').execFile,
    fork: () => load('child/fork').fork,
    spawn: () => load('child/child-process').spawn,
  },
);
