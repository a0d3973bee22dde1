const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { run } = require('../support/index.js');
const { start } = require('./support.js');

test("a worker's lines appear while the main thread is blocked", () => {
  const program = `const flag = new Int32Array(new SharedArrayBuffer(4));
    const code = 'console.log("from the worker"); const { workerData: f } = require("worker_threads"); f[0] = 1; Atomics.notify(f, 0)';
    new (require('node:worker_threads').Worker)(code, { eval: true, workerData: flag });
    Atomics.wait(flag, 0, 0);
    process.kill(process.pid, 'SIGKILL');`;
  assert.equal(run(['-e', program]).stdout, 'from the worker\n');
});

test('a lock is freed when the worker that holds it is terminated', async () => {
  const worker = start(({ locks, parentPort }) => {
    parentPort.ref();
    locks.request('file', () => new Promise(() => parentPort.postMessage('held')));
  });
  await once(worker, 'message');
  const waiting = navigator.locks.request('file', (lock) => lock.name);
  await worker.terminate();
  assert.equal(await waiting, 'file');
});
