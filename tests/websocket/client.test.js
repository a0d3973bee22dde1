// The WebSocket client against the ws package.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { once } = require('node:events');
const http = require('node:http');
const { WebSocketServer } = require('ws');
const { listen, serve } = require('../fetch/support');

async function connect(t, options = {}, init = []) {
  const server = http.createServer();
  const accepted = once(new WebSocketServer({ server, ...options }), 'connection');
  const client = new WebSocket(await listen(t, server, 'ws'), init);
  const [[peer, request]] = await Promise.all([accepted, once(client, 'open')]);
  return { client, peer: peer.on('error', () => {}), request };
}

function messagesOf(client, count) {
  const messages = [];
  return new Promise((resolve) =>
    client.addEventListener('message', ({ data }) => messages.push(data) === count && resolve(messages)),
  );
}

for (const perMessageDeflate of [false, { threshold: 0 }]) {
  test(`messages of every size come back in order${perMessageDeflate ? ', compressed' : ''}`, async (t) => {
    const { client, peer } = await connect(t, { perMessageDeflate });
    peer.on('message', (data, binary) => peer.send(data, { binary }));
    client.binaryType = 'arraybuffer';
    const texts = [0, 125, 126, 65_535, 65_536, 1_000_000].map((size) => 'a'.repeat(size));
    const bytes = Uint8Array.of(0, 255, 1);
    for (const message of [...texts, 'é😀', new Blob([bytes]), bytes.subarray(1)]) client.send(message);
    assert.ok(client.bufferedAmount > 0);
    assert.deepEqual(await messagesOf(client, 9), [...texts, 'é😀', bytes.buffer, bytes.slice(1).buffer]);
    assert.equal(client.extensions.startsWith('permessage-deflate'), Boolean(perMessageDeflate));
  });
}

test('fragments are joined, and a ping between them is answered', async (t) => {
  const { client, peer } = await connect(t);
  const received = messagesOf(client, 1);
  peer.send(Buffer.from('a'), { fin: false });
  peer.ping('there?');
  peer.send(Buffer.from('b'));
  assert.equal(`${(await once(peer, 'pong'))[0]}`, 'there?');
  assert.equal(await (await received)[0].text(), 'ab');
});

test('protocols and headers reach the server, and a close is clean', async (t) => {
  const { client, peer, request } = await connect(
    t,
    { handleProtocols: () => 'b' },
    { protocols: ['a', 'b'], headers: { token: 'x' } },
  );
  assert.deepEqual([client.protocol, request.headers.token], ['b', 'x']);
  assert.throws(() => client.close(1001), { name: 'InvalidAccessError' });
  client.close(4000, 'bye');
  assert.equal(client.readyState, WebSocket.CLOSING);
  const [[code], [event]] = await Promise.all([once(peer, 'close'), once(client, 'close')]);
  assert.deepEqual([code, event.code, event.reason, event.wasClean], [4000, 4000, 'bye', true]);
});

for (const [fault, frame] of Object.entries({
  'text that is not UTF-8': [0x81, 1, 0xff],
  'a masked frame': [0x81, 0x80, 0, 0, 0, 0],
  'an unknown opcode': [0x83, 0],
  'a stray continuation': [0x80, 1, 0x61],
})) {
  test(`${fault} fails the connection`, async (t) => {
    const { client, request } = await connect(t);
    client.onmessage = assert.fail;
    const ended = Promise.all([once(client, 'error'), once(client, 'close')]);
    request.socket.end(Buffer.from(frame));
    assert.equal((await ended)[1][0].code, 1006);
  });
}

test('a refused or abandoned handshake gives an error and a close', async (t) => {
  const origin = await serve(t, (_, response) => response.end());
  for (const abandons of [false, true]) {
    const client = new WebSocket(origin);
    const ended = Promise.all([once(client, 'error'), once(client, 'close')]);
    assert.throws(() => client.send('early'), { name: 'InvalidStateError' });
    if (abandons) client.close();
    assert.equal((await ended)[1][0].wasClean, false);
  }
});
