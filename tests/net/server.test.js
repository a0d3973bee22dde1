const assert = require('node:assert/strict');
const channels = require('node:diagnostics_channel');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { inherits } = require('node:util');
const { serve, readAll } = require('./support.js');

test('a util.inherits subclass reports a taken port as an event', async (t) => {
  function OldStyle() {
    net.Server.call(this);
  }
  inherits(OldStyle, net.Server);
  const { port } = await serve(t);
  const [error] = await once(new OldStyle().listen(port, '127.0.0.1'), 'error');
  assert.equal(error.message, `listen EADDRINUSE: address already in use 127.0.0.1:${port}`);
  assert.deepEqual([error.code, error.syscall, error.port], ['EADDRINUSE', 'listen', port]);
});

test('servers share a port with reusePort', async (t) => {
  let port = 0;
  for (let i = 0; i < 2; i++) {
    const server = net.createServer().listen({ port, host: '127.0.0.1', reusePort: true });
    t.after(() => server.close());
    await once(server, 'listening');
    port ||= server.address().port;
    assert.equal(server.address().port, port);
  }
});

test('connections past maxConnections are dropped, and close waits for the rest', async (t) => {
  const { server, port } = await serve(t, (socket) => socket.resume());
  server.maxConnections = 1;
  const first = net.connect(port, '127.0.0.1');
  await once(server, 'connection');
  net.connect(port, '127.0.0.1').resume();
  const [dropped] = await once(server, 'drop');
  assert.equal(dropped.localPort, port);
  const closed = once(server.close(), 'close');
  assert.equal(await new Promise((resolve) => server.getConnections((_, count) => resolve(count))), 1);
  first.end();
  await closed;
});

test('a server listens on a socket that was bound before', async (t) => {
  const bound = new net.BoundSocket({ host: '127.0.0.1' });
  const { port } = bound.address();
  const server = net.createServer((socket) => socket.end('hi')).listen(bound);
  t.after(() => server.close());
  assert.throws(() => bound.address(), { code: 'ERR_SOCKET_HANDLE_ADOPTED' });
  assert.equal(await readAll(net.connect(port, '127.0.0.1')), 'hi');
});

test('diagnostics channels hear of listening and of both ends of a connection', async (t) => {
  const names = [
    'tracing:net.server.listen:asyncStart',
    'tracing:net.server.listen:asyncEnd',
    'net.client.socket',
    'net.server.socket',
  ];
  const heard = [];
  const note = (_message, name) => heard.push(name);
  for (const name of names) channels.subscribe(name, note);
  const { port } = await serve(t, (socket) => socket.end());
  await readAll(net.connect(port, '127.0.0.1'));
  for (const name of names) channels.unsubscribe(name, note);
  assert.deepEqual(heard, names);
});
