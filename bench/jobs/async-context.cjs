// Request-scoped context carried across awaits and immediates.
const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const storage = new AsyncLocalStorage();
const request = (id) =>
  storage.run(id, async () => {
    await null;
    await new Promise(setImmediate);
    assert.strictEqual(storage.getStore(), id);
  });
require('./measure.cjs')(async () => {
  for (let batch = 0; batch < 2000; batch++) await Promise.all(Array.from({ length: 100 }, (_, i) => request(i)));
  return 200_000;
});
