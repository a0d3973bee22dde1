const assert = require('node:assert/strict');
const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

const storage = new AsyncLocalStorage();

/** The store that is current when `start` calls back. */
const storeAfter = (value, start) =>
  new Promise((resolve) => storage.run(value, start, () => resolve(storage.getStore())));

async function portOf(t, server) {
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

for (const [name, start] of Object.entries({
  tick: process.nextTick,
  microtask: queueMicrotask,
  timer: setTimeout,
  immediate: setImmediate,
  promise: (done) => Promise.resolve().then(done),
  thenable: async (done) => done(await Object.fromEntries([['then', setImmediate]])),
  'file callback': (done) => fs.readFile(__filename, done),
  'file promise': (done) => fs.promises.stat(__filename).then(done),
  'file stream': (done) => fs.createReadStream(__filename).resume().on('close', done),
  lookup: (done) => require('node:dns').lookup('localhost', done),
  hash: (done) => require('node:crypto').pbkdf2('a', 'b', 1, 8, 'sha256', done),
  compression: (done) => require('node:zlib').gzip('text', done),
  child: (done) => require('node:child_process').execFile('true', done),
  worker: (done) => new Worker('', { eval: true }).on('exit', done),
})) {
  test(`a store crosses a ${name}, beside another`, async () => {
    assert.deepEqual(await Promise.all([storeAfter(1, start), storeAfter(2, start)]), [1, 2]);
  });
}

test('requests that share a connection keep their own stores', async (t) => {
  const port = await portOf(
    t,
    http.createServer((_, response) => response.end('ok')),
  );
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  const get = (done) => http.get({ port, host: '127.0.0.1', agent }, (response) => response.resume().on('end', done));
  assert.deepEqual(await Promise.all([1, 2, 3].map((value) => storeAfter(value, get))), [1, 2, 3]);
  const load = (done) =>
    fetch(`http://127.0.0.1:${port}`)
      .then((response) => response.text())
      .then(done);
  assert.deepEqual([await storeAfter(4, load), await storeAfter(5, load)], [4, 5]);
});

test('a write that has to wait calls back with the store of its writer', async (t) => {
  const port = await portOf(
    t,
    net.createServer((peer) => peer.resume()),
  );
  let socket;
  assert.equal(
    await storeAfter('dialler', (done) => {
      socket = net.connect(port, '127.0.0.1', done);
    }),
    'dialler',
  );
  t.after(() => socket.end());
  assert.equal(await storeAfter('writer', (done) => socket.write(Buffer.alloc(32 << 20), done)), 'writer');
});

test('run nests, exit hides, and a throw restores', () => {
  const other = new AsyncLocalStorage({ defaultValue: 'default' });
  storage.run(1, () => {
    assert.deepEqual(
      other.run(2, () => [storage.getStore(), other.getStore()]),
      [1, 2],
    );
    assert.equal(
      storage.exit(() => storage.getStore()),
      undefined,
    );
    assert.throws(() => storage.run(3, assert.fail));
    assert.deepEqual([storage.getStore(), other.getStore()], [1, 'default']);
  });
});

test('disable reaches callbacks that are already scheduled', async () => {
  assert.equal(await storeAfter(1, (done) => storage.disable(setImmediate(done))), undefined);
});

test('a snapshot, a bound function and a resource bring their store along', () => {
  const read = () => storage.getStore();
  const [snapshot, bound, resource] = storage.run('then', () => [
    AsyncLocalStorage.snapshot(),
    AsyncResource.bind(read),
    new AsyncResource('Job'),
  ]);
  assert.deepEqual(
    storage.run('now', () => [snapshot(read), bound(), resource.runInAsyncScope(read), read()]),
    ['then', 'then', 'then', 'now'],
  );
});
