const assert = require('node:assert/strict');
const { test } = require('node:test');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const tls = require('node:tls');
const { authority } = require('../tls/certificates');
const { identity } = require('../tls/support');
const { causedBy, describeRequest, listen, serve } = require('./support');

const serveSecurely = async (t) =>
  (await listen(t, https.createServer(identity(), describeRequest), 'https')).replace('127.0.0.1', 'localhost');

function trustTheAuthority(t) {
  const before = tls.getCACertificates();
  tls.setDefaultCACertificates([authority.cert]);
  t.after(() => tls.setDefaultCACertificates(before));
}

test('a certificate is verified', async (t) => {
  const origin = await serveSecurely(t);
  await assert.rejects(fetch(origin), causedBy('UNABLE_TO_VERIFY_LEAF_SIGNATURE'));
  trustTheAuthority(t);
  const body = 'x'.repeat(1_000_000);
  assert.ok((await (await fetch(origin, { method: 'POST', body })).json()).body === body);
});

test('a proxy forwards plain requests, tunnels secure ones, and is skipped for NO_PROXY', async (t) => {
  trustTheAuthority(t);
  const [plain, exempt, secure] = [
    await serve(t, assert.fail),
    await serve(t, describeRequest),
    await serveSecurely(t),
  ];
  const tunnels = [];
  const proxy = http.createServer(describeRequest).on('connect', ({ url, headers }, socket) => {
    tunnels.push([url, headers['proxy-authorization']]);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(net.connect(new URL(secure).port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const address = (await listen(t, proxy)).replace('//', '//user:p%40ss@');
  t.after(http.setGlobalProxyFromEnv({ http_proxy: address, https_proxy: address, no_proxy: new URL(exempt).host }));
  const json = async (url) => (await fetch(url)).json();
  assert.equal((await json(`${plain}/a`)).url, `${plain}/a`);
  assert.equal((await json(`${exempt}/a`)).url, '/a');
  assert.equal((await json(secure)).headers['proxy-authorization'], undefined);
  assert.deepEqual(tunnels, [[new URL(secure).host, `Basic ${btoa('user:p@ss')}`]]);
});
