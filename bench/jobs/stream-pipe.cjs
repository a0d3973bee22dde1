// Buffers through pipe and a PassThrough.
const assert = require('node:assert');
const { PassThrough, Readable, Writable } = require('node:stream');
const { finished } = require('node:stream/promises');
require('./measure.cjs')(async () => {
  const count = 3_000_000;
  const chunk = Buffer.alloc(1024);
  let sent = 0;
  let bytes = 0;
  const source = new Readable({
    read() {
      this.push(sent++ < count ? chunk : null);
    },
  });
  const sink = new Writable({
    write(part, _, done) {
      bytes += part.length;
      done();
    },
  });
  await finished(source.pipe(new PassThrough()).pipe(sink));
  assert.strictEqual(bytes, count * chunk.length);
  return count;
});
