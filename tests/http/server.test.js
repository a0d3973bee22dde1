const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const { duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { ask, dial, echo, head, serve, statusesIn } = require('./support.js');

const CLOSE = 'Connection: close';
const CHUNKED = 'Transfer-Encoding: chunked';
const sayUrl = (request, response) => response.end(request.url);
const bodyOf = (bytes) => bytes.slice(bytes.indexOf('\r\n\r\n') + 4);

test('a connection is kept until the client asks to close it', async (t) => {
  const { target } = await serve(t, sayUrl);
  const client = dial(target, head('GET /first'));
  assert.match(await client.until('/first'), /Connection: keep-alive\r\nKeep-Alive: timeout=\d+\r\n/);
  client.write(head('GET /second', CLOSE));
  assert.match(await client.ended, /Connection: close\r\n.*\/second$/s);
});

test('an HTTP/1.0 client gets no chunks', async (t) => {
  const { target } = await serve(t, (_, response) => response.write('one ', () => response.end('two')));
  assert.equal(bodyOf(await dial(target, 'GET / HTTP/1.0\r\n\r\n').ended), 'one two');
});

test('pipelined responses leave in the order of their requests', async (t) => {
  const waiting = [];
  const { target } = await serve(t, (request, response) => {
    if (waiting.unshift(() => response.end(`<${request.url}>`)) === 3) for (const answer of waiting) answer();
  });
  const heard = await dial(target, head('GET /a') + head('GET /b') + head('GET /c', CLOSE)).ended;
  assert.deepEqual(heard.match(/<.*?>/g), ['</a>', '</b>', '</c>']);
});

test('a body that nobody reads does not spoil the next request', async (t) => {
  const { target } = await serve(t, sayUrl);
  const body = head('GET /hidden').repeat(5000);
  const heard = await dial(target, head('POST /a', `Content-Length: ${body.length}`) + body + head('GET /b', CLOSE))
    .ended;
  assert.deepEqual(statusesIn(heard), [200, 200]);
  assert.match(heard, /\/b$/);
});

test('chunks and trailers go both ways', async (t) => {
  const { target } = await serve(t, async (request, response) => {
    response.write(await text(request));
    response.addTrailers({ Sum: request.trailers.sum });
    response.end();
  });
  const request = `${head('POST /', CHUNKED, CLOSE)}2;note=1\r\nab\r\nA\r\n0123456789\r\n0\r\nSum: 12\r\n\r\n`;
  assert.equal(bodyOf(await dial(target, request).ended), 'c\r\nab0123456789\r\n0\r\nSum: 12\r\n\r\n');
});

test('HEAD, 204 and 304 get no body', async (t) => {
  const { target } = await serve(t, (request, response) => response.writeHead(request.url.slice(1)).end('body'));
  const heard = await dial(target, head('HEAD /200') + head('GET /204') + head('GET /304', CLOSE)).ended;
  assert.deepEqual(statusesIn(heard), [200, 204, 304]);
  assert.doesNotMatch(heard, /body/);
});

test('repeated headers are joined, listed or dropped, by name', async (t) => {
  const { target, server } = await serve(t, sayUrl);
  const names = ['Accept', 'Cookie', 'Set-Cookie', 'ETag', 'constructor'];
  dial(target, head('GET /', ...names.flatMap((name) => [`${name}: 1`, `${name}:\t2 `])));
  const [{ headers, rawHeaders }] = await once(server, 'request');
  assert.deepEqual(
    names.map((name) => headers[name.toLowerCase()]),
    ['1, 2', '1; 2', ['1', '2'], '1', '1, 2'],
  );
  assert.deepEqual(rawHeaders.slice(0, 4), ['Host', 'test', 'Accept', '1']);
});

test('Expect: 100-continue is granted, unless a listener refuses; other expectations fail', async (t) => {
  const { target, server } = await serve(t, echo);
  const expecting = (what) => dial(target, head('POST /', `Expect: ${what}`, 'Content-Length: 2', CLOSE));
  const granted = expecting('100-continue');
  await granted.until('100 Continue\r\n\r\n');
  granted.write('ab');
  assert.deepEqual(statusesIn(await granted.ended), [100, 200]);
  assert.deepEqual(statusesIn(await expecting('more').ended), [417]);
  server.on('checkContinue', (_, response) => response.writeHead(413).end());
  assert.deepEqual(statusesIn(await expecting('100-continue').ended), [413]);
});

const UPGRADE = ['Connection: Upgrade', 'Upgrade: echo'];

for (const [event, request] of [
  ['upgrade', head('GET /', ...UPGRADE)],
  ['connect', head('CONNECT inner.test:1')],
]) {
  test(`${event} hands over the socket and every byte after the head`, async (t) => {
    const { target, server } = await serve(t, assert.fail);
    server.on(event, (_, socket, first) => {
      socket.write(first);
      socket.pipe(socket);
    });
    const client = dial(target, `${request}early`);
    await client.until('early');
    assert.equal(await client.end(' late').ended, 'early late');
  });
}

test('the body of an upgrade belongs to the request', async (t) => {
  const { target, server } = await serve(t, assert.fail);
  server.on('upgrade', (request, stream) => {
    request.on('data', (chunk) => stream.write(`<${chunk}>`));
    request.on('end', () => stream.write('ready'));
    stream.on('data', (chunk) => stream.write(chunk));
  });
  const client = dial(target, `${head('POST /', ...UPGRADE, 'Content-Length: 4')}bo`);
  await client.until('<bo>');
  client.write('dy');
  await client.until('ready');
  client.write(' after');
  assert.equal(await client.until('after'), '<bo><dy>ready after');
});

test('an upgrade that nobody listens for is an ordinary request', async (t) => {
  const { target } = await serve(t, sayUrl);
  assert.match(await dial(target, head('GET /plain', ...UPGRADE)).until('/plain'), /^HTTP\/1.1 200/);
});

test('maxRequestsPerSocket refuses what comes after the quota', async (t) => {
  const { target, server } = await serve(t, sayUrl);
  server.maxRequestsPerSocket = 2;
  assert.deepEqual(statusesIn(await dial(target, head('GET /').repeat(3)).until('503')), [200, 200, 503]);
});

test('an idle connection ends after keepAliveTimeout, and a silent one after timeout', async (t) => {
  const { target, server } = await serve(t, { keepAliveTimeout: 1, keepAliveTimeoutBuffer: 0 }, sayUrl);
  assert.deepEqual(statusesIn(await dial(target, head('GET /')).ended), [200]);
  server.setTimeout(1);
  assert.equal(await dial(target).ended, '');
});

test('close ends idle connections and lets a response finish', async (t) => {
  const { target, server } = await serve(t, (request, response) => request.url === '/idle' && response.end('done'));
  const idle = dial(target, head('GET /idle'));
  await idle.until('done');
  const busy = dial(target, head('GET /busy', CLOSE));
  const [, response] = await once(server, 'request');
  const closed = once(server.close(), 'close');
  await idle.ended;
  response.end('late');
  assert.equal(bodyOf(await busy.ended), 'late');
  await closed;
});

test('a client that leaves aborts its request and closes the response', async (t) => {
  const { target, server } = await serve(t);
  const client = dial(target, `${head('POST /', 'Content-Length: 9')}part`);
  const [request, response] = await once(server, 'request');
  client.destroy();
  await Promise.all([assert.rejects(text(request), { code: 'ECONNRESET' }), once(response, 'close')]);
  assert.equal(request.complete, false);
});

test('any Duplex serves as a connection, at both ends', async () => {
  const [near, far] = duplexPair();
  http.createServer(echo).emit('connection', far);
  const body = 'large '.repeat(50_000);
  assert.equal((await ask({ method: 'POST', createConnection: () => near }, body)).body, body);
});

test('no text can split a response', async (t) => {
  const { target, server } = await serve(t);
  const client = dial(target, head('GET /', CLOSE));
  const [, response] = await once(server, 'request');
  for (const evil of ['a\r\nEvil: 1', 'a\nEvil: 1', 'a\0', 'a\u010d\u010aEvil: 1']) {
    assert.throws(() => response.setHeader('Name', evil), { code: 'ERR_INVALID_CHAR' });
    assert.throws(() => response.appendHeader('Name', ['good', evil]), { code: 'ERR_INVALID_CHAR' });
    assert.throws(() => response.setHeader(evil, 'value'), { code: 'ERR_INVALID_HTTP_TOKEN' });
    assert.throws(() => response.writeHead(200, 'OK', { Name: evil }), { code: 'ERR_INVALID_CHAR' });
    assert.throws(() => response.writeHead(200, 'OK', ['Name', [evil]]), { code: 'ERR_INVALID_CHAR' });
    assert.throws(() => response.writeHead(200, evil), { code: 'ERR_INVALID_CHAR' });
    assert.throws(() => response.addTrailers({ Name: evil }), { code: 'ERR_INVALID_CHAR' });
    assert.throws(() => response.writeEarlyHints({ link: '</a>; rel=preload', name: evil }), {
      code: 'ERR_INVALID_CHAR',
    });
  }
  response.writeHead(200, 'OK').end();
  assert.doesNotMatch(await client.ended, /Evil/);
});
