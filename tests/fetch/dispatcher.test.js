// Loading undici installs its global dispatcher, so these tests have a file to themselves.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const zlib = require('node:zlib');
const { Agent, getGlobalDispatcher, interceptors, MockAgent, setGlobalDispatcher } = require('undici');
const { causedBy, describeRequest, serve } = require('./support');

test('the dispatcher option carries the request, with its settings', async (t) => {
  const dispatcher = new Agent({ localAddress: '127.0.0.2', maxResponseSize: 2000 });
  t.after(() => dispatcher.destroy());
  const origin = await serve(t, (request, response) => {
    if (request.url === '/address')
      response.setHeader('content-encoding', 'gzip').end(zlib.gzipSync(request.socket.remoteAddress));
    else describeRequest(request, response);
  });
  assert.equal(await (await fetch(`${origin}/address`, { dispatcher })).text(), '127.0.0.2');
  for (const body of ['é', Buffer.from('é'), new Blob(['é']), new Blob(['é']).stream()]) {
    assert.equal((await (await fetch(origin, { dispatcher, method: 'POST', body, duplex: 'half' })).json()).body, 'é');
  }
  const tooLong = async () => (await fetch(origin, { dispatcher, method: 'POST', body: 'x'.repeat(3000) })).text();
  await assert.rejects(tooLong(), (error) => error.cause.code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE');
});

test('interceptors work, and a large body arrives whole', async (t) => {
  const agent = new Agent();
  t.after(() => agent.destroy());
  const data = Buffer.alloc(5_000_000, 'abc');
  let attempts = 0;
  const origin = await serve(t, (_, response) => (++attempts < 2 ? response.writeHead(503).end() : response.end(data)));
  const { body } = await fetch(origin, { dispatcher: agent.compose(interceptors.retry({ minTimeout: 1 })) });
  assert.ok(Buffer.concat(await Array.fromAsync(body)).equals(data));
});

test('the global dispatcher is never passed over', async (t) => {
  const origin = await serve(t, () => assert.fail('The request reached the network'));
  const [before, mock] = [getGlobalDispatcher(), new MockAgent()];
  setGlobalDispatcher(mock);
  t.after(() => setGlobalDispatcher(before));
  mock.disableNetConnect();
  mock
    .get(origin)
    .intercept({ path: '/a', method: 'POST', body: 'hi' })
    .reply(201, 'mocked', { headers: { 'set-cookie': ['a=1', 'b=2'] } });
  const response = await fetch(`${origin}/a`, { method: 'POST', body: 'hi' });
  assert.deepEqual(
    [response.status, response.headers.getSetCookie(), await response.text()],
    [201, ['a=1', 'b=2'], 'mocked'],
  );
  await assert.rejects(fetch(`${origin}/b`), causedBy('UND_MOCK_ERR_MOCK_NOT_MATCHED'));
});
