// Runs each tests/**/*.test.js or .mjs file in a process of its own. A file passes if it exits with 0.
// Files named *.eddy.test.js check what only Eddy does, and are left out on Node.
import { execFile } from 'node:child_process';
import { globSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

const TIME_LIMIT_MS = 180_000;

const root = path.resolve(import.meta.dirname, '..');
const { values, positionals } = parseArgs({ options: { 'on-node': { type: 'boolean' } }, allowPositionals: true });
const runtime = values['on-node'] ? process.execPath : (process.env.EDDY ?? `${root}/build/release/eddy`);
const files = (positionals.length > 0 ? positionals : [`${root}/tests`])
  .flatMap((place) => (statSync(place).isDirectory() ? globSync(`${place}/**/*.test.{js,mjs}`) : [place]))
  .filter((file) => !file.includes('/fixtures/') && !(values['on-node'] && file.includes('.eddy.test.')))
  .sort();

const cache = mkdtempSync(path.join(tmpdir(), 'eddy-tests-'));
const options = { env: { ...process.env, XDG_CACHE_HOME: cache }, timeout: TIME_LIMIT_MS, killSignal: 'SIGKILL' };

function passes(file) {
  return new Promise((resolve) => {
    const child = execFile(runtime, [file], { ...options, maxBuffer: Infinity }, (error, stdout, stderr) => {
      console.log(`${error ? 'FAIL' : 'ok  '} ${path.relative(root, file)}`);
      if (error) console.log(`${stdout}${stderr}${error.killed ? 'timed out' : `exit ${error.code ?? error.signal}`}`);
      resolve(!error);
    });
    child.stdin.end();
  });
}

let failed = 0;
const waiting = files.values();
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (const file of waiting) if (!(await passes(file))) failed++;
  }),
);
rmSync(cache, { recursive: true, force: true });
console.log(`${files.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 || files.length === 0 ? 1 : 0;
