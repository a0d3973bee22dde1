// Asynchronous gzip of 30 KiB JSON bodies at the default level, 8 at a time.
const assert = require('node:assert');
const zlib = require('node:zlib');
const gzip = require('node:util').promisify(zlib.gzip);
const body = Buffer.from(
  JSON.stringify(
    Array.from({ length: 500 }, (_, id) => ({ id, name: `item ${id * 7919}`, price: id / 8, tags: ['a', 'b'] })),
  ),
);
require('./measure.cjs')(async () => {
  let packed;
  await Promise.all(
    Array.from({ length: 8 }, async () => {
      for (let i = 0; i < 300; i++) packed = await gzip(body);
    }),
  );
  assert.ok(packed.length < body.length / 5 && zlib.gunzipSync(packed).equals(body));
  return 2400;
});
