const assert = require('node:assert/strict');
const { test } = require('node:test');
const { createHash } = require('node:crypto');
const channels = require('node:diagnostics_channel');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const zlib = require('node:zlib');
const { nextTurn } = require('../stream/support');
const { causedBy, describeRequest, listen, serve, serveRaw } = require('./support');

const json = async (...args) => (await fetch(...args)).json();
const text = async (...args) => (await fetch(...args)).text();

test('a request carries its method, target, headers and body', async (t) => {
  const origin = await serve(t, describeRequest);
  const seen = await json(`${origin}/é?a=1#hidden`, { method: 'PUT', headers: { 'X-Name': 'é' }, body: 'é' });
  assert.deepEqual([seen.method, seen.url, seen.body], ['PUT', '/%C3%A9?a=1', 'é']);
  assert.deepEqual([seen.headers['x-name'], seen.headers['content-length']], ['é', '2']);
});

test('connections are used again', async (t) => {
  const origin = await serve(t, (request, response) => response.end(`${request.socket.remotePort}`));
  const ports = new Set();
  for (let i = 0; i < 10; i++) ports.add(await text(origin));
  assert.ok(ports.size <= 2);
});

test('bodies stream both ways at once', async (t) => {
  const origin = await serve(t, (request, response) => request.pipe(response));
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  writer.write('first');
  const reader = (await fetch(origin, { method: 'POST', body: readable, duplex: 'half' })).body.getReader();
  assert.equal(`${Buffer.from((await reader.read()).value)}`, 'first');
  writer.write('second');
  assert.equal(`${Buffer.from((await reader.read()).value)}`, 'second');
  writer.close();
  assert.equal((await reader.read()).done, true);
});

test('a body that is not read holds the server back, and then arrives whole', async (t) => {
  const chunk = Buffer.alloc(1 << 20);
  let sent = 0;
  const origin = await serve(t, async (_, response) => {
    for (; sent < 100; sent++) if (!response.write(chunk)) await once(response, 'drain');
    response.end();
  });
  const { body } = await fetch(origin);
  for (let i = 0; i < 500; i++) await nextTurn();
  assert.ok(sent < 50);
  let size = 0;
  for await (const part of body) size += part.length;
  assert.equal(size, 100 * chunk.length);
});

test('interim responses are skipped, and a body may end with the connection', async (t) => {
  const response = await fetch(
    await serveRaw(t, 'HTTP/1.1 103 Early\r\nlink: x\r\n\r\nHTTP/1.0 200 Fine\r\nA: 1\r\na: 2\r\n\r\nrest'),
  );
  assert.deepEqual(
    [response.statusText, [...response.headers], await response.text()],
    ['Fine', [['a', '1, 2']], 'rest'],
  );
});

test('a body that is cut short is an error', async (t) => {
  for (const rest of ['content-length: 9\r\n\r\nshort', 'transfer-encoding: chunked\r\n\r\n5\r\nshort\r\n']) {
    await assert.rejects(
      text(await serveRaw(t, `HTTP/1.1 200 OK\r\n${rest}`)),
      causedBy('UND_ERR_SOCKET', 'terminated'),
    );
  }
});

test('failures name their cause', async (t) => {
  await assert.rejects(fetch(await serveRaw(t, '')), causedBy('UND_ERR_SOCKET'));
  await assert.rejects(fetch(await serveRaw(t, 'nonsense\r\n\r\n')), (error) => error.cause.name === 'HTTPParserError');
  await assert.rejects(
    fetch(await serveRaw(t, `HTTP/1.1 200 OK\r\na: ${'b'.repeat(20_000)}\r\n\r\n`)),
    causedBy('UND_ERR_HEADERS_OVERFLOW'),
  );
  const server = net.createServer();
  const origin = await listen(t, server);
  await assert.rejects(fetch(origin, { headers: { 'transfer-encoding': 'gzip' } }), causedBy('UND_ERR_INVALID_ARG'));
  await assert.rejects(
    fetch(origin, { method: 'POST', body: 'a', headers: { 'content-length': 9 } }),
    causedBy('UND_ERR_REQ_CONTENT_LENGTH_MISMATCH'),
  );
  server.close();
  await assert.rejects(fetch(origin), TypeError);
});

