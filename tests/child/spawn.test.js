const assert = require('node:assert/strict');
const { exec, execFile, execFileSync, execSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { readAll } = require('../net/support.js');
const { temporaryFolder } = require('../support/index.js');

test('arguments, environment, folder and extra pipes reach the child', async (t) => {
  const cwd = temporaryFolder(t);
  const script = 'echo "$1 $WORD $PWD" >&3; cat; exit 3';
  const child = spawn('sh', ['-c', script, 'sh', 'a b;$é'], { cwd, env: { WORD: 'w' }, stdio: Array(4).fill('pipe') });
  child.stdin.end('input');
  const [extra, output, ending] = await Promise.all([
    readAll(child.stdio[3]),
    readAll(child.stdout),
    once(child, 'close'),
  ]);
  assert.deepEqual([extra, output, ending], [`a b;$é w ${cwd}\n`, 'input', [3, null]]);
});

test('a missing program is an event, and leaks no descriptor', async () => {
  const fail = async () => {
    const child = spawn('eddy-no-such-program', ['x']);
    const closed = new Promise((resolve) => child.on('close', resolve));
    const [error] = await once(child, 'error');
    assert.deepEqual([error.code, error.syscall, error.spawnargs], ['ENOENT', 'spawn eddy-no-such-program', ['x']]);
    assert.equal(await closed, -2);
  };
  await fail();
  const before = fs.readdirSync('/proc/self/fd').length;
  await fail();
  assert.equal(fs.readdirSync('/proc/self/fd').length, before);
});

test("one child's output can be another's input", async () => {
  const first = spawn('echo', ['shout']);
  assert.equal(await readAll(spawn('tr', ['a-z', 'A-Z'], { stdio: [first.stdout] }).stdout), 'SHOUT\n');
});

test('a script with no #! line runs in the shell', (t) => {
  const script = `${temporaryFolder(t, { script: 'echo "$1"' })}/script`;
  fs.chmodSync(script, 0o755);
  assert.equal(execFileSync(script, ['ran'], { encoding: 'utf8' }), 'ran\n');
});

test('kill, a timeout and a signal each end the child', async () => {
  const killed = spawn('cat');
  assert.equal(killed.kill('SIGKILL'), true);
  assert.deepEqual(await once(killed, 'exit'), [null, 'SIGKILL']);
  assert.equal(killed.kill(), false);
  await assert.rejects(promisify(execFile)('cat', { timeout: 1 }), { killed: true, signal: 'SIGTERM' });
  await assert.rejects(promisify(execFile)('cat', { signal: AbortSignal.abort() }), { name: 'AbortError' });
});

test('exec reports a failure with its output, and stops at maxBuffer', async () => {
  await assert.rejects(promisify(exec)('echo out; echo err >&2; exit 2'), {
    code: 2,
    stdout: 'out\n',
    stderr: 'err\n',
  });
  await assert.rejects(promisify(exec)('echo 123456', { maxBuffer: 3 }), {
    code: 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER',
    stdout: '123',
  });
});

test('the sync forms pass large input, and report limits and failures', () => {
  const input = Buffer.alloc(3e6, 'abc');
  assert.ok(spawnSync('cat', { input, maxBuffer: Infinity }).stdout.equals(input));
  assert.equal(spawnSync('yes').error.code, 'ENOBUFS');
  assert.equal(spawnSync('sleep', ['60'], { timeout: 1 }).error.code, 'ETIMEDOUT');
  const { error, ...rest } = spawnSync('eddy-no-such-program');
  assert.equal(error.code, 'ENOENT');
  assert.deepEqual(rest, { status: null, signal: null, output: null, pid: 0, stdout: undefined, stderr: undefined });
  assert.throws(() => execSync('exit 4'), { status: 4, message: 'Command failed: exit 4' });
});

test('a NUL in a command is refused', () => {
  for (const args of [['a\0'], ['a', ['\0']], ['a', { cwd: '\0' }], ['a', { env: { A: '\0' } }]]) {
    assert.throws(() => spawn(...args), { code: 'ERR_INVALID_ARG_VALUE' });
  }
});
