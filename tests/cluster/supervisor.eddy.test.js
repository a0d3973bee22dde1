const assert = require('node:assert/strict');
const { execFile, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { needs, run, temporaryFolder } = require('../support/index.js');

const SERVER = `const server = require('node:http').createServer((request, response) => {
  if (request.url === '/spin') for (require('node:fs').writeSync(1, 'spinning\\n'); ; );
  if (request.url === '/slow') process.once('SIGTERM', () => setTimeout(() => response.end('late'), 50)), console.log('waiting');
  else response.end(String(process.pid));
}).listen(0, '127.0.0.1', () => console.log('listening', process.pid, server.address().port));`;

async function supervise(t, count, env = process.env) {
  const script = `${temporaryFolder(t, { 'app.js': SERVER })}/app.js`;
  const child = spawn(process.execPath, [`--cluster=${count}`, script], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  t.after(() => child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (data) => {
      output += data;
      child.emit('output');
    });
  async function waitFor(pattern, times = 1) {
    const matches = () => [...output.matchAll(new RegExp(pattern, 'g'))];
    while (matches().length < times) await once(child, 'output');
    return matches();
  }
  const pids = async (times) => (await waitFor(/listening (\d+) /, times)).map(([, pid]) => Number(pid));
  const [[, port]] = await waitFor(/listening \d+ (\d+)\n/, count);
  const url = `http://127.0.0.1:${port}`;
  const get = async (path = '/') => text((await once(http.get(url + path, { agent: false }), 'response'))[0]);
  return { child, script, url, waitFor, pids, get };
}

const answerers = async (get, times) =>
  new Set((await Promise.all(Array.from({ length: times }, () => get()))).map(Number));

test('every process serves the port', async (t) => {
  const { pids, get } = await supervise(t, 3);
  assert.deepEqual(await answerers(get, 9), new Set(await pids(3)));
});

test('the kernel can deal the connections instead', async (t) => {
  const { pids, get } = await supervise(t, 2, { ...process.env, NODE_CLUSTER_SCHED_POLICY: 'none' });
  const [stopped, running] = await pids(2);
  process.kill(stopped, 'SIGSTOP');
  assert.deepEqual(await answerers(get, 4), new Set([running]));
});

test('a killed process is replaced, and the port stays open meanwhile', async (t) => {
  const { pids, get, waitFor } = await supervise(t, 1);
  process.kill((await pids(1))[0], 'SIGKILL');
  await waitFor(/ended \(SIGKILL\); starting another/);
  assert.equal(Number(await get()), (await pids(2))[1]);
});

test('a program that always crashes is given up, after longer and longer waits', (t) => {
  const folder = temporaryFolder(t, { 'app.js': 'throw new Error("broken")' });
  const { status, stderr } = run(['--cluster=1', `${folder}/app.js`]);
  assert.equal(status, 1);
  assert.deepEqual(stderr.match(/\d+(?= ms)/g), ['100', '200', '400', '800']);
  assert.match(stderr, /giving up: .*app\.js failed to start 5 times in a row \(exit code 1\)/);
});

test('a program that finishes is not started again', (t) => {
  const folder = temporaryFolder(t, { 'app.js': 'console.log(process.argv[2])' });
  const { status, stdout } = run(['--cluster', '2', `${folder}/app.js`, 'word']);
  assert.deepEqual([status, stdout], [0, 'word\nword\n']);
  assert.match(run(['--cluster=many', `${folder}/app.js`]).stderr, /expected 'auto' or a number/);
});

test('SIGHUP replaces every process, unless the new code cannot start', async (t) => {
  const { child, script, pids, get, waitFor } = await supervise(t, 2);
  child.kill('SIGHUP');
  await waitFor(/replaced 2 processes/);
  const successors = new Set((await pids(4)).slice(2));
  fs.writeFileSync(script, 'syntax error');
  child.kill('SIGHUP');
  await waitFor(/the restart is called off/);
  let serving;
  do serving = await answerers(get, 4);
  while (!serving.isSubsetOf(successors)); // The last of the old may not have seen its SIGTERM yet.
  assert.deepEqual(serving, successors);
});

test('SIGTERM lets requests finish', async (t) => {
  const { child, get, waitFor } = await supervise(t, 2);
  const answer = get('/slow');
  await waitFor(/waiting/);
  child.kill('SIGTERM');
  assert.deepEqual(await Promise.all([answer, once(child, 'exit')]), ['late', [0, null]]);
});

test('no process outlives a killed supervisor, not even a busy one', async (t) => {
  const { child, get, waitFor } = await supervise(t, 2);
  const cut = assert.rejects(get('/spin'), { code: 'ECONNRESET' });
  await waitFor(/spinning/);
  child.kill('SIGKILL');
  // 'close' waits for the pipes, which every process holds open.
  await Promise.all([once(child, 'close'), cut]);
});

test('20 rolling restarts under load fail no request', needs('wrk'), async (t) => {
  const { child, url, waitFor } = await supervise(t, 2);
  const report = Promise.withResolvers();
  const wrk = execFile('wrk', ['-t1', '-c16', '-d120s', '--timeout', '30s', url], (_, stdout) =>
    report.resolve(stdout),
  );
  t.after(() => wrk.kill('SIGKILL'));
  for (let round = 1; round <= 20; round++) {
    child.kill('SIGHUP');
    await waitFor(/replaced 2 processes/, round);
  }
  // So that the load also sees the last of the old processes drain.
  const children = () => fs.readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').trim().split(' ');
  while (children().length > 2) await new Promise((resolve) => setTimeout(resolve, 50));
  wrk.kill('SIGINT');
  assert.match(await report.promise, /\d{3,} requests in/);
  assert.doesNotMatch(await report.promise, /Socket errors|Non-2xx/);
});