test('content codings are undone', async (t) => {
  const data = 'some text '.repeat(100_000);
  const bodies = [
    ['gzip', zlib.gzipSync(data)],
    ['deflate', zlib.deflateSync(data)],
    ['deflate', zlib.deflateRawSync(data)],
    ['zstd', zlib.zstdCompressSync(data)],
    ['gzip, br', zlib.brotliCompressSync(zlib.gzipSync(data))],
    ['unknown', data],
  ];
  const origin = await serve(t, ({ url }, response) => {
    const [coding, body] = bodies[url.slice(1)] ?? ['gzip', 'not gzip at all'];
    response.setHeader('content-encoding', coding).end(body);
  });
  for (const index of bodies.keys()) assert.ok((await text(`${origin}/${index}`)) === data);
  await assert.rejects(text(origin), causedBy('Z_DATA_ERROR', 'terminated'));
});

test('redirects keep or drop the body, and leave credentials behind at another origin', async (t) => {
  const other = await serve(t, describeRequest);
  const origin = await serve(t, (request, response) => {
    const [, status, where] = request.url.split('/');
    if (!status) return describeRequest(request, response);
    return response
      .writeHead(Number(status), { location: { here: '/', away: other, again: request.url }[where] })
      .end();
  });
  const init = { method: 'POST', body: 'data', headers: { authorization: 'secret', cookie: 'a=1' } };
  const follow = async (path) => {
    const { method, body, headers } = await json(origin + path, init);
    return [method, body, headers.authorization, headers.cookie];
  };
  assert.deepEqual(await follow('/302/here'), ['GET', '', 'secret', 'a=1']);
  assert.deepEqual(await follow('/307/away'), ['POST', 'data', undefined, undefined]);
  assert.equal((await fetch(`${origin}/301/here`, { redirect: 'manual' })).status, 301);
  await assert.rejects(fetch(`${origin}/301/here`, { redirect: 'error' }), TypeError);
  await assert.rejects(fetch(`${origin}/302/again`), (error) => error.cause.message === 'redirect count exceeded');
});

for (const when of ['before the head', 'during the body', 'by cancel']) {
  test(`giving up ${when} frees the socket`, async (t) => {
    const server = http.createServer();
    const controller = new AbortController();
    const fetching = fetch(await listen(t, server), { signal: controller.signal });
    const [{ socket }, response] = await once(server, 'request');
    const closed = new Promise((resolve) => socket.on('close', resolve));
    if (when !== 'before the head') response.write('start');
    if (when === 'by cancel') {
      await (await fetching).body.cancel();
    } else {
      const waiting = when === 'before the head' ? [fetching] : [(await fetching).text()];
      controller.abort(new Error('enough'));
      await assert.rejects(waiting[0], { message: 'enough' });
    }
    await closed;
  });
}

test('an upload that fails fails the fetch', async (t) => {
  const body = new ReadableStream({
    pull: () => Promise.reject(Object.assign(new Error('no data'), { code: 'MINE' })),
  });
  await assert.rejects(fetch(await serve(t, () => {}), { method: 'POST', body, duplex: 'half' }), causedBy('MINE'));
});

test('integrity is checked', async (t) => {
  const origin = await serve(t, (_, response) => response.end('code'));
  const integrityOf = (data) => `sha384-${createHash('sha384').update(data).digest('base64')}`;
  assert.equal(await text(origin, { integrity: integrityOf('code') }), 'code');
  await assert.rejects(fetch(origin, { integrity: integrityOf('other') }), TypeError);
});

test('diagnostics channels follow a request, and can add a header to it', async (t) => {
  const seen = [];
  for (const name of ['request:create', 'client:sendHeaders', 'request:headers', 'request:trailers']) {
    const subscriber = ({ request }) => {
      if (seen.length === 0) request.addHeader('traceparent', 'id');
      seen.push(`${name} ${request.path}`);
    };
    channels.subscribe(`undici:${name}`, subscriber);
    t.after(() => channels.unsubscribe(`undici:${name}`, subscriber));
  }
  assert.equal((await json(`${await serve(t, describeRequest)}/a`)).headers.traceparent, 'id');
  assert.deepEqual(seen, ['request:create /a', 'client:sendHeaders /a', 'request:headers /a', 'request:trailers /a']);
});
