const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { authority } = require('../tls/certificates.js');
const { identity } = require('../tls/support.js');
const { ask, echo, listen, serve, serveBytes } = require('./support.js');

function agentFor(t, options, { Agent } = http) {
  const agent = new Agent(options);
  t.after(() => agent.destroy());
  return agent;
}

test('an agent reuses a connection', async (t) => {
  const { target, sockets } = await serve(t, echo);
  const options = { ...target, method: 'POST', agent: agentFor(t, { keepAlive: true }) };
  for (const body of ['one', 'two', 'three']) assert.equal((await ask(options, body)).body, body);
  assert.equal(sockets.length, 1);
});

for (const limit of ['maxSockets', 'maxTotalSockets']) {
  test(`${limit} queues the other requests`, async (t) => {
    const { target, sockets } = await serve(t, (request, response) => response.end(request.url));
    const agent = agentFor(t, { keepAlive: true, [limit]: 2 });
    const paths = Array.from({ length: 9 }, (_, index) => `/${index}`);
    const responses = await Promise.all(paths.map((path) => ask({ ...target, agent, path })));
    assert.deepEqual([responses.map(({ body }) => body), sockets.length], [paths, 2]);
  });
}

test('a queued request goes on after those before it are destroyed', async (t) => {
  const { target, server } = await serve(t, (request, response) => request.url === '/last' && response.end('served'));
  const options = { ...target, agent: agentFor(t, { maxSockets: 1 }) };
  const doomed = [1, 2].map(() => http.get(options).on('error', () => {}));
  const last = ask({ ...options, path: '/last' });
  await once(server, 'request');
  for (const request of doomed.reverse()) request.destroy();
  assert.equal((await last).body, 'served');
});

test('informational responses come first, and trailers last', async (t) => {
  const { target } = await serveBytes(
    t,
    'HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nSum: 1\r\n\r\n',
  );
  const request = http.get(target);
  const [[hints], [response]] = await Promise.all([once(request, 'information'), once(request, 'response')]);
  assert.deepEqual([hints.headers.link, await text(response), response.trailers.sum], ['</a>', 'a', '1']);
});

test('a body may run to the end of the connection', async (t) => {
  const { target } = await serveBytes(t, 'HTTP/1.0 200 OK\r\n\r\nall of it');
  assert.equal((await ask(target)).body, 'all of it');
});

test('Expect sends the head alone', async (t) => {
  const { target } = await serve(t, echo);
  const request = http.request({ ...target, method: 'PUT', headers: { Expect: '100-continue' } });
  await once(request, 'continue');
  const [response] = await once(request.end('body'), 'response');
  assert.equal(await text(response), 'body');
});

for (const [event, status, options] of [
  [
    'upgrade',
    '101 Switching\r\nConnection: Upgrade\r\nUpgrade: a',
    { headers: { Connection: 'Upgrade', Upgrade: 'a' } },
  ],
  ['connect', '200 OK', { method: 'CONNECT', path: 'inner.test:1' }],
]) {
  test(`${event} hands over the socket`, async (t) => {
    const { target } = await serveBytes(t, `HTTP/1.1 ${status}\r\n\r\nother protocol`);
    const [, socket, first] = await once(http.request({ ...target, ...options }).end(), event);
    assert.equal(first + (await text(socket)), 'other protocol');
  });
}

test('a timeout only tells, and a signal aborts', async (t) => {
  const { target } = await serve(t);
  const controller = new AbortController();
  const request = http.get({ ...target, timeout: 1, signal: controller.signal });
  await once(request, 'timeout');
  assert.equal(request.destroyed, false);
  controller.abort();
  assert.equal((await once(request, 'error'))[0].code, 'ABORT_ERR');
});

test('no text can split a request', async (t) => {
  const { target } = await serve(t, assert.fail);
  const attempt = (options) => () => http.request({ ...target, ...options });
  for (const evil of ['/a\r\nEvil: 1', '/a\u010d\u010aEvil: 1']) {
    assert.throws(attempt({ path: evil }), { code: 'ERR_UNESCAPED_CHARACTERS' });
    assert.throws(attempt({ method: evil }), { code: 'ERR_INVALID_HTTP_TOKEN' });
    assert.throws(attempt({ headers: { Name: evil } }), { code: 'ERR_INVALID_CHAR' });
    assert.throws(attempt({ headers: ['Name', evil] }), { code: 'ERR_INVALID_CHAR' });
  }
});

test('a proxy gets the whole URL and its credentials, except for what NO_PROXY names', async (t) => {
  const origin = await serve(t, (_, response) => response.end('direct'));
  const proxy = await serve(t, ({ url, headers }, response) =>
    response.end(`${url} ${headers['proxy-authorization']}`),
  );
  const HTTP_PROXY = `http://me:secret@127.0.0.1:${proxy.port}`;
  const through = (proxyEnv) => ask({ ...origin.target, path: '/a?b', agent: agentFor(t, { proxyEnv }) });
  assert.equal((await through({ HTTP_PROXY })).body, `${origin.url}/a?b Basic ${btoa('me:secret')}`);
  assert.equal((await through({ HTTP_PROXY, NO_PROXY: '127.0.0.1' })).body, 'direct');
});

test('HTTPS tunnels through a proxy, and fails if that refuses', async (t) => {
  const secure = https.createServer(identity(), (_, response) => response.end('secret'));
  const origin = await listen(t, secure);
  const proxy = await serve(t);
  const agent = agentFor(t, { proxyEnv: { HTTPS_PROXY: proxy.url } }, https);
  const options = { ...origin.target, protocol: 'https:', ca: authority.cert, agent };
  proxy.server.once('connect', (_, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(net.connect(origin.target).on('error', () => {})).pipe(socket.on('error', () => {}));
  });
  const [[{ url }], { body }] = await Promise.all([once(proxy.server, 'connect'), ask(options)]);
  assert.deepEqual([url, body], [`127.0.0.1:${origin.port}`, 'secret']);
  proxy.server.once('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await assert.rejects(ask(options), { code: 'ERR_PROXY_TUNNEL' });
});
