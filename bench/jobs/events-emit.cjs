// Emits to one listener and to three, with a listener that comes and goes.
const assert = require('node:assert');
const { EventEmitter } = require('node:events');
require('./measure.cjs')(() => {
  const count = 3_000_000;
  const emitter = new EventEmitter();
  let sum = 0;
  emitter.on('one', (n) => (sum += n));
  for (let i = 0; i < 3; i++) emitter.on('three', (a, b) => (sum += a + b));
  const rare = () => sum++;
  for (let i = 0; i < count; i++) {
    if (i % 4 === 0) emitter.once('rare', rare);
    emitter.emit('one', 1);
    emitter.emit('three', 1, 2);
    emitter.emit('rare');
  }
  assert.strictEqual(sum, count * 10.25);
  return count;
});
