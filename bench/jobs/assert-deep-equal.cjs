// Compares equal trees of records, lists, collections and bytes.
const assert = require('node:assert');

const record = (id) => ({
  id,
  name: `user ${id}`,
  tags: ['a', 'b'],
  seen: new Date(id),
  keys: new Set([id]),
  hash: Buffer.alloc(32, id),
});
const [actual, expected] = [0, 1].map(() => Array.from({ length: 100 }, (_, id) => record(id)));
const count = 2000;
require('./measure.cjs')(() => {
  for (let i = 0; i < count; i++) assert.deepStrictEqual(actual, expected);
  assert.notDeepStrictEqual(actual, expected.toReversed());
  return count;
});
