// A pattern over a tree of 2,110 entries.
const assert = require('node:assert');
const fs = require('node:fs');
const cwd = require('../support/scratch.cjs').tree();
require('./measure.cjs')(async () => {
  const count = 15;
  for (let i = 0; i < count; i++) {
    assert.strictEqual(fs.globSync('**/1*.txt', { cwd }).length, 1100);
    assert.strictEqual((await Array.fromAsync(fs.promises.glob('**/1*.txt', { cwd }))).length, 1100);
  }
  return count;
});
