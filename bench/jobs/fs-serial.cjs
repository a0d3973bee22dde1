// stat and readFile of 1 KiB files through fs/promises, one at a time.
const assert = require('node:assert');
const fs = require('node:fs');
const files = require('../support/scratch.cjs').files(200, 1024);
require('./measure.cjs')(async () => {
  const count = 5000;
  for (let i = 0; i < count; i++) {
    const file = files[i % files.length];
    assert.strictEqual((await fs.promises.stat(file)).size, (await fs.promises.readFile(file)).length);
  }
  return count;
});
