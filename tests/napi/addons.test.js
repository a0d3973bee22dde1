const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const v8 = require('node:v8');
const vm = require('node:vm');
const { Worker } = require('node:worker_threads');
const { run, temporaryFolder } = require('../support/index.js');
const { buildAddon } = require('./support.js');

v8.setFlagsFromString('--expose-gc');
const collectGarbage = vm.runInNewContext('gc');
const values = require(buildAddon('values'));
const threadsPath = buildAddon('threads');
const threads = require(threadsPath);

async function collectUntil(isDone) {
  while (!isDone()) {
    await turn();
    collectGarbage();
  }
}

test('a string is cut between characters, and a wrong type has a status', () => {
  assert.equal(values.truncated('abcé'), 'abc');
  assert.throws(() => values.truncated(1), { name: 'TypeError', code: 'E_TEXT', message: 'A string was expected' });
});

test('an exception waits for the addon to take it', () => {
  assert.equal(values.attempt(String, 1), '1');
  assert.ok(values.attempt(JSON.parse, '{') instanceof SyntaxError);
});

test('a view must fit its buffer', () => {
  assert.deepEqual(values.words(Uint32Array.of(1, 2).buffer, 4, 1), Uint32Array.of(2));
  assert.throws(() => values.words(new ArrayBuffer(8), 1, 1), { code: 'ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT' });
  assert.throws(() => values.words(new ArrayBuffer(8), 4, 2), { code: 'ERR_NAPI_INVALID_TYPEDARRAY_LENGTH' });
});

test('wrapped objects and lent buffers work, and are finalized once collected', async () => {
  (() => {
    const counter = new (class extends values.Counter {})(5);
    assert.deepEqual([counter.next(), values.isCounter(counter), values.isCounter({})], [6, true, false]);
    assert.throws(() => counter.next.call({}), /Illegal invocation/);
    const buffer = values.lentBuffer();
    assert.deepEqual(buffer, Buffer.alloc(3));
    assert.throws(() => structuredClone(buffer, { transfer: [buffer.buffer] }), { name: 'DataCloneError' });
  })();
  await collectUntil(() => values.countFinalized() >= 2);
  assert.equal(values.countFinalized(), 2);
});

test('only a counted reference keeps its value', async () => {
  values.remember({ kept: true }, 1);
  collectGarbage();
  assert.deepEqual(values.recall(), { kept: true });
  values.remember({}, 0);
  await collectUntil(() => values.recall() === undefined);
});

test('async work settles its promise', async () => {
  assert.deepEqual(await Promise.all([3, 4].map(threads.squareLater)), [9, 16]);
});

test('a thread-safe function delivers in order', async () => {
  const seen = [];
  await new Promise((resolve) => {
    threads.countTo(100, (i) => seen.push(i) === 100 && resolve());
  });
  assert.deepEqual(
    seen,
    Array.from({ length: 100 }, (_, i) => i),
  );
});

test('a worker can be terminated in the middle of work and calls', async () => {
  const code = `const { parentPort, workerData } = require('node:worker_threads');
    const threads = require(workerData);
    threads.countTo(2 ** 30, (i) => threads.squareLater(2) && i === 50 && parentPort.postMessage('busy'));`;
  for (let i = 0; i < 10; i++) {
    const worker = new Worker(code, { eval: true, workerData: threadsPath });
    await once(worker, 'message');
    assert.equal(await worker.terminate(), 1);
  }
});

test('hooks and finalizers run at the end of the process and of a worker', () => {
  const program = `require(${JSON.stringify(threadsPath)}).announceEnd()`;
  const inWorker = `new (require('node:worker_threads').Worker)(${JSON.stringify(program)}, { eval: true })`;
  for (const code of [program, inWorker]) {
    assert.equal(run(['-e', code]).stdout, 'newer hook\nolder hook\nfinalizer\ninstance data\n');
  }
});

test('a file that is no addon is refused, and so is any under --no-addons', (t) => {
  const folder = temporaryFolder(t, { 'text.node': 'not a library' });
  assert.throws(() => require(`${folder}/text.node`), { code: 'ERR_DLOPEN_FAILED' });
  assert.match(run(['--no-addons', '-e', `require(${JSON.stringify(threadsPath)})`]).stderr, /ERR_DLOPEN_DISABLED/);
});
