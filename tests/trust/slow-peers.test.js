// A peer that stalls is dropped at its deadline, and others are served meanwhile.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const https = require('node:https');
const net = require('node:net');
const { test } = require('node:test');
const tls = require('node:tls');
const { ask, dial, head, listen, serve, statusesIn } = require('../http/support.js');
const { identity } = require('../tls/support.js');

const answer = (request, response) => request.resume().on('end', () => response.end('served'));

for (const [name, start, drop] of [
  ['nothing', '', ''],
  ['blank lines', '', '\r\n'],
  ['an endless head', 'GET / HTTP/1.1\r\nName: ', 'a'],
  ['an endless body', head('POST /', 'Transfer-Encoding: chunked'), '1\r\na\r\n'],
  ['an endless second head', `${head('GET /')}GET / HTTP/1.1\r\nName: `, 'a'],
]) {
  test(`a client that sends ${name} is timed out`, async (t) => {
    const { target, server, sockets } = await serve(t, { connectionsCheckingInterval: 5 }, answer);
    const slow = dial(target, start);
    const dripping = setInterval(() => drop && slow.write(drop), 5);
    t.after(() => clearInterval(dripping));
    assert.equal((await ask(target)).body, 'served');
    server.headersTimeout = 10;
    server.requestTimeout = 20;
    const [[error], heard] = await Promise.all([once(sockets[0], 'error'), slow.ended]);
    assert.equal(error.code, 'ERR_HTTP_REQUEST_TIMEOUT');
    // A client that is still writing may meet the reset before it reads the refusal.
    if (!drop) assert.deepEqual(statusesIn(heard), [408]);
  });
}

test('a handshake that stops anywhere ends at handshakeTimeout', async (t) => {
  const recorder = await listen(t, net.createServer());
  tls.connect(recorder.target).on('error', () => {});
  const [hello] = await once((await once(recorder.server, 'connection'))[0], 'data');
  const { target, server } = await listen(t, https.createServer({ ...identity(), handshakeTimeout: 20 }, answer));
  const codes = [];
  server.on('tlsClientError', (error) => codes.push(error.code));
  const sizes = [0, 1, 5, 100, hello.length - 1, hello.length];
  await Promise.all(sizes.map((size) => dial(target, hello.subarray(0, size)).ended));
  assert.deepEqual(codes, Array(sizes.length).fill('ERR_TLS_HANDSHAKE_TIMEOUT'));
});

test('a signal ends a fetch whose head or body stalls', async (t) => {
  const { url, server } = await serve(t, (request, response) => request.url === '/body' && response.write('part'));
  for (const path of ['/head', '/body']) {
    const controller = new AbortController();
    const fetching = fetch(url + path, { signal: controller.signal });
    const [, response] = await once(server, 'request');
    const outcome = path === '/body' ? (await fetching).text() : fetching;
    controller.abort();
    await Promise.all([assert.rejects(outcome, { name: 'AbortError' }), once(response, 'close')]);
  }
});
