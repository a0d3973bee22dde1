const assert = require('node:assert/strict');
const cluster = require('node:cluster');
const dgram = require('node:dgram');
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { temporaryFolder } = require('../support/index.js');

cluster.setupPrimary({ exec: `${__dirname}/fixtures/worker.js`, args: ['argument'] });

async function forkTwo(t, env) {
  const workers = [cluster.fork(env), cluster.fork(env)];
  t.after(() => new Promise((resolve) => cluster.disconnect(resolve)));
  const [[first], [second]] = await Promise.all(workers.map((worker) => once(worker, 'listening')));
  assert.deepEqual(first, second);
  return { workers, address: first };
}

async function assertTakesTurns(workers, ...where) {
  const answers = [];
  for (let i = 0; i < 4; i++) answers.push(Number(await text(net.connect(...where))));
  assert.deepEqual(
    answers.sort((a, b) => a - b),
    workers.flatMap(({ id }) => [id, id]),
  );
}

test('workers take turns on a TCP port', async (t) => {
  const { workers, address } = await forkTwo(t, { LISTEN: '{"port":0,"host":"127.0.0.1"}' });
  assert.deepEqual([address.address, address.addressType], ['127.0.0.1', 4]);
  await assertTakesTurns(workers, address.port, '127.0.0.1');
});

test('workers take turns on a Unix socket', async (t) => {
  const path = `${temporaryFolder(t)}/socket`;
  await assertTakesTurns((await forkTwo(t, { LISTEN: JSON.stringify({ path }) })).workers, path);
});

test('workers share a UDP port', async (t) => {
  const { workers, address } = await forkTwo(t, { UDP: '1' });
  const client = dgram.createSocket('udp4');
  client.send('ping', address.port, '127.0.0.1');
  const [worker, message] = await once(cluster, 'message');
  client.close();
  assert.ok(workers.includes(worker));
  assert.equal(message, 'ping');
});

test('a taken port is an error in the worker', async (t) => {
  const holder = net.createServer().listen(0, '127.0.0.1');
  t.after(() => holder.close());
  await once(holder, 'listening');
  const worker = cluster.fork({ LISTEN: JSON.stringify({ port: holder.address().port, host: '127.0.0.1' }) });
  assert.deepEqual(await once(worker, 'message'), ['EADDRINUSE', undefined]);
  worker.kill();
  assert.deepEqual(await once(worker, 'exit'), [null, 'SIGTERM']);
  assert.equal(worker.exitedAfterDisconnect, false);
});

test('a worker answers messages, and leaves when it is disconnected', async () => {
  const worker = cluster.fork();
  worker.send('who');
  assert.deepEqual((await once(worker, 'message'))[0], { id: worker.id, argument: 'argument' });
  assert.deepEqual(await once(worker.disconnect(), 'exit'), [0, null]);
  assert.deepEqual([worker.exitedAfterDisconnect, worker.isDead()], [true, true]);
});
