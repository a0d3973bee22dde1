// A 1 MB buffer moved to a worker and back, one at a time.
const assert = require('node:assert');
const { once } = require('node:events');
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

async function moveBackAndForth() {
  const count = 10_000;
  const worker = new Worker(__filename);
  let bytes = new Uint32Array(1 << 18);
  for (let i = 0; i < count; i++) {
    worker.postMessage(bytes, [bytes.buffer]);
    [bytes] = await once(worker, 'message');
  }
  assert.strictEqual(bytes[0], count);
  await worker.terminate();
  return count;
}

if (isMainThread) require('./measure.cjs')(moveBackAndForth);
else {
  parentPort.on('message', (bytes) => {
    bytes[0]++;
    parentPort.postMessage(bytes, [bytes.buffer]);
  });
}
