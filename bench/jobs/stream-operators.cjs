// An async generator through map, filter and reduce.
const assert = require('node:assert');
const { Readable } = require('node:stream');
require('./measure.cjs')(async () => {
  const count = 150_000;
  async function* numbers() {
    for (let n = 0; n < count; n++) yield n;
  }
  const evens = Readable.from(numbers())
    .map((n) => n + 1)
    .filter((n) => n % 2 === 0);
  assert.strictEqual(await evens.reduce((total) => total + 1, 0), count / 2);
  return count;
});
