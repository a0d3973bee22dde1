const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const { on, once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { readAll, serve, start } = require('../net/support.js');

const fork = (t, main, serialization) =>
  start(t, main, [], { stdio: ['ignore', 'inherit', 'inherit', 'ipc'], serialization });
const echo = () => process.on('message', (message) => process.send(message));

test('JSON messages of any size come back in order, and disconnecting lets the child end', async (t) => {
  const child = fork(t, echo);
  const sent = [{ text: 'é\n' }, 'é'.repeat(1e6), 0, null, [true]];
  for (const message of sent) child.send(message);
  const received = [];
  for await (const [message] of on(child, 'message')) if (received.push(message) === sent.length) break;
  assert.deepEqual(received, sent);
  child.disconnect();
  assert.deepEqual(await once(child, 'exit'), [0, null]);
  const error = await new Promise((resolve) => child.send('late', resolve));
  assert.equal(error.code, 'ERR_IPC_CHANNEL_CLOSED');
});

test('advanced serialization keeps types and cycles', async (t) => {
  const child = fork(t, echo, 'advanced');
  const sent = { big: 1n, map: new Map([[1, Buffer.from('a')]]), floats: new Float64Array([0.5]) };
  sent.self = sent;
  child.send(sent);
  assert.deepEqual((await once(child, 'message'))[0], sent);
});

test('a connection goes to the child, and its server still counts it', async (t) => {
  const child = fork(t, () => process.on('message', (word, socket) => socket.pipe(socket).write(word)));
  const { server, port } = await serve(t, { pauseOnConnect: true }, (socket) => child.send('hello', socket));
  const client = net.connect(port, '127.0.0.1');
  assert.equal(`${await once(client, 'data')}`, 'hello');
  assert.equal(await new Promise((resolve) => server.getConnections((_, count) => resolve(count))), 1);
  client.end();
  await once(server.close(), 'close');
});

test('a server goes to the child', async (t) => {
  const child = fork(t, () =>
    process.on('message', (_, server) =>
      process.send('ready', () => server.on('connection', (socket) => socket.end('child'))),
    ),
  );
  const { server, port } = await serve(t);
  child.send('server', server);
  await once(child, 'message');
  server.close();
  assert.equal(await readAll(net.connect(port, '127.0.0.1')), 'child');
});

test('a UDP socket goes to the child', async (t) => {
  const child = fork(t, () => process.on('message', (_, socket) => process.send(socket.address())));
  const socket = dgram.createSocket('udp4').bind(0, '127.0.0.1');
  t.after(() => socket.close());
  await once(socket, 'listening');
  child.send('socket', socket);
  assert.deepEqual((await once(child, 'message'))[0], socket.address());
});
