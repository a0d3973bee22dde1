// A peer that sends without end, or never reads, is held back or dropped: it cannot make memory grow.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { test } = require('node:test');
const { setTimeout: delay } = require('node:timers/promises');
const tls = require('node:tls');
const { gzipSync } = require('node:zlib');
const { ask, dial, head, listen, serve } = require('../http/support.js');
const { needs } = require('../support');
const { authority } = require('../tls/certificates.js');
const { identity } = require('../tls/support.js');

// Far more than the kernel buffers on loopback.
const ENDLESS = 48 * 2 ** 20;
const CHUNKED = 'Transfer-Encoding: chunked';
const OK = 'HTTP/1.1 200 OK\r\n';

/** Writes until the peer hangs up or takes no more. A slow machine can only end that early. */
async function flood(stream, start, piece) {
  const block = Buffer.from(piece.repeat(Math.ceil(65_536 / piece.length)));
  stream.on('error', () => {}).write(start);
  for (let sent = 0; sent < ENDLESS; sent += block.length) {
    const written = new Promise((resolve) => stream.write(block, (error) => resolve(error ? 'dropped' : undefined)));
    const outcome = await Promise.race([written, delay(150).then(() => delay(50, 'held back'))]);
    if (outcome) return outcome;
  }
  return 'all taken';
}

const assertStopped = (outcome) => assert.notEqual(outcome, 'all taken');

const TRANSPORTS = {
  TCP: { Server: http.Server, connect: net.connect },
  TLS: { Server: https.Server, connect: (target) => tls.connect({ ...target, ca: authority.cert }) },
};

for (const [transport, { Server, connect }] of Object.entries(TRANSPORTS)) {
  const start = (t, listener) => listen(t, new Server(identity(), listener));
  const deafClient = (t, target) => {
    const socket = connect(target).pause();
    t.after(() => socket.destroy());
    return socket;
  };

  for (const [name, opening, piece] of [
    ['blank lines', '', '\r\n'],
    ['spaces before a value', 'GET / HTTP/1.1\r\nName:', ' '],
    ['header lines', 'GET / HTTP/1.1\r\n', 'a:\r\n'],
    ['zeros in a chunk size', head('POST /', CHUNKED), '0'],
    ['a body that nobody reads yet', head('POST /', `Content-Length: ${2 * ENDLESS}`), 'a'],
    ['requests that get no answer yet', '', head('GET /', `Name: ${'a'.repeat(2000)}`)],
    ['requests with bodies that get no answer yet', '', head('POST /', 'Content-Length: 2000') + 'a'.repeat(2000)],
    ['bytes after the last request', head('GET /', 'Connection: close'), 'a'],
  ]) {
    test(`a server stops ${name}, over ${transport}`, async (t) => {
      const { target } = await start(t, () => {});
      assertStopped(await flood(deafClient(t, target), opening, piece));
    });
  }

  test(`a server stops reading requests whose responses are not read, over ${transport}`, async (t) => {
    const page = Buffer.alloc(4096);
    const { target } = await start(t, (_, response) => response.end(page));
    assertStopped(await flood(deafClient(t, target), '', head('GET /', `Name: ${'a'.repeat(2000)}`)));
  });

  test(`a response waits for a slow reader, over ${transport}`, async (t) => {
    const { target, server } = await start(t);
    deafClient(t, target).write(head('GET /'));
    const [, response] = await once(server, 'request');
    assert.equal(await flood(response, '', 'a'), 'held back');
  });
}

test('a deep pipeline is answered in full once the server gets to it', async (t) => {
  const count = 5000;
  let answered = 0;
  const { target } = await serve(t, (_, response) => setImmediate(() => response.end(`<${++answered}>`)));
  const client = dial(target, head('GET /').repeat(count - 1) + head('GET /', 'Connection: close'));
  assert.equal((await client.ended).match(/<\d+>/g).length, count);
});

const CLIENTS = {
  'http.get': (url) =>
    once(
      http.get(url).on('error', () => {}),
      'response',
    ),
  fetch,
};

for (const [client, get] of Object.entries(CLIENTS)) {
  for (const [name, opening, piece] of [
    ['header lines', OK, 'a:\r\n'],
    ['trailer lines', `${OK}${CHUNKED}\r\n\r\n0\r\n`, 'a:\r\n'],
    ['a body that nobody reads yet', `${OK}\r\n`, 'a'],
    ['bytes after the response', `${OK}Content-Length: 0\r\n\r\n`, 'a'],
  ]) {
    test(`${client} stops ${name}`, async (t) => {
      const { url, server } = await listen(t, net.createServer());
      const outcome = get(url).catch(() => {});
      const [socket] = await once(server, 'connection');
      await once(socket, 'data');
      assertStopped(await flood(socket, opening, piece));
      socket.destroy();
      await outcome;
    });
  }
}

test('fetch expands a compressed body only as fast as it is read', async (t) => {
  const bomb = Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(2 ** 20))));
  const { url } = await serve(t, (_, response) => response.setHeader('Content-Encoding', 'gzip').end(bomb));
  const before = process.memoryUsage.rss();
  const reader = (await fetch(url)).body.getReader();
  assert.ok((await reader.read()).value.length < ENDLESS);
  await delay(200);
  assert.ok(process.memoryUsage.rss() - before < ENDLESS);
  await reader.cancel();
});

test('fetch gives up a redirect loop', async (t) => {
  let count = 0;
  const { url } = await serve(t, (_, response) => response.writeHead(302, { Location: `/${++count}` }).end());
  await assert.rejects(fetch(url), TypeError);
  assert.equal(count, 21);
});

test('a server that runs out of descriptors keeps its clients, and recovers', needs('prlimit'), async (t) => {
  const program = `const server = http.createServer((_, response) => response.end('served'));
    server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;
  const child = spawn('prlimit', ['--nofile=48', process.execPath, '-e', program], { stdio: ['pipe', 'pipe', 2] });
  t.after(() => child.kill('SIGKILL'));
  const target = { host: '127.0.0.1', port: Number((await once(child.stdout, 'data'))[0]) };
  const early = dial(target);
  await once(early, 'connect');
  const crowd = Array.from({ length: 80 }, () => dial(target));
  await Promise.any(crowd.map(({ ended }) => ended));
  early.write(head('GET /'));
  await early.until('served');
  await Promise.all([early, ...crowd].map((client) => client.end().ended));
  assert.equal((await ask({ ...target, agent: false })).body, 'served');
});
