const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { channel, hasSubscribers, subscribe, tracingChannel, unsubscribe } = require('node:diagnostics_channel');
const { once } = require('node:events');
const http = require('node:http');
const { test } = require('node:test');

test('a subscriber hears messages until it leaves', () => {
  const heard = [];
  const listen = (...args) => heard.push(args);
  subscribe('sample', listen);
  channel('sample').publish(1);
  assert.deepEqual(
    [unsubscribe('sample', listen), unsubscribe('sample', listen), hasSubscribers('sample')],
    [true, false, false],
  );
  channel('sample').publish(2);
  assert.deepEqual(heard, [[1, 'sample']]);
});

test('a tracing channel marks each step, and binds a store', async () => {
  const [tracing, storage, steps] = [tracingChannel('work'), new AsyncLocalStorage(), []];
  const names = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
  tracing.subscribe(Object.fromEntries(names.map((name) => [name, () => steps.push(name)])));
  tracing.start.bindStore(storage, ({ id }) => id);
  assert.equal(
    tracing.traceSync(() => storage.getStore(), { id: 7 }),
    7,
  );
  assert.deepEqual(steps.splice(0), ['start', 'end']);
  const context = {};
  await assert.rejects(tracing.tracePromise(() => Promise.reject(new Error('boom')), context));
  assert.deepEqual([context.error.message, steps], ['boom', ['start', 'end', 'error', 'asyncStart', 'asyncEnd']]);
});

test('net and http publish on their channels', async (t) => {
  const names = [
    'http.client.request.start',
    'http.client.response.finish',
    'http.server.request.start',
    'net.client.socket',
    'net.server.socket',
  ];
  const heard = [];
  for (const name of names) subscribe(name, () => heard.push(name));
  const server = http.createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const [response] = await once(http.get({ host: '127.0.0.1', port: server.address().port, agent: false }), 'response');
  await once(response.resume(), 'end');
  assert.deepEqual(heard.sort(), names);
});
