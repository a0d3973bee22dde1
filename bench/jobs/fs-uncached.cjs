// readFile of 16 KiB files that are not in the page cache, 32 at a time.
const assert = require('node:assert');
const fs = require('node:fs');
const { execFileSync } = require('node:child_process');
const { folder, files: makeFiles } = require('../support/scratch.cjs');
const files = makeFiles(4000, 16_384);
// With this flag, dd drops a file's pages from the cache. It can drop only those that are on the disk.
execFileSync('sh', ['-c', 'sync -f . && for each in *; do dd if=$each iflag=nocache count=0 status=none; done'], {
  cwd: folder,
});
require('./measure.cjs')(async () => {
  const waiting = files.values();
  const readOn = async () => {
    for (const file of waiting) assert.strictEqual((await fs.promises.readFile(file)).length, 16_384);
  };
  await Promise.all(Array.from({ length: 32 }, readOn));
  return files.length;
});
