// appendFile of a line through fs/promises, 8 files at a time.
const assert = require('node:assert');
const fs = require('node:fs');
const files = require('../support/scratch.cjs').files(8, 0);
require('./measure.cjs')(async () => {
  const each = 4000;
  const line = `${'x'.repeat(99)}\n`;
  const fill = async (file) => {
    for (let i = 0; i < each; i++) await fs.promises.appendFile(file, line);
    assert.strictEqual(fs.statSync(file).size, each * line.length);
  };
  await Promise.all(files.map(fill));
  return each * files.length;
});
