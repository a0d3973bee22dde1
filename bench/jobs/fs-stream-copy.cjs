// A 64 MiB file copied through a read stream and a write stream. Counts mebibytes.
const assert = require('node:assert');
const fs = require('node:fs');
const { pipeline } = require('node:stream/promises');
const [file] = require('../support/scratch.cjs').files(1, 2 ** 26);
require('./measure.cjs')(async () => {
  for (let i = 0; i < 4; i++) {
    await pipeline(fs.createReadStream(file), fs.createWriteStream(`${file}.${i}`));
    assert.strictEqual(fs.statSync(`${file}.${i}`).size, 2 ** 26);
  }
  return 4 * 64;
});
