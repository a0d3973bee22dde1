// Scores Eddy on a sample of Node's own tests, and fails if one fails that is not a known failure.
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

const USAGE = `usage: NODE_SUITE=CHECKOUT/test ./dev conformance [--area net,http] [--only REGEX] [--update]

CHECKOUT is a clone of github.com/denoland/node_test. Each test runs in network and process namespaces
of its own, so nothing leaves loopback; that needs unshare and ip. --update rewrites the known failures.`;
const TIME_LIMIT_MS = 30_000;
const NAMESPACES = ['--net', '--pid', '--fork', '--kill-child', '--mount-proc'];

const root = path.resolve(import.meta.dirname, '..');
const runtime = process.env.EDDY ?? `${root}/build/release/eddy`;
const knownFile = `${root}/tests/conformance/known-failures.txt`;
const suite = process.env.NODE_SUITE && path.resolve(process.env.NODE_SUITE);
const text = { type: 'string', default: '' };
const { values } = parseArgs({
  options: { area: text, only: text, update: { type: 'boolean' }, help: { type: 'boolean' } },
});
if (values.help || !suite) {
  console.error(USAGE);
  process.exit(values.help ? 0 : 2);
}

const linesOf = (file) => readFileSync(file, 'utf8').split('\n').filter(Boolean);

/** Why the file fails, or undefined. One that skips itself has not passed. */
async function failureOf(file) {
  const flags = /\/\/ Flags:\s+(--.*)/.exec(readFileSync(file, 'utf8').slice(0, 1500))?.[1].split(' ') ?? [];
  const scratch = mkdtempSync(path.join(tmpdir(), 'eddy-conformance-'));
  const user = process.geteuid() === 0 ? [] : ['--map-root-user'];
  const shell = ['sh', '-c', 'ip link set lo up; "$@" >"$NODE_TEST_DIR/log" 2>&1; exit $?', 'sh'];
  const child = spawn('unshare', [...user, ...NAMESPACES, ...shell, runtime, ...flags, file], {
    cwd: path.dirname(suite),
    env: { ...process.env, NODE_TEST_DIR: scratch },
    stdio: ['ignore', 'ignore', 'inherit'],
    timeout: TIME_LIMIT_MS,
    killSignal: 'SIGKILL',
  });
  const code = await new Promise((resolve, reject) => child.on('exit', resolve).on('error', reject));
  const output = readFileSync(`${scratch}/log`, 'utf8');
  rmSync(scratch, { recursive: true, force: true });
  if (code === 0) return output.includes('1..0 # Skipped') ? 'skipped itself' : undefined;
  if (code === null) return 'timed out';
  return /^.*(Error|Mismatched).*$/m.exec(output)?.[0].trim().slice(0, 160) ?? `exit ${code}`;
}

const tests = linesOf(`${root}/tests/conformance/tests.txt`)
  .map((line) => line.split(' '))
  .filter(([area, file]) => (!values.area || values.area.split(',').includes(area)) && RegExp(values.only).test(file))
  .map(([area, file]) => ({ area, file }));
const waiting = tests.values();
await Promise.all(
  Array.from({ length: availableParallelism() * 2 }, async () => {
    for (const test of waiting) test.failure = await failureOf(path.join(suite, test.file));
  }),
);

const known = new Set(linesOf(knownFile));
const fresh = tests.filter(({ file, failure }) => failure && !known.has(file));
for (const { file, failure } of fresh) console.log(`NEW FAILURE ${file}: ${failure}`);
for (const { file, failure } of tests) if (!failure && known.has(file)) console.log(`now passes ${file}`);
for (const [area, group] of [...Map.groupBy(tests, ({ area }) => area), ['all', tests]]) {
  const passed = group.filter(({ failure }) => !failure).length;
  console.log(
    `${area.padEnd(12)} ${`${passed}/${group.length}`.padStart(9)} ${((100 * passed) / group.length).toFixed(1).padStart(6)}%`,
  );
}
if (values.update) {
  for (const { file, failure } of tests) failure ? known.add(file) : known.delete(file);
  writeFileSync(
    knownFile,
    [...known]
      .sort()
      .map((file) => `${file}\n`)
      .join(''),
  );
}
process.exitCode = (fresh.length > 0 && !values.update) || tests.length === 0 ? 1 : 0;
