const assert = require('node:assert/strict');
const {
  AsyncResource,
  createHook,
  executionAsyncId,
  executionAsyncResource,
  triggerAsyncId,
} = require('node:async_hooks');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const { run } = require('../support/index.js');

/** Maps the id of each new resource to its type, its trigger and the hooks that it has had. */
function record(t) {
  const resources = new Map();
  const note = (event) => (id) => resources.get(id)?.events.push(event);
  const init = (id, type, trigger) => resources.set(id, { type, trigger, events: [] });
  const hook = createHook({ init, before: note('before'), after: note('after'), destroy: note('destroy') }).enable();
  t.after(() => hook.disable());
  return resources;
}

const idOfCallback = (start) => new Promise((resolve) => start(() => resolve(executionAsyncId())));

for (const [type, start] of Object.entries({
  TickObject: process.nextTick,
  Microtask: queueMicrotask,
  Timeout: setTimeout,
  Immediate: setImmediate,
  FSREQCALLBACK: (done) => fs.access(__filename, done),
  PBKDF2REQUEST: (done) => require('node:crypto').pbkdf2('a', 'b', 1, 8, 'sha256', done),
})) {
  test(`a ${type} is entered, left and destroyed`, async (t) => {
    const resources = record(t);
    const trigger = executionAsyncId();
    const id = await idOfCallback(start);
    for (let turns = 0; turns < 3; turns++) await turn();
    assert.deepEqual(resources.get(id), { type, trigger, events: ['before', 'after', 'destroy'] });
  });
}

test('a socket triggers its requests', async (t) => {
  const resources = record(t);
  const server = net.createServer((peer) => peer.resume()).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const socket = new net.Socket();
  const connect = resources.get(await idOfCallback((done) => socket.connect(server.address().port, '127.0.0.1', done)));
  assert.deepEqual([connect.type, resources.get(connect.trigger).type], ['TCPCONNECTWRAP', 'TCPWRAP']);
  await once(socket.end(Buffer.alloc(32 << 20)).resume(), 'close');
  const types = [...resources.values()].map(({ type }) => type);
  assert.ok(types.includes('WRITEWRAP') && types.includes('SHUTDOWNWRAP'));
});

test('a promise is triggered by the one that it follows', async (t) => {
  const resources = record(t);
  const ids = () => [executionAsyncId(), triggerAsyncId()];
  const [[first], [second, trigger]] = await Promise.resolve()
    .then(ids)
    .then((outer) => [outer, ids()]);
  assert.deepEqual([resources.get(second).type, trigger], ['PROMISE', first]);
});

test('an AsyncResource is current inside its scope only', () => {
  const resource = new AsyncResource('Job', { triggerAsyncId: 7 });
  const inside = resource.runInAsyncScope(() => [executionAsyncResource(), executionAsyncId(), triggerAsyncId()]);
  assert.deepEqual(inside, [resource, resource.asyncId(), 7]);
  assert.throws(() => resource.runInAsyncScope(assert.fail));
  assert.notEqual(executionAsyncId(), resource.asyncId());
});

test('an error in a hook is fatal, but a stack overflow can be caught', () => {
  const withHook = (init, code) => run(['-e', `async_hooks.createHook({ init() { ${init} } }).enable(); ${code}`]);
  assert.equal(withHook('throw 1', "process.on('uncaughtException', () => {}); setImmediate(() => {})").status, 1);
  const dive = 'function dive() { new Promise(() => {}); dive(); } try { dive(); } catch { process.exit(42); }';
  assert.equal(withHook('', dive).status, 42);
});

test('a native resource that is never closed is destroyed once collected', () => {
  const code = `let channel;
    const init = (id, type) => { if (type === 'DNSCHANNEL') channel = id; };
    const { Resolver } = dns;
    async_hooks.createHook({ init, destroy: (id) => id === channel && process.exit(42) }).enable();
    new Resolver().getServers();
    setInterval(gc, 1);`;
  assert.equal(run(['--expose-gc', '-e', code]).status, 42);
});
