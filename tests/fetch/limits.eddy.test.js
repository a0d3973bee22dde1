const assert = require('node:assert/strict');
const { test } = require('node:test');
const zlib = require('node:zlib');
const { run } = require('../support');
const { causedBy, serveRaw } = require('./support');

test('compressed data that ends with the connection must be complete', async (t) => {
  const head = Buffer.from('HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\n\r\n');
  const response = await fetch(await serveRaw(t, Buffer.concat([head, zlib.gzipSync('some text').subarray(0, -4)])));
  await assert.rejects(response.text(), causedBy('Z_BUF_ERROR', 'terminated'));
});

test('bytes after a response are never taken for the next one', async (t) => {
  const answer = (text) => `HTTP/1.1 200 OK\r\ncontent-length: ${text.length}\r\n\r\n${text}`;
  const origin = await serveRaw(t, answer('real') + answer('forged'));
  for (let i = 0; i < 2; i++) assert.equal(await (await fetch(origin)).text(), 'real');
});

test('a response that is dropped unread gives up its connection when it is collected', () => {
  const script = `const server = http.createServer((request, response) => {
      response.write(Buffer.alloc(2e7));
      request.socket.on('close', () => process.exit(0));
    }).listen(0, '127.0.0.1', () => void fetch('http://127.0.0.1:' + server.address().port));
    setInterval(gc, 5);`;
  assert.equal(run(['--expose-gc', '-e', script]).status, 0);
});

test('a long-lived signal keeps nothing of finished fetches', () => {
  const script = `const { signal } = new AbortController();
    const server = http.createServer((_, response) => response.end('a')).listen(0, '127.0.0.1', async () => {
      for (let i = 0; i < 20; i++) await (await fetch('http://127.0.0.1:' + server.address().port, { signal })).text();
      process.exit(events.getEventListeners(signal, 'abort').length);
    });`;
  assert.equal(run(['-e', script]).status, 0);
});
