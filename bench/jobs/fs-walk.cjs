// A tree of 2,110 entries, walked with readdir, recursive readdir and opendir.
const assert = require('node:assert');
const fs = require('node:fs');
const root = require('../support/scratch.cjs').tree();

async function walk(folder) {
  const entries = await fs.promises.readdir(folder, { withFileTypes: true });
  const inner = await Promise.all(
    entries.filter((each) => each.isDirectory()).map(({ name }) => walk(`${folder}/${name}`)),
  );
  return inner.reduce((sum, size) => sum + size, entries.length);
}

require('./measure.cjs')(async () => {
  const count = 25;
  for (let i = 0; i < count; i++) {
    assert.strictEqual(await walk(root), 2110);
    assert.strictEqual(fs.readdirSync(root, { recursive: true }).length, 2110);
    assert.strictEqual((await Array.fromAsync(await fs.promises.opendir(root, { recursive: true }))).length, 2110);
  }
  return count;
});
