// Small messages through one deflate stream, each flushed, as compressed WebSockets do.
const assert = require('node:assert');
const zlib = require('node:zlib');
const body = Buffer.from(JSON.stringify(Array.from({ length: 10 }, (_, id) => ({ id, name: `item ${id * 7919}` }))));
const COUNT = 10_000;
require('./measure.cjs')(async () => {
  const deflate = zlib.createDeflateRaw();
  const chunks = [];
  deflate.on('data', (chunk) => chunks.push(chunk));
  for (let i = 0; i < COUNT; i++) {
    deflate.write(body);
    await new Promise((resolve) => deflate.flush(zlib.constants.Z_SYNC_FLUSH, resolve));
  }
  const finishFlush = zlib.constants.Z_SYNC_FLUSH;
  assert.equal(zlib.inflateRawSync(Buffer.concat(chunks), { finishFlush }).length, COUNT * body.length);
  return COUNT;
});
