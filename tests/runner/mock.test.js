const assert = require('node:assert/strict');
const { test } = require('node:test');
const timers = require('node:timers/promises');

test('a mock function records its calls and can change its mind', (t) => {
  const add = t.mock.fn(
    (a, b) => a + b,
    (a, b) => a * b,
    { times: 1 },
  );
  add.mock.mockImplementationOnce(() => 'once', 2);
  assert.deepEqual([add(2, 3), add(2, 3), add(2, 3)], [6, 5, 'once']);
  assert.partialDeepStrictEqual(add.mock.calls[0], { arguments: [2, 3], result: 6 });
});

test('methods and properties are put back when the test ends', async (t) => {
  const account = { owner: 'real', balance: () => 1 };
  await t.test('mocking', ({ mock }) => {
    mock.method(account, 'balance', () => 2);
    const owner = mock.property(account, 'owner', 'fake');
    assert.deepEqual([account.owner, account.balance(), owner.mock.accessCount()], ['fake', 2, 1]);
  });
  assert.deepEqual([account.owner, account.balance()], ['real', 1]);
});

test('mock timers fire in order, and only when the clock moves', async (t) => {
  t.mock.timers.enable({ now: 1000 });
  const fired = [];
  const interval = setInterval(() => fired.push('interval'), 20);
  setTimeout(() => fired.push('timeout'), 30);
  clearTimeout(setTimeout(() => fired.push('cleared'), 1));
  const slept = timers.setTimeout(3_600_000, 'woke');
  assert.deepEqual(fired, []);
  t.mock.timers.tick(45);
  assert.deepEqual(fired, ['interval', 'timeout', 'interval']);
  assert.deepEqual([Date.now(), new Date()], [1045, new Date(1045)]);
  clearInterval(interval);
  t.mock.timers.runAll();
  assert.equal(await slept, 'woke');
});
