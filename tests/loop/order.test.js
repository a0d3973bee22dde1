const assert = require('node:assert/strict');
const { test } = require('node:test');
const { run } = require('../support/index.js');

/** What a fresh program passes to `log`, in order. */
function logOf(program) {
  const { stdout, stderr } = run(['-e', `(${program})((word) => console.log(word))`]);
  assert.equal(stderr, '');
  return stdout.trim().split('\n').join(' ');
}

test('after I/O come ticks, microtasks, immediates, then timers', () => {
  const log = logOf((log) =>
    require('node:fs').stat('.', () => {
      setTimeout(log, 0, 'timer');
      setImmediate(log, 'immediate');
      queueMicrotask(() => log('microtask'));
      process.nextTick(log, 'tick');
    }),
  );
  assert.equal(log, 'tick microtask immediate timer');
});

test('each queue runs dry before the other starts', () => {
  const log = logOf((log) => {
    Promise.resolve().then(() => {
      process.nextTick(log, 'late-tick');
      queueMicrotask(() => log('inner-microtask'));
    });
    process.nextTick(() => process.nextTick(log, 'inner-tick'));
  });
  assert.equal(log, 'inner-tick inner-microtask late-tick');
});

for (const schedule of ['setTimeout', 'setImmediate']) {
  test(`the queues run between two callbacks of ${schedule}`, () => {
    const log = logOf(`(log) => {
      ${schedule}(() => { queueMicrotask(() => log('microtask')); process.nextTick(log, 'tick'); });
      ${schedule}(() => log('second'));
    }`);
    assert.equal(log, 'tick microtask second');
  });

  test(`a handled error in ${schedule} does not lose the next callback`, () => {
    const log = logOf(`(log) => {
      process.on('uncaughtException', log);
      ${schedule}(() => { throw 'thrown'; });
      ${schedule}(() => log('second'));
    }`);
    assert.equal(log, 'thrown second');
  });
}

test('close callbacks follow immediates', () => {
  const log = logOf((log) => {
    const server = require('node:net').createServer((socket) => {
      socket.destroy().on('close', () => log('close'));
      setImmediate(log, 'immediate');
      server.close();
    });
    server.listen(0, '127.0.0.1', () => require('node:net').connect(server.address().port, '127.0.0.1'));
  });
  assert.equal(log, 'immediate close');
});

test('an error handler that keeps throwing from ticks does not starve the loop', () => {
  const log = logOf((log) => {
    const fail = () => process.nextTick(JSON.parse, '{');
    process.on('uncaughtException', fail);
    fail();
    setImmediate(() => process.exit(log('reached')));
  });
  assert.equal(log, 'reached');
});

test('only ref’d timers keep the loop alive, but the others fire while it lives', () => {
  const log = logOf((log) => {
    setInterval(log, 1e6, 'never').unref();
    setTimeout(log, 1, 'unrefed').unref();
    setTimeout(log, 20, 'refed').unref().ref();
  });
  assert.equal(log, 'unrefed refed');
});
