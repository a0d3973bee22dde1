const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { run, temporaryFolder } = require('../support/index.js');

const SICK = [
  ['blocked-json.js', 'blocked loop', 'JSON.parse(', /JSON\.parse of/],
  ['blocked-stringify.js', 'blocked loop', 'JSON.stringify(', /JSON\.stringify of/],
  ['blocked-fs.js', 'blocked loop', 'readFileSync(', /synchronous fs/],
  ['blocked-regexp.js', 'blocked loop', '.test(', /backtracking/],
  ['blocked-hash.js', 'blocked loop', 'pbkdf2Sync(', /Synchronous hashing/],
  ['blocked-loop.js', 'blocked loop', 'for (', /long computation/],
  ['starved-by-ticks.js', 'starvation', 'nextTick(poll)', /poll queues itself/],
  ['starved-by-promises.js', 'starvation', 'await null', /waitUntilReady queues itself/],
  ['pool-queue.js', 'work waiting', 'pbkdf2(', /PBKDF2/],
  ['ignored-backpressure.js', 'ignored backpressure', '.write(', /returned false/],
];

for (const [name, kind, culprit, cause] of SICK) {
  test(`${name}: ${kind}, at the line with ${culprit}`, () => {
    const file = path.resolve(__dirname, '../../examples/sick', name);
    const line =
      fs
        .readFileSync(file, 'utf8')
        .split('\n')
        .findIndex((text) => text.includes(culprit)) + 1;
    const { stderr, status } = run(['--doctor=50', file]);
    const finding = stderr
      .split('eddy doctor: ')
      .find((text) => text.startsWith(`${kind}:`) && text.includes(`(${file}:${line})\n`));
    assert.match(finding ?? '', cause, stderr);
    assert.match(finding, /remedy: \S/);
    assert.equal(status, 0);
  });
}

async function firstWordsOf(t, code) {
  const child = spawn(process.execPath, ['--doctor', '-e', code]);
  t.after(() => child.kill('SIGKILL'));
  return { child, words: `${await once(child.stderr, 'data')}` };
}

test('an endless loop is reported while it runs, and SIGINT still ends it', async (t) => {
  const { child, words } = await firstWordsOf(t, 'setImmediate(function spin() { for (;;); })');
  assert.match(words, /blocked loop: \d+ ms so far in the check phase/);
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
});

test('a native call that never returns is reported, with its binding', async (t) => {
  const { words } = await firstWordsOf(t, "setTimeout(() => require('fs').readFileSync(0))");
  assert.match(words, /so far in the timers phase, inside the native call \w+\.\w+/);
});

test('repeats are folded', (t) => {
  const code = `function slow() { for (const end = Date.now() + 300; Date.now() < end; ); }
    for (let i = 0; i < 3; i++) setTimeout(slow, 500 * i);`;
  const { stderr } = run(['--doctor=50', `${temporaryFolder(t, { 'app.js': code })}/app.js`]);
  assert.equal(stderr.match(/place: +slow/g).length, 1);
  assert.match(stderr, /blocked loop at slow .*: [23] times in all/);
});

test('each culprit of one block is named', (t) => {
  const code = `setTimeout(() => {
    for (const end = Date.now() + 500; Date.now() < end; );
    require('child_process').execSync('sleep 0.5');
  });`;
  const { stderr } = run(['--doctor=50', `${temporaryFolder(t, { 'app.js': code })}/app.js`]);
  assert.match(stderr, /app\.js:2\n.*\n.*long computation/);
  assert.match(stderr, /app\.js:3\n.*\n.*synchronous child process/);
});

test('a healthy program gets no findings', () => {
  const code = `const { pipeline } = require('stream/promises');
    const rows = function* () { for (let i = 0; i < 20000; i++) yield 'row'.repeat(300); };
    pipeline(rows, require('zlib').createGzip(), require('fs').createWriteStream('/dev/null')).then(() => console.log('done'));`;
  const { stdout, stderr } = run(['--doctor=1000', '-e', code]);
  assert.deepEqual([stdout, stderr], ['done\n', '']);
});

test('a threshold that is no number is refused', () => {
  const { status, stderr } = run(['--doctor=soon', '-e', '']);
  assert.equal(status, 9);
  assert.match(stderr, /whole number of milliseconds/);
});
