// existsSync, statSync and readFileSync of 2 KiB files, as a build tool calls them.
const assert = require('node:assert');
const fs = require('node:fs');
const files = require('../support/scratch.cjs').files(200, 2048);
require('./measure.cjs')(() => {
  const count = 60_000;
  for (let i = 0; i < count; i++) {
    const file = files[i % files.length];
    assert.ok(fs.existsSync(file) && !fs.statSync(`${file}.missing`, { throwIfNoEntry: false }));
    assert.strictEqual(fs.statSync(file).size, fs.readFileSync(file, i % 2 ? 'utf8' : null).length);
  }
  return count;
});
