const assert = require('node:assert/strict');
const { test } = require('node:test');
const { run } = require('../support/index.js');

const ON_EXIT = "process.on('exit', (code) => console.log('exit', code));";
const IDLE = 'setInterval(() => {}, 1e6);';

// Each row: what it shows, the program, its exit code or signal, its output, and a pattern for stderr.
for (const [name, code, ending, output, complaint = /^$/] of [
  ['exitCode is used at the end', `${ON_EXIT} process.exitCode = '3'`, 3, 'exit 3'],
  ['exit skips what is scheduled', `${ON_EXIT} process.nextTick(console.log, 'no'); process.exit(4)`, 4, 'exit 4'],
  ['an exit listener may change the code', "process.on('exit', () => { process.exitCode = 5; })", 5, ''],
  [
    'beforeExit may revive the loop',
    `${ON_EXIT} process.once('beforeExit', () => setImmediate(console.log, 'more'))`,
    0,
    'more\nexit 0',
  ],
  ['exit skips beforeExit', "process.on('beforeExit', console.log); process.exit()", 0, ''],
  [
    'an uncaught error is printed',
    `${ON_EXIT} setImmediate(() => { throw new TypeError('boom'); })`,
    1,
    'exit 1',
    /TypeError: boom\n +at /,
  ],
  [
    'a handler gets the error and its origin',
    "process.on('uncaughtException', console.log); throw 1",
    0,
    '1 uncaughtException',
  ],
  [
    'a monitor does not save the process',
    "process.on('uncaughtExceptionMonitor', (e) => console.log(e)); throw 'boom'",
    1,
    'boom',
    /boom/,
  ],
  [
    'a failing handler',
    "process.on('uncaughtException', () => { throw new Error('again'); }); throw 1",
    7,
    '',
    /again/,
  ],
  [
    'a capture callback comes before listeners',
    "process.on('uncaughtException', console.error); process.setUncaughtExceptionCaptureCallback(console.log); throw 1",
    0,
    '1',
  ],
  ['an unhandled rejection is fatal', 'Promise.reject(42)', 1, '', /ERR_UNHANDLED_REJECTION/],
  [
    'a rejection handled in a tick is not',
    'const p = Promise.reject(1); process.nextTick(() => p.catch(console.log))',
    0,
    '1',
  ],
  [
    'a late handler is reported',
    `process.on('unhandledRejection', (reason, p) => setImmediate(() => p.catch(console.log)));
    process.on('rejectionHandled', () => console.log('late')); Promise.reject(1)`,
    0,
    '1\nlate',
  ],
  [
    'a listener takes over a signal',
    `${IDLE} process.on('SIGTERM', (name) => process.exit(console.log(name))); process.kill(process.pid)`,
    0,
    'SIGTERM',
  ],
  [
    'with no listener left, a signal kills',
    `${IDLE} process.on('SIGHUP', console.log).off('SIGHUP', console.log); process.kill(process.pid, 'SIGHUP')`,
    'SIGHUP',
    '',
  ],
  ['a signal listener keeps nothing alive', "process.on('SIGINT', console.log)", 0, ''],
]) {
  test(name, () => {
    const { status, signal, stdout, stderr } = run(['-e', code]);
    assert.deepEqual([status ?? signal, stdout.trim()], [ending, output]);
    assert.match(stderr, complaint);
  });
}

test('--unhandled-rejections chooses the outcome', () => {
  for (const [mode, ...expected] of [
    ['none', 0, false],
    ['warn', 0, true],
    ['warn-with-error-code', 1, true],
    ['strict', 1, true],
  ]) {
    const { status, stderr } = run([`--unhandled-rejections=${mode}`, '-e', "Promise.reject(new Error('boom'))"]);
    assert.deepEqual([status, stderr.includes('boom')], expected, mode);
  }
});

test('a top-level await that never settles exits with 13', () => {
  assert.equal(run(['--input-type=module', '-e', 'await new Promise(() => {})']).status, 13);
});

test('bad exit codes and signals are refused', () => {
  assert.throws(() => Reflect.set(process, 'exitCode', 'soon'), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => process.kill(process.pid, 'SIGNONE'), { code: 'ERR_UNKNOWN_SIGNAL' });
  assert.throws(() => process.on('SIGKILL', assert.fail), { code: 'EINVAL' });
});
