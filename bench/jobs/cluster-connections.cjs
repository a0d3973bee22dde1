// Short connections that a primary deals to two workers, 16 at a time.
const assert = require('node:assert');
const cluster = require('node:cluster');
const { once } = require('node:events');
const net = require('node:net');

async function connectOften(port, count) {
  for (let i = 0; i < count; i++) {
    const [answer] = await once(net.connect(port, '127.0.0.1'), 'data');
    assert.strictEqual(answer.toString(), 'hello');
  }
}

async function main() {
  const [[{ port }]] = await Promise.all([cluster.fork(), cluster.fork()].map((worker) => once(worker, 'listening')));
  await require('./measure.cjs')(async () => {
    await Promise.all(Array.from({ length: 16 }, () => connectOften(port, 150)));
    return 16 * 150;
  });
  cluster.disconnect();
}

if (cluster.isPrimary) main();
else net.createServer((socket) => socket.end('hello')).listen(0, '127.0.0.1');
