// readFile of a 32 MiB file, as bytes and as text.
const assert = require('node:assert');
const fs = require('node:fs');
const [file] = require('../support/scratch.cjs').files(1, 2 ** 25);
require('./measure.cjs')(async () => {
  const count = 16;
  for (let i = 0; i < count; i++)
    assert.strictEqual((await fs.promises.readFile(file, i % 2 ? 'utf8' : null)).length, 2 ** 25);
  return count;
});
