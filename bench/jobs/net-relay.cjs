// Megabytes through a relay that pipes one socket into another.
const assert = require('node:assert');
const { once } = require('node:events');
const net = require('node:net');

const megabytes = 400;
const block = Buffer.alloc(2 ** 20, 1);
const source = net.createServer(async (socket) => {
  for (let i = 0; i < megabytes; i++) if (!socket.write(block)) await once(socket, 'drain');
  socket.end();
});
const relay = net.createServer((socket) => net.connect(source.address().port, '127.0.0.1').pipe(socket));

source.listen(0, '127.0.0.1');
relay.listen(0, '127.0.0.1', () =>
  require('./measure.cjs')(async () => {
    let size = 0;
    for await (const chunk of net.connect(relay.address().port, '127.0.0.1')) size += chunk.length;
    assert.strictEqual(size, megabytes * block.length);
    source.close();
    relay.close();
    return megabytes;
  }),
);
