const assert = require('node:assert/strict');
const fs = require('node:fs');
const { Session } = require('node:inspector/promises');
const { test } = require('node:test');
const v8 = require('node:v8');
const { run, temporaryFolder } = require('../support/index.js');

const onlyFileOf = (folder) => JSON.parse(fs.readFileSync(`${folder}/${fs.readdirSync(folder)[0]}`, 'utf8'));
const WORK =
  'function work() { const kept = []; for (let i = 0; i < 3e5; i++) kept.push({ i }); return kept; } globalThis.kept = work();';

test('a session evaluates, and reports an unknown command', async () => {
  const session = new Session();
  session.connect();
  assert.equal((await session.post('Runtime.evaluate', { expression: '"é" + 1' })).result.value, 'é1');
  await assert.rejects(session.post('No.such'), { code: 'ERR_INSPECTOR_COMMAND' });
  session.disconnect();
  await assert.rejects(session.post('Runtime.enable'), { code: 'ERR_INSPECTOR_NOT_CONNECTED' });
});

for (const kind of ['cpu', 'heap']) {
  test(`--${kind}-prof names the function at work`, (t) => {
    const folder = temporaryFolder(t);
    run([`--${kind}-prof`, `--${kind}-prof-dir=${folder}`, `--${kind}-prof-interval=100`, '-e', WORK]);
    assert.match(JSON.stringify(onlyFileOf(folder)), /"functionName":"work"/);
  });
}

test('NODE_V8_COVERAGE counts calls', (t) => {
  const folder = temporaryFolder(t, { 'app.js': 'function twice() {}\nfunction never() {}\ntwice(); twice();' });
  run([`${folder}/app.js`], { env: { ...process.env, NODE_V8_COVERAGE: `${folder}/out` } });
  const { functions } = onlyFileOf(`${folder}/out`).result.find(({ url }) => url.endsWith('/app.js'));
  assert.deepEqual(
    functions.slice(1).map(({ functionName, ranges }) => [functionName, ranges[0].count]),
    [
      ['twice', 2],
      ['never', 0],
    ],
  );
});

test("a heap snapshot holds the program's objects", (t) => {
  const folder = temporaryFolder(t);
  globalThis.marker = new (class MarkerInSnapshot {})();
  v8.writeHeapSnapshot(`${folder}/a.heapsnapshot`);
  assert.ok(onlyFileOf(folder).strings.includes('MarkerInSnapshot'));
});

test('a report tells which C library the process runs on', () => {
  const { header, sharedObjects } = process.report.getReport();
  assert.match(header.glibcVersionRuntime, /^2\.\d+/);
  assert.ok(sharedObjects.some((name) => name.includes('libc.so')));
});
