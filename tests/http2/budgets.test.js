// A peer that wastes a server's work loses its own connection, and the server goes on.
const assert = require('node:assert/strict');
const http2 = require('node:http2');
const net = require('node:net');
const { test } = require('node:test');
const { answer, connect, listen, pair } = require('./support');

const [DATA, HEADERS, RST_STREAM, SETTINGS, PING, CONTINUATION] = [0, 1, 3, 4, 6, 9];
const END_HEADERS = 4;
/** GET / on http://a, in HPACK. */
const REQUEST = Buffer.from([0x82, 0x84, 0x86, 0x01, 0x01, 0x61]);

function frame(type, flags, id, payload = Buffer.alloc(0)) {
  const head = Buffer.from([0, 0, 0, type, flags, 0, 0, 0, 0]);
  head.writeUIntBE(payload.length, 0, 3);
  head.writeUInt32BE(id, 5);
  return Buffer.concat([head, payload]);
}

const times = (count, make) => Array.from({ length: count }, (_, i) => make(2 * i + 1)).flat();
const preface = [Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n'), frame(SETTINGS, 0, 0)];

const INPUTS = {
  'HTTP/1': [Buffer.from('GET / HTTP/1.1\r\nHost: a\r\n\r\n')],
  'a frame on the wrong stream': [...preface, frame(PING, 0, 1, Buffer.alloc(8))],
  'streams reset at once': [
    ...preface,
    ...times(200, (id) => [
      frame(HEADERS, END_HEADERS, id, REQUEST),
      frame(RST_STREAM, 0, id, Buffer.from([0, 0, 0, 8])),
    ]),
  ],
  'endless CONTINUATION': [...preface, frame(HEADERS, 0, 1, REQUEST), ...times(100, () => frame(CONTINUATION, 0, 1))],
  'a burst of pings': [...preface, ...times(3000, () => frame(PING, 0, 0, Buffer.alloc(8)))],
  'empty DATA frames': [...preface, frame(HEADERS, END_HEADERS, 1, REQUEST), ...times(200, () => frame(DATA, 0, 1))],
};

for (const [name, frames] of Object.entries(INPUTS)) {
  test(`${name} ends only that connection`, async (t) => {
    const options = { streamResetBurst: 20, streamResetRate: 1, maxSessionInvalidFrames: 20 };
    const server = http2.createServer(options, (request, response) => request.url === '/ok' && response.end('ok'));
    const url = await listen(t, server);
    const socket = net.connect(server.address().port, '127.0.0.1').on('error', () => {});
    socket.resume().write(Buffer.concat(frames));
    await new Promise((resolve) => socket.on('close', resolve));
    assert.equal(`${(await answer(connect(t, url).request({ ':path': '/ok' }))).body}`, 'ok');
  });
}

test('too many header fields cost the request, not the session', async (t) => {
  const client = await pair(t, (stream) => stream.end('ok'), { maxHeaderListPairs: 8 });
  await assert.rejects(answer(client.request({ many: times(20, String) })), /ENHANCE_YOUR_CALM/);
  assert.equal(`${(await answer(client.request())).body}`, 'ok');
});

test('new streams are refused while queued output exceeds maxSessionMemory', async (t) => {
  const client = await pair(t, (stream) => stream.end(Buffer.alloc(3_000_000)), { maxSessionMemory: 1 });
  const unread = client.request();
  await new Promise((resolve) => unread.on('response', resolve));
  await assert.rejects(answer(client.request()), /ENHANCE_YOUR_CALM/);
  assert.equal((await answer(unread)).body.length, 3_000_000);
});
