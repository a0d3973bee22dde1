const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

function busyWorker() {
  const { spawn } = require('node:child_process');
  const server = require('node:net').createServer((socket) => socket.end(Buffer.alloc(2e7)));
  server.listen(0, '127.0.0.1', () => {
    require('node:net').connect(server.address().port, '127.0.0.1', () => {
      require('node:worker_threads').parentPort.postMessage('busy');
      for (let i = 0; i < 50; i++) spawn('true', { stdio: ['pipe', 'pipe', 'pipe', 'ipc'] });
    });
  });
}

function openSockets() {
  const isSocket = (fd) => fs.statSync(`/proc/self/fd/${fd}`, { throwIfNoEntry: false })?.isSocket();
  return fs.readdirSync('/proc/self/fd').filter(isSocket).length;
}

test('a worker that is ended amid spawning and writing leaves no socket open', async () => {
  const before = openSockets();
  for (let i = 0; i < 5; i++) {
    const worker = new Worker(`(${busyWorker})()`, { eval: true });
    await once(worker, 'message');
    await worker.terminate();
  }
  assert.equal(openSockets(), before);
});
