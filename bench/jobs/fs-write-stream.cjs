// Lines of 100 bytes into a write stream, with back-pressure.
const assert = require('node:assert');
const fs = require('node:fs');
const { once } = require('node:events');
const file = `${require('../support/scratch.cjs').folder}/log`;
require('./measure.cjs')(async () => {
  const count = 800_000;
  const stream = fs.createWriteStream(file);
  for (let i = 0; i < count; i++) if (!stream.write(`${`${i}`.padStart(99)}\n`)) await once(stream, 'drain');
  await once(stream.end(), 'close');
  assert.strictEqual(fs.statSync(file).size, count * 100);
  return count;
});
