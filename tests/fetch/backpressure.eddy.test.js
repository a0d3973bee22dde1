const assert = require('node:assert/strict');
const { test } = require('node:test');
const { isSanitized, run } = require('../support/index.js');

// The file takes a breath after every few megabytes.
async function download() {
  const { once } = require('node:events');
  const fs = require('node:fs');
  const { pipeline } = require('node:stream/promises');
  const block = Buffer.alloc(2 ** 20);
  const server = require('node:http').createServer((_, response) =>
    pipeline(Array(2048).fill(block).values(), response),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  let calls = 0;
  const write = (...args) => (++calls % 64 === 0 ? setTimeout(fs.write, 1, ...args) : fs.write(...args));
  const file = fs.createWriteStream('/dev/null', { fs: { open: fs.open, close: fs.close, write } });
  await pipeline((await fetch(`http://127.0.0.1:${server.address().port}`)).body, file);
  console.log(JSON.stringify({ written: file.bytesWritten, kilobytes: process.resourceUsage().maxRSS }));
  process.exit();
}

test('a 2 GB download into a slow file stream stays under 120 MB', () => {
  const { written, kilobytes } = JSON.parse(run(['-e', `(${download})()`]).stdout);
  assert.equal(written, 2 ** 31);
  assert.ok(isSanitized || kilobytes < 120_000, `${kilobytes} kB`);
});
