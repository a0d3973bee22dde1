const assert = require('node:assert/strict');
const { once } = require('node:events');
const { duplexPair, PassThrough } = require('node:stream');
const { test } = require('node:test');
const tls = require('node:tls');

test('http2-wrapper can find the class that makes a socket of any Duplex', async () => {
  const StreamSocket = new tls.TLSSocket(new PassThrough())._handle._parentWrap.constructor;
  const [near, far] = duplexPair();
  const socket = new StreamSocket(near);
  socket.write('ping');
  assert.equal(String(await once(far, 'data')), 'ping');
  far.write('pong');
  assert.equal(String(await once(socket, 'data')), 'pong');
  socket.destroy();
});
