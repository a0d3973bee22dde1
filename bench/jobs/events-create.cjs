// Short-lived emitters, each with two listeners.
const assert = require('node:assert');
const { EventEmitter } = require('node:events');
class Job extends EventEmitter {}
require('./measure.cjs')(() => {
  const count = 2_000_000;
  let done = 0;
  const onDone = () => done++;
  for (let i = 0; i < count; i++) new Job().on('error', assert.fail).once('done', onDone).emit('done');
  assert.strictEqual(done, count);
  return count;
});
