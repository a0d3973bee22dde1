const assert = require('node:assert/strict');
const { on, once } = require('node:events');
const { Session } = require('node:inspector/promises');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { temporaryFolder } = require('../support/index.js');

async function holdWorker(t) {
  const session = new Session();
  session.connect();
  t.after(() => session.disconnect());
  await session.post('NodeWorker.enable', { waitForDebuggerOnStart: true });
  const code = "require('node:worker_threads').parentPort.postMessage(globalThis.planted);";
  const worker = new Worker(`${temporaryFolder(t, { 'job.js': code })}/job.js`);
  const [{ params }] = await once(session, 'NodeWorker.attachedToWorker');
  return { session, worker, ...params };
}

test('a client holds a new worker, pauses it at its first line, changes it and lets it go', async (t) => {
  const { session, worker, sessionId, workerInfo, waitingForDebugger } = await holdWorker(t);
  assert.deepEqual([waitingForDebugger, workerInfo.url.endsWith('/job.js')], [true, true]);
  const send = (method, params) =>
    session.post('NodeWorker.sendMessageToWorker', { sessionId, message: JSON.stringify({ id: 1, method, params }) });
  const messages = on(session, 'NodeWorker.receivedMessageFromWorker');
  send('Debugger.enable');
  send('Runtime.runIfWaitingForDebugger');
  for await (const [{ params }] of messages) if (JSON.parse(params.message).method === 'Debugger.paused') break;
  const ending = Promise.all([once(worker, 'message'), once(session, 'NodeWorker.detachedFromWorker')]);
  const alive = setInterval(() => {}, 1000);
  t.after(() => clearInterval(alive));
  send('Runtime.evaluate', { expression: 'globalThis.planted = "é\\n"' });
  send('Debugger.resume');
  const [[planted], [{ params }]] = await ending;
  assert.deepEqual([planted, params], ['é\n', { sessionId }]);
});

test('a held worker can be terminated', async (t) => {
  const { worker } = await holdWorker(t);
  await worker.terminate();
  assert.equal(worker.threadId, -1);
});
