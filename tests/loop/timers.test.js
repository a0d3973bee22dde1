const assert = require('node:assert/strict');
const { test } = require('node:test');
const timers = require('node:timers/promises');
const { promisify } = require('node:util');

test('timers of one duration fire in order, with their arguments, unless cleared', async () => {
  const fired = [];
  const [, byObject, byNumber] = [1, 2, 3, 4].map((n) => setTimeout((...args) => fired.push(args), 1, n, 'x'));
  clearTimeout(byObject);
  clearTimeout(Number(byNumber));
  clearImmediate(setImmediate(() => fired.push('immediate')));
  await timers.setTimeout(1);
  assert.deepEqual(fired, [
    [1, 'x'],
    [4, 'x'],
  ]);
});

test('refresh moves a timer behind its peers, and revives one that has fired', async () => {
  const fired = [];
  const first = setTimeout(() => fired.push('first'), 5);
  setTimeout(() => fired.push('second'), 5);
  first.refresh();
  await timers.setTimeout(5);
  assert.equal(first.refresh(), first);
  await timers.setTimeout(5);
  assert.deepEqual(fired, ['second', 'first', 'first']);
});

test('an interval may clear itself', async () => {
  let count = 0;
  await new Promise((resolve) => {
    setInterval(function () {
      if (++count === 3) resolve(clearInterval(this));
    }, 1);
  });
  await timers.setTimeout(5);
  assert.equal(count, 3);
});

test('ref and unref show in hasRef and in the active resources', () => {
  const active = () => process.getActiveResourcesInfo().filter((type) => type === 'Timeout').length;
  const before = active();
  const timer = setTimeout(assert.fail, 1e6);
  assert.deepEqual([timer.hasRef(), active()], [true, before + 1]);
  assert.deepEqual([timer.unref().unref().hasRef(), active()], [false, before]);
  timer.ref()[Symbol.dispose]();
  assert.equal(active(), before);
});

test('a callback must be a function', () => {
  for (const schedule of [setTimeout, setInterval, setImmediate, queueMicrotask, process.nextTick]) {
    assert.throws(() => schedule('code'), { code: 'ERR_INVALID_ARG_TYPE' });
  }
});

test('promised timers give their value, and reject when aborted', async () => {
  assert.equal(promisify(setTimeout), timers.setTimeout);
  assert.deepEqual(await Promise.all([timers.setTimeout(1, 'a'), timers.setImmediate('b')]), ['a', 'b']);
  const controller = new AbortController();
  const waiting = timers.setTimeout(1e6, 'c', { signal: controller.signal });
  controller.abort('why');
  await assert.rejects(waiting, { name: 'AbortError', code: 'ABORT_ERR', cause: 'why' });
  await assert.rejects(timers.scheduler.wait(1, { signal: controller.signal }), { name: 'AbortError' });
});

test('a promised interval yields until it is aborted', async () => {
  const controller = new AbortController();
  const seen = [];
  await assert.rejects(
    async () => {
      for await (const value of timers.setInterval(1, 'beat', { signal: controller.signal })) {
        if (seen.push(value) === 2) controller.abort();
      }
    },
    { name: 'AbortError' },
  );
  assert.deepEqual(seen.slice(0, 2), ['beat', 'beat']);
});
