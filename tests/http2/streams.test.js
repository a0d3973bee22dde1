const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const http2 = require('node:http2');
const path = require('node:path');
const { duplexPair } = require('node:stream');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');
const { promisify } = require('node:util');
const { temporaryFolder } = require('../support');
const { answer, connect, listen, pair } = require('./support');

const { NGHTTP2_CANCEL, NGHTTP2_ENHANCE_YOUR_CALM } = http2.constants;

function echo(stream) {
  stream.respond();
  stream.pipe(stream);
}

test('bodies far larger than the windows cross in both directions, on many streams', async (t) => {
  const client = await pair(t, echo);
  const bodies = [0, 1, 16_384, 65_536, 1_000_003].map((size) => randomBytes(size));
  const answers = await Promise.all(bodies.map((body) => answer(client.request({ ':method': 'POST' }).end(body))));
  assert.deepEqual(
    answers.map(({ body }) => body),
    bodies,
  );
});

test('a reader that stops holds up its own stream and no other', async (t) => {
  let stalled;
  const client = await pair(t, (stream, headers) => {
    stream.respond();
    if (headers[':path'] === '/large') stalled = stream;
    stream.end(Buffer.alloc(headers[':path'] === '/large' ? 4_000_000 : 300_000));
  });
  const large = client.request({ ':path': '/large' });
  await once(large, 'response');
  assert.equal((await answer(client.request())).body.length, 300_000);
  assert.equal(stalled.writableFinished, false);
  assert.ok(large.readableLength < 200_000);
  assert.equal((await answer(large)).body.length, 4_000_000);
});

test('repeated, sensitive and odd headers arrive as documented', async (t) => {
  let received;
  const client = await pair(t, (stream, headers) => {
    received = headers;
    stream.respond({ 'set-cookie': ['a=1', 'b=2'], 'x-split': 'a\r\nx-injected: 1' }, { endStream: true });
  });
  const sent = { Cookie: ['a=1', 'b=2'], list: [1, 2], secret: 's', ['__proto__']: 'plain' };
  const { headers } = await answer(client.request({ ...sent, [http2.sensitiveHeaders]: ['secret'] }));
  assert.equal(received.cookie, 'a=1; b=2');
  assert.equal(received.list, '1, 2');
  assert.equal(Reflect.get(received, '__proto__'), 'plain');
  assert.ok(received[http2.sensitiveHeaders].includes('secret'));
  assert.deepEqual(headers['set-cookie'], ['a=1', 'b=2']);
  assert.deepEqual([headers['x-split'], headers['x-injected']], [undefined, undefined]);
  assert.ok(Date.parse(headers.date) > 0);
  assert.throws(() => client.request({ connection: 'close' }), { code: 'ERR_HTTP2_INVALID_CONNECTION_HEADERS' });
  assert.throws(() => client.request({ age: [1, 2] }), { code: 'ERR_HTTP2_HEADER_SINGLE_VALUE' });
  assert.throws(() => client.request({ ':x': 1 }), { code: 'ERR_HTTP2_INVALID_PSEUDOHEADER' });
});

