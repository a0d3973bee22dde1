// The `ws` package at both ends, on 16 connections.
const assert = require('node:assert');
const { once } = require('node:events');
const { WebSocket, WebSocketServer } = require('ws');
const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
server.on('connection', (socket) => socket.on('message', (data) => socket.send(data)));
async function talk() {
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  await once(client, 'open');
  for (let i = 0; i < 2000; i++) {
    client.send(`message ${i}`);
    assert.strictEqual(`${await once(client, 'message').then(([data]) => data)}`, `message ${i}`);
  }
}
server.on('listening', () =>
  require('./measure.cjs')(() => Promise.all(Array.from({ length: 16 }, talk)).then(() => 32_000)).then(process.exit),
);
