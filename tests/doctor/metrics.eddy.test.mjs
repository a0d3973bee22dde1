import { prometheus, snapshot } from 'eddy:metrics';
import assert from 'node:assert/strict';
import { pbkdf2 } from 'node:crypto';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import parse from 'parse-prometheus-text-format';

test('the counters follow the work', async () => {
  await setTimeout(30);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 80);
  await setTimeout(30);
  await promisify(pbkdf2)('a', 'b', 1, 8, 'sha256');
  const timer = setInterval(() => {}, 1000);
  const { loop, lanes, memory, keptAliveBy } = snapshot();
  clearInterval(timer);
  assert.ok(loop.delayMs.max >= 50 && loop.activeMs >= 50);
  assert.equal(lanes.find(({ name }) => name === 'cpu').started, 1);
  assert.ok(memory.heapUsed > 0 && memory.heapUsed < memory.heapLimit);
  assert.equal(keptAliveBy.interval, 1);
});

test('a Prometheus parser reads the text form', () => {
  const families = new Map(parse(prometheus()).map((family) => [family.name, family]));
  const started = families.get('eddy_pool_started_jobs_total');
  assert.equal(started.type, 'COUNTER');
  assert.deepEqual(started.metrics.at(-1), { labels: { lane: 'cpu' }, value: '1' });
  assert.ok(Number(families.get('eddy_heap_used_bytes').metrics[0].value) > 0);
});
