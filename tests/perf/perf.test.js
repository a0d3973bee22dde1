const assert = require('node:assert/strict');
const { createHistogram, monitorEventLoopDelay, PerformanceObserver } = require('node:perf_hooks');
const { test } = require('node:test');
const { setTimeout: delay } = require('node:timers/promises');

function block(milliseconds) {
  for (const end = performance.now() + milliseconds; performance.now() < end; );
}

const nextEntries = (options) =>
  new Promise((resolve) => {
    new PerformanceObserver((list, observer) => {
      observer.disconnect();
      resolve(list.getEntries());
    }).observe(options);
  });

test('a histogram summarises, adds and resets', () => {
  const [histogram, sum] = [createHistogram(), createHistogram()];
  for (let value = 1; value <= 100; value++) histogram.record(value);
  const { count, min, max, mean } = histogram;
  assert.deepEqual(
    [count, min, max, mean, histogram.percentile(90), histogram.maxBigInt],
    [100, 1, 100, 50.5, 90, 100n],
  );
  sum.add(histogram);
  histogram.reset();
  assert.deepEqual([histogram.count, sum.count, structuredClone(sum).max], [0, 100, 100]);
  assert.throws(() => histogram.percentile(101), { code: 'ERR_OUT_OF_RANGE' });
});

test('measures span marks', () => {
  performance.mark('a', { startTime: 10, detail: { n: 1 } });
  performance.mark('b', { startTime: 25 });
  const { startTime, duration, entryType } = performance.measure('span', 'a', 'b');
  assert.deepEqual([startTime, duration, entryType], [10, 15, 'measure']);
  assert.deepEqual(performance.getEntriesByName('a')[0].detail, { n: 1 });
  performance.clearMarks('a');
  assert.deepEqual(
    performance.getEntriesByType('mark').map(({ name }) => name),
    ['b'],
  );
  assert.throws(() => performance.measure('span', 'a'), { name: 'SyntaxError' });
});

test('an observer gets a batch of the types that it asked for', async () => {
  const entries = nextEntries({ entryTypes: ['mark', 'function'] });
  performance.mark('seen');
  performance.measure('unseen');
  assert.equal(performance.timerify(Math.max)(1, 2), 2);
  assert.deepEqual(
    (await entries).map(({ name }) => name),
    ['seen', 'max'],
  );
});

test('a blocked loop shows as delay', async () => {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  assert.deepEqual([delays.enable(), delays.enable()], [true, false]);
  while (delays.count === 0) await delay(1);
  block(30);
  for (const before = delays.count; delays.count === before; ) await delay(1);
  delays.disable();
  assert.ok(delays.max >= 25e6);
});

test('utilisation tells work from waiting', async () => {
  await delay(1);
  const start = performance.eventLoopUtilization();
  block(5);
  const busy = performance.eventLoopUtilization(start);
  assert.deepEqual([busy.idle, busy.utilization, busy.active >= 4], [0, 1, true]);
  while (performance.eventLoopUtilization(start).idle === 0) await delay(10);
  assert.ok(performance.eventLoopUtilization(start).utilization < 1);
});
