// A tree of 2,110 entries copied and removed, synchronously and with promises.
const assert = require('node:assert');
const fs = require('node:fs');
const root = require('../support/scratch.cjs').tree();
require('./measure.cjs')(async () => {
  fs.cpSync(root, `${root}-a`, { recursive: true });
  await fs.promises.cp(`${root}-a`, `${root}-b`, { recursive: true });
  assert.strictEqual(fs.readdirSync(`${root}-b`, { recursive: true }).length, 2110);
  fs.rmSync(`${root}-a`, { recursive: true });
  await fs.promises.rm(`${root}-b`, { recursive: true });
  return 2 * 2110;
});
