// Many pipelines of three chunks each, as a server makes.
const assert = require('node:assert');
const { PassThrough, Readable, Writable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
require('./measure.cjs')(async () => {
  const count = 10_000;
  let bytes = 0;
  const write = (part, _, done) => {
    bytes += part.length;
    done();
  };
  for (let i = 0; i < count; i++)
    await pipeline(Readable.from(['a', 'b', 'c']), new PassThrough(), new Writable({ write }));
  assert.strictEqual(bytes, count * 3);
  return count;
});
