const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { needs } = require('../support');

const COUNT = 300;

function ordersOn(runtime) {
  const output = execFileSync(runtime, [require.resolve('./random-programs.js'), '1', `${COUNT}`], {
    encoding: 'utf8',
  });
  return output.trimEnd().split('\n');
}

test(
  'random programs of timers, immediates, ticks, promises and streams run in the order of Node',
  needs('node'),
  () => {
    const [actual, expected] = [process.execPath, 'node'].map(ordersOn);
    assert.equal(new Set(expected).size, COUNT);
    for (const [index, line] of expected.entries()) assert.deepEqual(actual[index]?.split(' '), line.split(' '));
  },
);
