// readFile of 16 KiB files that are not in the page cache, 32 at a time.
const assert = require('node:assert');
const fs = require('node:fs');
const { folder } = require('../support/scratch.cjs');
// A direct write leaves nothing in the cache. It needs memory that starts on a page, as WebAssembly's does.
const data = new Uint8Array(new WebAssembly.Memory({ initial: 1 }).buffer, 0, 16_384).fill(1);
const files = Array.from({ length: 5000 }, (_, i) => `${folder}/${i}`);
const { O_CREAT, O_DIRECT, O_WRONLY } = fs.constants;
for (const file of files) fs.writeFileSync(file, data, { flag: O_WRONLY | O_CREAT | O_DIRECT });
require('./measure.cjs')(async () => {
  const waiting = files.values();
  const readOn = async () => {
    for (const file of waiting) assert.strictEqual((await fs.promises.readFile(file)).length, 16_384);
  };
  await Promise.all(Array.from({ length: 32 }, readOn));
  return files.length;
});
