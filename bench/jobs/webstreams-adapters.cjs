// A Node stream to a web stream and back.
const assert = require('node:assert');
const { Readable } = require('node:stream');
require('./measure.cjs')(async () => {
  const count = 200_000;
  const chunk = Buffer.alloc(1024);
  let sent = 0;
  let bytes = 0;
  const source = new Readable({
    read() {
      this.push(sent++ < count ? chunk : null);
    },
  });
  for await (const part of Readable.fromWeb(Readable.toWeb(source))) bytes += part.length;
  assert.strictEqual(bytes, count * chunk.length);
  return count;
});
