// A new connection for each exchange, 20 at a time.
const assert = require('node:assert');
const net = require('node:net');

const server = net.createServer((socket) => socket.once('data', (data) => socket.end(data)));
const exchange = () =>
  new Promise((done) => {
    const parts = [];
    const socket = net.connect(server.address().port, '127.0.0.1', () => socket.write('hello'));
    socket.on('data', (data) => parts.push(data)).on('close', () => done(parts.join('')));
  });

server.listen(0, '127.0.0.1', () =>
  require('./measure.cjs')(async () => {
    const client = async () => {
      for (let i = 0; i < 200; i++) assert.strictEqual(await exchange(), 'hello');
    };
    await Promise.all(Array.from({ length: 20 }, client));
    server.close();
    return 4000;
  }),
);
