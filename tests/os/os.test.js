const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const os = require('node:os');
const { test } = require('node:test');
const { run } = require('../support');

const ask = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' }).trim();

test('facts agree with the system', () => {
  assert.equal(ask('uname', '-snrm'), [os.type(), os.hostname(), os.release(), os.machine()].join(' '));
  assert.equal(os.userInfo().uid, Number(ask('id', '-u')));
  assert.ok(os.freemem() > 0 && os.freemem() <= os.totalmem());
  assert.ok(os.cpus().length >= os.availableParallelism());
  assert.equal(navigator.hardwareConcurrency, os.availableParallelism());
  assert.equal(os.networkInterfaces().lo[0].cidr, '127.0.0.1/8');
  assert.deepEqual([os.constants.signals.SIGKILL, os.constants.errno.ENOENT], [9, 2]);
});

test('folders follow the environment, and priority can be lowered', () => {
  const script = 'os.setPriority(19); [os.tmpdir(), os.homedir(), os.getPriority()].join()';
  assert.equal(run(['-p', script], { env: { TMPDIR: '/t/', HOME: '/h' } }).stdout, '/t,/h,19\n');
  assert.throws(() => os.getPriority(2 ** 31 - 1), { code: 'ERR_SYSTEM_ERROR', syscall: 'uv_os_getpriority' });
});
