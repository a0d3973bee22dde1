// open, read and close with callbacks, 16 files at a time.
const assert = require('node:assert');
const fs = require('node:fs');
const files = require('../support/scratch.cjs').files(200, 8192);
require('./measure.cjs')(async () => {
  const count = 40_000;
  let next = 0;
  const readOn = (buffer, done) => {
    if (next >= count) return done();
    fs.open(files[next++ % files.length], 'r', (_, fd) => {
      fs.read(fd, buffer, 0, buffer.length, 0, (_, size) => {
        assert.strictEqual(size, 8192);
        fs.close(fd, () => readOn(buffer, done));
      });
    });
  };
  await Promise.all(Array.from({ length: 16 }, () => new Promise((done) => readOn(Buffer.alloc(16_384), done))));
  return count;
});
