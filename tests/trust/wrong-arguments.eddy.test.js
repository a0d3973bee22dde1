// Every public function gets wrong arguments, and must answer with an exception, never a crash or a hang.
// The permission model stands behind left-out.js: a child can write only in its folder, and reach only loopback.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { builtinModules } = require('node:module');
const { describe, test } = require('node:test');
const { temporaryFolder } = require('../support');
const { localhost } = require('../tls/certificates.js');

const LOOPBACK = '--allow-net=127.0.0.1';
const GROUPS = [
  { modules: ['buffer', 'string_decoder', 'util', 'url', 'v8', 'vm'] },
  { modules: ['events', 'stream', 'zlib'] },
  { modules: ['crypto'] },
  // The permission model would hide the quick paths of fs, which no value in values.js leads out of the folder.
  { modules: ['fs', 'fs/promises'], isConfined: false },
  { modules: ['net', 'dgram', 'dns', 'dns/promises'], flags: [LOOPBACK] },
  { modules: ['http', 'https'], flags: [LOOPBACK] },
  { modules: ['http2'], flags: [LOOPBACK] },
  { modules: ['tls'], flags: [LOOPBACK] },
  { modules: ['child_process'], flags: ['--allow-child-process'] },
  { modules: ['worker_threads'], flags: ['--allow-worker'] },
  { modules: ['inspector', 'inspector/promises'], flags: ['--allow-inspector'] },
  { modules: ['globalThis', 'stream/web'] },
  { modules: ['test'] },
];
const grouped = GROUPS.flatMap(({ modules }) => modules);
const others = builtinModules
  .map((name) => name.replace('node:', ''))
  .filter((name) => !grouped.includes(name) && !/^(_|sys$)/.test(name));

async function search(t, { modules, flags = [], isConfined = true }) {
  const folder = temporaryFolder(t, { 'work/text': 'text', 'work/data': 'data', progress: '' });
  const stdio = ['in', 'out', 'errors'].map((name) => fs.openSync(`${folder}/${name}`, 'w+'));
  const grants = [`--allow-fs-read=${__dirname}`, `--allow-fs-read=${folder}`, `--allow-fs-write=${folder}`, ...flags];
  const script = require.resolve('./wrong-arguments/child.js');
  const child = spawn(
    process.execPath,
    [...(isConfined ? ['--permission', ...grants] : []), '--no-warnings', script, ...modules],
    {
      cwd: `${folder}/work`,
      env: {
        PATH: process.env.PATH,
        ASAN_OPTIONS: process.env.ASAN_OPTIONS,
        UBSAN_OPTIONS: process.env.UBSAN_OPTIONS,
        MALLOC_PERTURB_: '165', // Spoils freed memory, so that a use of it shows.
        HOME: folder,
        TMPDIR: folder,
        KEY: localhost.key,
        CERTIFICATE: localhost.cert,
      },
      stdio,
      timeout: 150_000,
      killSignal: 'SIGKILL',
    },
  );
  for (const descriptor of stdio) fs.closeSync(descriptor);
  const [code, signal] = await once(child, 'exit');
  const [progress] = fs.readFileSync(`${folder}/progress`, 'utf8').split('\n', 1);
  assert.match(progress, /^done after \d{3,} calls$/, `${signal ?? `Exit ${code}`} at or just before ${progress}`);
  t.diagnostic(progress);
}

describe('wrong arguments', { concurrency: 2 }, () => {
  for (const group of [...GROUPS, { modules: others }]) test(group.modules.join(' '), (t) => search(t, group));
});
