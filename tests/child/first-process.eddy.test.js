const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { needs } = require('../support/index.js');

const NAMESPACE = ['--user', '--map-root-user', '--pid', '--kill-child'];
const isAllowed = spawnSync('unshare', [...NAMESPACE, 'true']).status === 0;
const options = { skip: needs('unshare').skip || (!isAllowed && 'the system refuses a process namespace') };

function runAsFirst(t, main) {
  const outer = spawn('unshare', [...NAMESPACE, process.execPath, '-e', `(${main})()`], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  t.after(() => outer.kill('SIGKILL'));
  return outer;
}

const childOf = ({ pid }) => Number(fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'latin1'));

for (const [signal, code] of Object.entries({ SIGTERM: 143, SIGINT: 130 })) {
  test(`as PID 1, ${signal} ends a busy process`, options, async (t) => {
    const outer = runAsFirst(t, () => {
      console.log(process.pid);
      for (;;);
    });
    assert.equal(`${await once(outer.stdout, 'data')}`, '1\n');
    process.kill(childOf(outer), signal);
    assert.deepEqual(await once(outer, 'exit'), [code, null]);
  });
}

test('as PID 1, a handler that raises the signal again ends the process', options, async (t) => {
  const outer = runAsFirst(t, () => {
    process.once('SIGTERM', () => process.kill(process.pid, 'SIGTERM'));
    process.stdin.resume();
    console.log('ready');
  });
  await once(outer.stdout, 'data');
  process.kill(childOf(outer), 'SIGTERM');
  assert.deepEqual(await once(outer, 'exit'), [143, null]);
});

test("as PID 1, orphans are reaped and the program's own children keep their exit codes", options, async (t) => {
  const outer = runAsFirst(t, () => {
    require('node:child_process').exec('sleep 0.05 >/dev/null 2>&1 & echo $!; exit 7', (error, orphan) => {
      // A zombie still takes a signal.
      const poll = setInterval(() => {
        try {
          process.kill(Number(orphan), 0);
        } catch (gone) {
          clearInterval(poll);
          console.log(error.code, gone.code);
        }
      }, 5);
    });
  });
  assert.equal(`${await once(outer.stdout, 'data')}`, '7 ESRCH\n');
});
