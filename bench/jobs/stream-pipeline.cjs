// Objects from a generator through two transforms into an async iterator.
const assert = require('node:assert');
const { Readable, Transform } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const add = () =>
  new Transform({
    objectMode: true,
    transform(row, _, next) {
      next(null, { n: row.n + 1 });
    },
  });
require('./measure.cjs')(async () => {
  const count = 500_000;
  let sum = 0;
  function* rows() {
    for (let n = 0; n < count; n++) yield { n };
  }
  await pipeline(Readable.from(rows()), add(), add(), async (source) => {
    for await (const row of source) sum += row.n;
  });
  assert.strictEqual(sum, (count * (count + 3)) / 2);
  return count;
});