test('informational headers precede the response, and trailers follow its body', async (t) => {
  const client = await pair(t, (stream) => {
    stream.additionalHeaders({ ':status': 103, link: '</a>' });
    stream.respond({}, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': 0 })).end('body');
  });
  const request = client.request();
  const [[early], { body, trailers }] = await Promise.all([once(request, 'headers'), answer(request)]);
  assert.deepEqual([early.link, `${body}`, trailers['grpc-status']], ['</a>', 'body', '0']);
});

test('a server pushes a stream', async (t) => {
  const client = await pair(t, (stream) => {
    stream.pushStream({ ':path': '/style' }, (_, pushed) => pushed.end('pushed'));
    stream.end('page');
  });
  const pushed = once(client, 'stream').then(async ([stream, headers]) => [headers[':path'], await answer(stream)]);
  assert.equal(`${(await answer(client.request())).body}`, 'page');
  const [promised, { body }] = await pushed;
  assert.deepEqual([promised, `${body}`], ['/style', 'pushed']);
});

test('files are sent whole and in ranges, and a missing one is reported', async (t) => {
  const contents = randomBytes(500_000);
  const folder = temporaryFolder(t, { file: contents });
  const client = await pair(t, (stream, headers) => {
    const onError = (error) => stream.respond({ ':status': 404, code: error.code }, { endStream: true });
    stream.respondWithFile(path.join(folder, headers[':path']), {}, { ...JSON.parse(headers.part), onError });
  });
  const get = (name, part) => answer(client.request({ ':path': name, part: JSON.stringify(part) }));
  assert.deepEqual((await get('/file', {})).body, contents);
  const { headers, body } = await get('/file', { offset: 7, length: 200_000 });
  assert.deepEqual([headers['content-length'], body], ['200000', contents.subarray(7, 200_007)]);
  assert.equal((await get('/missing', {})).headers.code, 'ENOENT');
  assert.equal((await get('/', {})).headers.code, 'ERR_HTTP2_SEND_FILE');
});

test('a reset with an error code is an error on both sides', async (t) => {
  const client = await pair(t, (stream) => stream.on('error', () => {}).close(NGHTTP2_ENHANCE_YOUR_CALM));
  await assert.rejects(answer(client.request()), {
    code: 'ERR_HTTP2_STREAM_ERROR',
    message: 'Stream closed with error code NGHTTP2_ENHANCE_YOUR_CALM',
  });
});

test('aborting a request cancels it on the server', async (t) => {
  const controller = new AbortController();
  const { promise: code, resolve } = Promise.withResolvers();
  const client = await pair(t, (stream) => {
    stream.on('close', () => resolve(stream.rstCode));
    controller.abort();
  });
  await assert.rejects(answer(client.request({}, { signal: controller.signal })), { name: 'AbortError' });
  assert.equal(await code, NGHTTP2_CANCEL);
});

test('closing a server lets open streams finish and refuses new ones', async (t) => {
  const server = http2.createServer();
  const client = connect(t, await listen(t, server));
  const request = client.request();
  const [stream] = await once(server, 'stream');
  const closed = new Promise((resolve) => server.close(resolve));
  await once(client, 'goaway');
  await setImmediate();
  await assert.rejects(answer(client.request()), { code: 'ERR_HTTP2_GOAWAY_SESSION' });
  stream.end('late');
  assert.equal(`${(await answer(request)).body}`, 'late');
  await closed;
});

test('pings and settings are acknowledged', async (t) => {
  const client = await pair(t, echo, { settings: { maxConcurrentStreams: 7 } });
  const [remote] = await once(client, 'remoteSettings');
  assert.equal(remote.maxConcurrentStreams, 7);
  const payload = Buffer.from('12345678');
  assert.deepEqual(await new Promise((resolve) => client.ping(payload, (_, __, echoed) => resolve(echoed))), payload);
  assert.equal((await promisify(client.settings).call(client, { enablePush: false })).enablePush, false);
  const packed = http2.getPackedSettings({ maxFrameSize: 20_000, enablePush: true });
  assert.deepEqual(http2.getUnpackedSettings(packed), { enablePush: true, maxFrameSize: 20_000 });
});

test('a session runs over any Duplex', async (t) => {
  const [near, far] = duplexPair();
  http2.createServer().on('stream', echo).emit('connection', far);
  const client = connect(t, 'http://anywhere.invalid', { createConnection: () => near });
  const body = randomBytes(200_000);
  assert.deepEqual((await answer(client.request({ ':method': 'PUT' }).end(body))).body, body);
});

test("a response's events run in the async context of its request", async (t) => {
  const storage = new AsyncLocalStorage();
  const client = await pair(t, (stream) => stream.end('x'));
  const seen = (name) =>
    new Promise((resolve) =>
      storage.run(name, () => client.request().on('response', () => resolve(storage.getStore()))),
    );
  assert.deepEqual(await Promise.all([seen('a'), seen('b')]), ['a', 'b']);
});

test('the compatibility API reads a request and writes a response with trailers', async (t) => {
  const server = http2.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    response.setHeader('X-Seen', `${request.method} ${request.url} ${request.socket.remoteAddress}`);
    response.writeHead(201, ['x-list', 'a', 'x-list', 'b']).write(body);
    response.addTrailers({ size: body.length });
    response.end('!');
  });
  const client = connect(t, await listen(t, server));
  const { status, headers, body, trailers } = await answer(
    client.request({ ':method': 'POST', ':path': '/p' }).end('hi'),
  );
  assert.deepEqual(
    [status, headers['x-seen'], headers['x-list'], `${body}`, trailers.size],
    [201, 'POST /p 127.0.0.1', 'a, b', 'hi!', '2'],
  );
});
