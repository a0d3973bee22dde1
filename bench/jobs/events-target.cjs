// Dispatches events on an EventTarget.
const assert = require('node:assert');
require('./measure.cjs')(() => {
  const count = 2_000_000;
  const target = new EventTarget();
  let heard = 0;
  for (let i = 0; i < 2; i++) target.addEventListener('ping', () => heard++);
  for (let i = 0; i < count; i++) target.dispatchEvent(new Event('ping'));
  assert.strictEqual(heard, count * 2);
  return count;
});
