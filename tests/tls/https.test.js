const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');
const { identity, listen } = require('./support.js');

const get = async (options) => text((await once(https.get(options), 'response'))[0]);

test('an agent keeps connections, resumes sessions, and does not mix levels of trust', async (t) => {
  const describe = ({ socket }, response) => response.end(`${socket.remotePort} ${socket.isSessionReused()}`);
  const agent = new https.Agent({ keepAlive: true });
  const options = { ...(await listen(t, https.createServer(identity(), describe))), agent };
  const first = await get(options);
  assert.equal(await get({ ...options, headers: { connection: 'close' } }), first);
  assert.match(await get(options), / true$/);
  await get({ ...options, ca: undefined, rejectUnauthorized: false });
  await assert.rejects(get({ ...options, ca: undefined }), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
  agent.destroy();
});

test('pipelined requests are answered in order', async (t) => {
  const socket = tls.connect(
    await listen(
      t,
      https.createServer(identity(), ({ url }, response) => response.end(url)),
    ),
  );
  const request = (path, more = '') => `GET ${path} HTTP/1.1\r\nHost: localhost\r\n${more}\r\n`;
  socket.write(request('/a') + request('/b') + request('/c', 'Connection: close\r\n'));
  assert.deepEqual((await text(socket)).match(/(?<=\r\n\r\n)\/./g), ['/a', '/b', '/c']);
});

test('a body cut short is an error', async (t) => {
  const cut = (socket) => socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\npart'));
  await assert.rejects(get(await listen(t, tls.createServer(identity(), cut))), { code: 'ECONNRESET' });
});

test('a plain server is reported as the wrong protocol', async (t) => {
  await assert.rejects(get(await listen(t, http.createServer())), { code: 'EPROTO' });
});

test('HTTPS_PROXY is reached through a tunnel', async (t) => {
  const options = await listen(
    t,
    https.createServer(identity(), (_request, response) => response.end('through')),
  );
  const targets = [];
  const proxy = http.createServer().on('connect', ({ url }, socket) => {
    targets.push(url);
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(net.connect(options).on('error', () => {})).pipe(socket);
  });
  const agent = new https.Agent({ proxyEnv: { HTTPS_PROXY: `http://127.0.0.1:${(await listen(t, proxy)).port}` } });
  assert.equal(await get({ ...options, agent }), 'through');
  assert.deepEqual(targets, [`127.0.0.1:${options.port}`]);
});
