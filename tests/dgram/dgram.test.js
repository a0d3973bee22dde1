const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const { on, once } = require('node:events');
const { BlockList } = require('node:net');
const { test } = require('node:test');
const { promisify } = require('node:util');

function open(t, options) {
  const socket = dgram.createSocket({ type: 'udp4', ...options });
  t.after(() => socket[Symbol.asyncDispose]());
  return socket;
}

async function bound(t) {
  const socket = open(t).bind(0, '127.0.0.1');
  await once(socket, 'listening');
  return [socket, socket.address().port];
}

test('each form of message is one datagram, sent in order after an implicit bind', async (t) => {
  const [receiver, port] = await bound(t);
  const sender = open(t);
  sender.send('é', port);
  sender.send(['a', Buffer.from('b')], port, '127.0.0.1');
  sender.send(Buffer.from('0123'), 1, 2, port, '127.0.0.1');
  sender.send('', port);
  sender.send(Buffer.alloc(60_000, 'x'), port);
  const texts = [];
  for await (const [message, from] of on(receiver, 'message')) {
    assert.deepEqual(from, { address: '127.0.0.1', family: 'IPv4', port: sender.address().port, size: message.length });
    if (texts.push(`${message}`) === 5) break;
  }
  assert.deepEqual(texts, ['é', 'ab', '12', '', 'x'.repeat(60_000)]);
});

test('a connected socket needs no address, and refuses one', async (t) => {
  const [receiver, port] = await bound(t);
  const sender = open(t);
  sender.connectSync(port);
  assert.equal(sender.remoteAddress().port, port);
  assert.throws(() => sender.send('x', 0, 1, port, '127.0.0.1'), { code: 'ERR_SOCKET_DGRAM_IS_CONNECTED' });
  sender.send('x');
  assert.equal(`${(await once(receiver, 'message'))[0]}`, 'x');
  sender.disconnect();
  assert.throws(() => sender.remoteAddress(), { code: 'ERR_SOCKET_DGRAM_NOT_CONNECTED' });
});

test('failures name their cause', async (t) => {
  const [socket, port] = await bound(t);
  const [taken] = await once(open(t).bind(port, '127.0.0.1'), 'error');
  assert.equal(taken.message, `bind EADDRINUSE 127.0.0.1:${port}`);
  const send = (from, message) => promisify(from.send).call(from, message, port, '127.0.0.1');
  await assert.rejects(send(socket, Buffer.alloc(70_000)), { message: `send EMSGSIZE 127.0.0.1:${port}` });
  const sendBlockList = new BlockList();
  sendBlockList.addAddress('127.0.0.1');
  await assert.rejects(send(open(t, { sendBlockList }), 'x'), { code: 'ERR_IP_BLOCKED' });
  assert.throws(() => socket.setTTL(1000), { message: 'setTTL EINVAL' });
  socket.close();
  assert.throws(() => socket.address(), { code: 'ERR_SOCKET_DGRAM_NOT_RUNNING' });
});

test('no message follows close, even if more had arrived', async (t) => {
  const [receiver, port] = await bound(t);
  const [sender] = await bound(t);
  let count = 0;
  receiver.on('message', () => ++count === 1 && receiver.close());
  for (let i = 0; i < 5; i++) sender.send('x', port);
  await once(receiver, 'close');
  await new Promise(setImmediate);
  assert.equal(count, 1);
});
