// Megabytes through gzip and back, in a pipeline.
const assert = require('node:assert');
const { pipeline } = require('node:stream/promises');
const zlib = require('node:zlib');
const body = Buffer.from(JSON.stringify(Array.from({ length: 2000 }, (_, id) => ({ id, name: `item ${id * 7919}` }))));
const COUNT = 400;
require('./measure.cjs')(async () => {
  let size = 0;
  await pipeline(Array(COUNT).fill(body), zlib.createGzip(), zlib.createGunzip(), async (chunks) => {
    for await (const chunk of chunks) size += chunk.length;
  });
  assert.equal(size, COUNT * body.length);
  return size / 1e6;
});
