const assert = require('node:assert/strict');
const { on, once } = require('node:events');
const { test } = require('node:test');
const vm = require('node:vm');
const { locks, moveMessagePortToContext, receiveMessageOnPort, Worker } = require('node:worker_threads');

test('messages wait for a listener, keep their order, and come before the close', async () => {
  const { port1, port2 } = new MessageChannel();
  const sent = Array.from({ length: 3000 }, (_, i) => (i % 3 === 0 ? { i } : i % 3 === 1 ? { other: `${i}` } : [i]));
  for (const message of sent) port1.postMessage(message);
  port1.close();
  const received = [];
  port2.on('message', (message) => received.push(message));
  await once(port2, 'close');
  assert.deepEqual(received, sent);
});

test('microtasks run between messages', async () => {
  const { port1, port2 } = new MessageChannel();
  const order = [];
  port2.on('message', (name) => {
    order.push(name);
    queueMicrotask(() => order.push(`after ${name}`));
  });
  port1.postMessage('a');
  port1.postMessage('b');
  port1.close();
  await once(port2, 'close');
  assert.deepEqual(order, ['a', 'after a', 'b', 'after b']);
});

test('a port travels with the messages that wait for it', async () => {
  const carrier = new MessageChannel();
  const { port1, port2 } = new MessageChannel();
  port1.postMessage({ early: true });
  assert.throws(() => carrier.port1.postMessage(port2), { name: 'DataCloneError' });
  carrier.port1.postMessage(port2, [port2]);
  const event = await new Promise((resolve) => carrier.port2.addEventListener('message', resolve));
  assert.deepEqual(event.ports, [event.data]);
  assert.deepEqual(receiveMessageOnPort(event.data), { message: { early: true } });
  assert.equal(receiveMessageOnPort(event.data), undefined);
  carrier.port1.close();
});

test('a port that feeds itself does not starve the loop', async () => {
  const { port1, port2 } = new MessageChannel();
  port2.on('message', () => port1.postMessage(0));
  port1.postMessage(0);
  await once(port2, 'message');
  await new Promise(setImmediate);
  port1.close();
  await once(port2, 'close');
});

test('a broadcast reaches other threads, and not its sender', async () => {
  const channel = new BroadcastChannel('news');
  const events = on(channel, 'message');
  const code = `const c = new BroadcastChannel('news');
    c.onmessage = ({ data }) => { c.postMessage(data + 1); c.close(); };
    c.postMessage('ready');`;
  new Worker(code, { eval: true });
  assert.equal((await events.next()).value[0].data, 'ready');
  channel.postMessage(1);
  assert.equal((await events.next()).value[0].data, 2);
  channel.close();
});

test('a lock is shared by threads', async () => {
  const code = `const { locks, parentPort } = require('node:worker_threads');
    locks.request('file', () => new Promise((release) => parentPort.once('message', release).postMessage('held')));`;
  const worker = new Worker(code, { eval: true });
  await once(worker, 'message');
  assert.equal(await locks.request('file', { ifAvailable: true }, (lock) => lock), null);
  const waiting = locks.request('file', { mode: 'shared' }, (lock) => lock.mode);
  assert.deepEqual(
    (await locks.query()).pending.map(({ name }) => name),
    ['file'],
  );
  worker.postMessage('release');
  assert.equal(await waiting, 'shared');
});

test('a port moved to a context gives it only objects of its own', async () => {
  const { port1, port2 } = new MessageChannel();
  const context = vm.createContext();
  context.port = moveMessagePortToContext(port2, context);
  const code = 'port.onmessage = ({ data }) => port.postMessage([port, data].map((each) => each instanceof Object))';
  vm.runInContext(`${code}; port.start()`, context);
  port1.postMessage({});
  assert.deepEqual(await once(port1, 'message'), [[true, true]]);
  port1.close();
});
