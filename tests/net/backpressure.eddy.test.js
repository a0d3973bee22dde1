const assert = require('node:assert/strict');
const { test } = require('node:test');
const { isSanitized } = require('../support/index.js');
const { readAll, start } = require('./support.js');

// A source, a relay and a sink that pauses after every few megabytes.
function relayTwoGigabytes() {
  const net = require('node:net');
  const block = Buffer.alloc(2 ** 20);
  let received = 0;
  const sink = net.createServer((socket) => {
    socket.on('data', ({ length }) => {
      const isTired = (received + length) >> 23 !== received >> 23;
      received += length;
      if (isTired) setTimeout(() => socket.resume(), 1, socket.pause());
    });
    socket.on('end', () => {
      console.log(JSON.stringify({ received, kilobytes: process.resourceUsage().maxRSS }));
      process.exit();
    });
  });
  const relay = net.createServer((socket) => socket.pipe(net.connect(sink.address().port, '127.0.0.1')));
  sink.listen(0, '127.0.0.1');
  relay.listen(0, '127.0.0.1', async () => {
    const source = net.connect(relay.address().port, '127.0.0.1');
    for (let i = 0; i < 2048; i++) await new Promise((resolve) => source.write(block, resolve));
    source.end();
  });
}

test('piping 2 GB from a fast socket to a slow one stays under 100 MB', async (t) => {
  const { received, kilobytes } = JSON.parse(await readAll(start(t, relayTwoGigabytes).stdout));
  assert.equal(received, 2 ** 31);
  assert.ok(isSanitized || kilobytes < 100_000, `${kilobytes} kB`);
});
