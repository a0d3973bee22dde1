const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { temporaryFolder } = require('../support/index.js');
const { start } = require('./support.js');

const WORKERS = 1000;
const AT_ONCE = 4;

function keepBusy({ parentPort, workerData: { port, file } }) {
  const fs = require('node:fs');
  const net = require('node:net');
  const repeat = (step) => step(() => repeat(step));
  const chatter = (socket) => socket.on('error', () => {}).on('data', (data) => socket.write(data));
  chatter(net.connect(port, '127.0.0.1')).write(Buffer.alloc(20_000));
  const server = net.createServer(chatter).listen(0, '127.0.0.1', () => {
    repeat((again) => net.connect(server.address().port, '127.0.0.1').end('x').on('close', again).resume());
    parentPort.postMessage('busy');
  });
  fs.openSync(file);
  repeat((again) => fs.readFile(file, again));
  repeat((again) => fs.open(file, (_, fd) => fs.close(fd, again)));
  repeat((again) =>
    fs.promises
      .open(file)
      .then((handle) => handle.close())
      .then(again),
  );
  repeat((again) => fs.createReadStream(file).on('close', again).resume());
  repeat((again) => require('node:zlib').gzip('text'.repeat(5000), again));
  repeat((again) => setTimeout(again, 1));
  repeat(setImmediate);
}

const openDescriptors = () => fs.readdirSync('/proc/self/fd').length;

test(`${WORKERS} workers terminated at random moments leave no descriptor behind`, async (t) => {
  const file = `${temporaryFolder(t, { data: 'x'.repeat(100_000) })}/data`;
  const server = net.createServer((socket) => socket.on('error', () => {}).pipe(socket)).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const before = openDescriptors();
  let left = WORKERS;
  async function startAndEnd() {
    while (left-- > 0) {
      const worker = start(keepBusy, { workerData: { port: server.address().port, file } });
      if (Math.random() < 0.7) await once(worker, 'message');
      await sleep(Math.random() * 6);
      assert.equal(await worker.terminate(), 1);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, startAndEnd));
  // This side of each connection, and the last jobs of the pool, close a moment later.
  for (let tries = 0; openDescriptors() > before && tries < 500; tries++) await sleep(10);
  assert.equal(openDescriptors(), before);
});
