// The Node that the other tests also run on is older than these functions.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { debounce, throttle } = require('node:util');

test('debounced calls share the result of the last', async (t) => {
  const work = t.mock.fn((n) => n * 2);
  const debounced = debounce(work, 1);
  assert.deepEqual(await Promise.all([debounced(1), debounced(2)]), [4, 4]);
  assert.equal(work.mock.callCount(), 1);
  const cancelled = debounced(3);
  debounced.cancel();
  await assert.rejects(cancelled, { name: 'AbortError' });
});

test('throttled calls wait their turn, or are dropped', async () => {
  const throttled = throttle((n) => n, 2, 1);
  assert.deepEqual(await Promise.all([1, 2, 3, 4, 5].map(throttled)), [1, 2, 3, 4, 5]);
  const dropping = throttle((n) => n, 1, 60_000, { overflow: 'drop' });
  assert.equal(await dropping(1), 1);
  await assert.rejects(dropping(2), { code: 'ERR_THROTTLED' });
});
