const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { temporaryFolder } = require('../support/index.js');
const { serve, readAll } = require('./support.js');

const echo = (socket) => socket.pipe(socket);

test('writes made before the connection arrive in order, in each encoding', async (t) => {
  const { port } = await serve(t, echo);
  const socket = net.connect(port, '127.0.0.1');
  socket.write('é');
  socket.write('c3a9', 'hex');
  socket.write('\xc3\xa9', 'latin1');
  socket.write(new Uint8Array([33]));
  assert.equal(socket.readyState, 'opening');
  assert.equal(socket.bytesWritten, 7);
  assert.equal(await readAll(socket.end()), 'ééé!');
  assert.deepEqual(await once(socket, 'close'), [false]);
  assert.deepEqual([socket.bytesRead, socket.bytesWritten], [7, 7]);
});

test('a half-open server answers after the client has ended', async (t) => {
  const { port } = await serve(t, { allowHalfOpen: true }, async (socket) => socket.end(`${await readAll(socket)}?`));
  assert.equal(await readAll(net.connect(port, '127.0.0.1').end('why')), 'why?');
});

test('a write larger than the kernel takes waits for the reader, and is whole', async (t) => {
  const { server, port } = await serve(t);
  const socket = net.connect(port, '127.0.0.1');
  const [[peer]] = await Promise.all([once(server, 'connection'), once(socket, 'connect')]);
  const text = 'abcdefghijklmnopqrstuvwxyzé'.repeat(1e6);
  assert.equal(socket.write(text), false);
  assert.ok(socket.writableLength > 0);
  socket.end();
  assert.ok((await readAll(peer)) === text);
});

test('a Unix socket carries data and its file goes with the server', async (t) => {
  const path = `${temporaryFolder(t)}/socket`;
  const server = net.createServer(echo).listen(path);
  assert.equal(server.address(), path);
  assert.equal(await readAll(net.connect(path).end('hello')), 'hello');
  await once(server.close(), 'close');
  const [error] = await once(net.connect(path), 'error');
  assert.equal(error.message, `connect ENOENT ${path}`);
});

test('both ends know the addresses', async (t) => {
  const { server, port } = await serve(t);
  const socket = net.connect(port, '127.0.0.1');
  const [[peer]] = await Promise.all([once(server, 'connection'), once(socket, 'connect')]);
  assert.deepEqual(socket.address(), { address: '127.0.0.1', family: 'IPv4', port: peer.remotePort });
  assert.deepEqual([socket.remotePort, peer.localPort, peer.remoteFamily], [port, port, 'IPv4']);
  socket.destroy();
  peer.destroy();
});

test('a reset reaches the peer as ECONNRESET', async (t) => {
  const { port } = await serve(t, (socket) => socket.once('data', () => socket.resetAndDestroy()));
  const socket = net.connect(port, '127.0.0.1');
  socket.write('x');
  const [error] = await once(socket, 'error');
  assert.equal(error.message, 'read ECONNRESET');
});

test('an idle socket times out, stays open, and times out again after more traffic', async (t) => {
  const { port } = await serve(t, echo);
  const socket = net.connect(port, '127.0.0.1');
  await once(socket, 'connect');
  await once(socket.setTimeout(5), 'timeout');
  socket.write('x');
  await once(socket, 'data');
  await once(socket, 'timeout');
  socket.destroy();
});

test('onread fills the given buffer', async (t) => {
  const { port } = await serve(t, (socket) => socket.end('abcdefgh'));
  let text = '';
  const callback = (size, buffer) => {
    text += buffer.toString('latin1', 0, size);
  };
  await once(net.connect({ port, host: '127.0.0.1', onread: { buffer: Buffer.alloc(3), callback } }), 'close');
  assert.equal(text, 'abcdefgh');
});

test('a closed socket can connect again', async (t) => {
  const { port } = await serve(t, (socket) => socket.end('hi'));
  const socket = new net.Socket();
  for (let i = 0; i < 2; i++) {
    assert.equal(await readAll(socket.connect(port, '127.0.0.1')), 'hi');
    await once(socket, 'close');
  }
});

test('events run in the async context of the call that connected', async (t) => {
  const { port } = await serve(t, (socket) => socket.end('hi'));
  const storage = new AsyncLocalStorage();
  const socket = storage.run('mine', () => net.connect(port, '127.0.0.1'));
  assert.equal(await new Promise((resolve) => socket.on('data', () => resolve(storage.getStore()))), 'mine');
});

const lookupOf =
  (...addresses) =>
  (_host, _options, done) =>
    setImmediate(
      done,
      null,
      addresses.map((address) => ({ address, family: 4 })),
    );

test("a name's addresses are tried in turn", async (t) => {
  const { port } = await serve(t, (socket) => socket.end());
  const socket = net.connect({ port, host: 'two.test', lookup: lookupOf('127.0.0.2', '127.0.0.1') });
  await once(socket.resume(), 'close');
  assert.deepEqual(socket.autoSelectFamilyAttemptedAddresses, [`127.0.0.2:${port}`, `127.0.0.1:${port}`]);
});

test('when every address fails, the error holds each failure', async (t) => {
  const { port } = await serve(t);
  const blockList = new net.BlockList();
  blockList.addAddress('127.0.0.1');
  const socket = net.connect({ port, host: 'two.test', blockList, lookup: lookupOf('127.0.0.2', '127.0.0.1') });
  const [error] = await once(socket, 'error');
  assert.ok(error instanceof AggregateError);
  assert.deepEqual(
    [error.code, ...error.errors.map(({ code }) => code)],
    ['ECONNREFUSED', 'ECONNREFUSED', 'ERR_IP_BLOCKED'],
  );
});
