const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { run, temporaryFolder } = require('../support/index.js');

async function start(t, code, ...flags) {
  const file = `${temporaryFolder(t, { 'app.js': code })}/app.js`;
  const child = spawn(process.execPath, [...flags, file]);
  t.after(() => child.kill('SIGKILL'));
  return { pid: String(child.pid), file, line: `${await once(child.stdout, 'data')}`.trim() };
}

const examine = (pid) => JSON.parse(run(['doctor', pid, '--json']).stdout);

const IDLE = `setInterval(() => {}, 60000);
setTimeout(() => {}, 70000).unref();
const server = require('net').createServer().listen(0, '127.0.0.1', () => console.log(server.address().port));`;

test('an idle process shows what keeps it alive', async (t) => {
  const { pid, line: port } = await start(t, IDLE);
  const report = examine(pid);
  assert.equal(report.state, 'idle');
  assert.deepEqual(report.keptAliveBy, [
    { kind: 'TCP server', detail: `127.0.0.1:${port}`, count: 1 },
    { kind: 'interval', detail: '60000 ms', count: 1 },
  ]);
  assert.deepEqual(
    report.lanes.map(({ name }) => name),
    ['files', 'dns', 'cpu'],
  );
  assert.ok(report.heap.used > 0 && report.loop.utilization < 1);
  assert.match(run(['doctor', pid]).stdout, new RegExp(`Kept alive by\n  TCP server 127.0.0.1:${port}\n`));
});

test('under --doctor it also shows where each was made', async (t) => {
  const { pid, file } = await start(t, IDLE, '--doctor');
  assert.equal(examine(pid).keptAliveBy.find(({ kind }) => kind === 'interval').createdAt, `${file}:1`);
});

test('a blocked process shows its stack, and goes on', async (t) => {
  const { pid, file } = await start(t, "setInterval(function spin() {\n console.log('in');\n for (;;);\n}, 5);");
  for (let i = 0; i < 2; i++) {
    const { state, phase, stack } = examine(pid);
    assert.deepEqual([state, phase, stack[0]], ['blocked', 'timers', `spin (${file}:3)`]);
  }
});

test('a process inside a native call shows the binding', async (t) => {
  const { pid } = await start(t, "setImmediate(() => { console.log('in'); require('fs').readFileSync(0); });");
  const { state, nativeCall } = examine(pid);
  assert.equal(state, 'blocked');
  assert.match(nativeCall, /^\w+\.read/);
});

test('a process that is not Eddy gets no signal', async (t) => {
  const child = spawn('cat');
  t.after(() => child.kill());
  const { status, stderr } = run(['doctor', String(child.pid)]);
  assert.equal(status, 1);
  assert.match(stderr, /\(cat\) is not Eddy/);
  assert.match(fs.readFileSync(`/proc/${child.pid}/status`, 'utf8'), /SigPnd:\s+0+\nShdPnd:\s+0+\n/);
  child.stdin.write('alive');
  assert.equal(`${await once(child.stdout, 'data')}`, 'alive');
});

test("another user's process is refused", { skip: process.geteuid() !== 0 && 'needs root' }, async (t) => {
  const { pid } = await start(t, `process.setuid(65534);\n${IDLE}`);
  const { status, stderr } = run(['doctor', pid]);
  assert.equal(status, 1);
  assert.match(stderr, /belongs to another user/);
});

test('a missing or malformed id is explained', () => {
  assert.match(run(['doctor', '99999999']).stderr, /there is no process 99999999/);
  assert.match(run(['doctor', 'soon']).stderr, /usage: eddy doctor PID/);
});
