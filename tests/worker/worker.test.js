const assert = require('node:assert/strict');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { postMessageToThread, SHARE_ENV, setEnvironmentData, Worker } = require('node:worker_threads');
const { temporaryFolder } = require('../support/index.js');
const { outcome, start } = require('./support.js');

test('a worker gets its data, arguments, options and environment', async () => {
  setEnvironmentData('key', [1]);
  const options = { workerData: { a: 1 }, argv: [5], execArgv: ['--no-deprecation'], env: { ONLY: 1 }, name: 'named' };
  const worker = start(({ parentPort, workerData, getEnvironmentData, threadName, isMainThread }) => {
    parentPort.postMessage([workerData, getEnvironmentData('key'), threadName, isMainThread]);
    parentPort.postMessage([process.argv.slice(2), process.noDeprecation, { ...process.env }]);
    process.exitCode = 3;
  }, options);
  const messages = [
    [{ a: 1 }, [1], 'named', false],
    [['5'], true, { ONLY: '1' }],
  ];
  assert.deepEqual(await outcome(worker), { messages, code: 3 });
  assert.equal(worker.threadId, -1);
});

test('a file, an ES module and a data: URL all run', async (t) => {
  const folder = temporaryFolder(t, {
    'a.cjs': 'process.exit(require.main === module ? 4 : 0)',
    'b.mjs': 'await 0; process.exit(5)',
  });
  const entries = [
    `${folder}/a.cjs`,
    pathToFileURL(`${folder}/b.mjs`),
    new URL('data:text/javascript,process.exit(6)'),
  ];
  assert.deepEqual(await Promise.all(entries.map((entry) => once(new Worker(entry), 'exit'))), [[4], [5], [6]]);
});

test('bad arguments are refused', () => {
  assert.throws(() => new Worker('bare.js'), { code: 'ERR_WORKER_PATH' });
  assert.throws(() => new Worker(1), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => start(() => {}, { execArgv: ['--title=x'] }), { code: 'ERR_WORKER_INVALID_EXEC_ARGV' });
  assert.throws(() => start(() => {}, { workerData: () => {} }), { name: 'DataCloneError' });
});

test('only SHARE_ENV lets a worker change the environment', async () => {
  const change = () => Object.assign(process.env, { FROM_WORKER: 'yes' });
  await once(start(change), 'exit');
  assert.equal(process.env.FROM_WORKER, undefined);
  await once(start(change, { env: SHARE_ENV }), 'exit');
  assert.equal(process.env.FROM_WORKER, 'yes');
});

test('an uncaught error ends only the worker, and keeps its details', async () => {
  const { error, code } = await outcome(
    start(function thrower() {
      throw Object.assign(new RangeError('bad', { cause: new Error('why') }), { code: 'E_BAD' });
    }),
  );
  assert.ok(error instanceof RangeError);
  assert.deepEqual([code, error.message, error.code, error.cause.message], [1, 'bad', 'E_BAD', 'why']);
  assert.match(error.stack, /at thrower/);
});

test('a worker that fills its heap ends alone', async () => {
  const fill = () => {
    for (const kept = []; ; ) kept.push({ kept });
  };
  const { error, code } = await outcome(start(fill, { resourceLimits: { maxOldGenerationSizeMb: 8 } }));
  assert.deepEqual([error.code, code], ['ERR_WORKER_OUT_OF_MEMORY', 1]);
});

test('a stack overflow is an error, at a depth that follows stackSizeMb', async () => {
  function overflow({ parentPort }) {
    let depth = 0;
    const descend = () => descend(depth++) + 1;
    try {
      descend();
    } catch {
      parentPort.postMessage(depth);
    }
  }
  const depthWith = async (stackSizeMb) =>
    (await once(start(overflow, { resourceLimits: { stackSizeMb } }), 'message'))[0];
  assert.ok((await depthWith(4)) > 4 * (await depthWith(0.4)));
});

test('a heap snapshot of a worker is whole', async () => {
  const worker = start(({ parentPort }) => parentPort.ref());
  await once(worker, 'online');
  assert.ok(JSON.parse(await text(await worker.getHeapSnapshot())).snapshot.node_count > 0);
  await worker.terminate();
});

test('terminate ends a worker that spins, one that waits, and their own workers', async () => {
  const beats = new Int32Array(new SharedArrayBuffer(4));
  const worker = start(
    ({ Worker, workerData }) => {
      const spin = 'for (const { workerData: b } = require("node:worker_threads"); ; Atomics.notify(b, 0)) b[0]++;';
      new Worker(spin, { eval: true, workerData });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    },
    { workerData: beats },
  );
  await Atomics.waitAsync(beats, 0, 0).value;
  assert.equal(await worker.terminate(), 1);
  assert.equal(Atomics.wait(beats, 0, Atomics.load(beats, 0), 20), 'timed-out');
});

test('captured streams carry much data both ways, and what is written on exit', async () => {
  const echo = () => {
    process.stdin.pipe(process.stdout);
    process.on('exit', () => console.error('leaving'));
  };
  const worker = start(echo, { stdin: true, stdout: true, stderr: true });
  const line = `${'é'.repeat(999)}\n`;
  for (let i = 0; i < 500; i++) worker.stdin.write(line);
  worker.stdin.end();
  assert.deepEqual(await Promise.all([text(worker.stdout), text(worker.stderr)]), [line.repeat(500), 'leaving\n']);
});

test('a busy worker still tells of its heap and CPU', async () => {
  const worker = start(({ parentPort }) => {
    parentPort.postMessage('blocked');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  });
  await once(worker, 'message');
  assert.ok((await worker.getHeapStatistics()).used_heap_size > 0);
  assert.deepEqual(Object.keys(await worker.cpuUsage()), ['user', 'system']);
  await worker.terminate();
  await assert.rejects(worker.cpuUsage(), { code: 'ERR_WORKER_NOT_RUNNING' });
});

test('postMessageToThread reaches a thread by its id', async () => {
  const worker = start(({ parentPort }) => {
    parentPort.ref();
    process.on('workerMessage', (value, source) => parentPort.postMessage([value, source]));
  });
  const [, [answer]] = await Promise.all([postMessageToThread(worker.threadId, 'hi'), once(worker, 'message')]);
  assert.deepEqual(answer, ['hi', 0]);
  await assert.rejects(postMessageToThread(1e6, 'hi'), { code: 'ERR_WORKER_MESSAGING_FAILED' });
  await worker.terminate();
});
