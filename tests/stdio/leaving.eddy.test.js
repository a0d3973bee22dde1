const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { readAll, start } = require('../net/support.js');

const LINES = 100_000;

// It says on descriptor 3 when all is written, and only then does the test begin to read.
function flood(t, stream, ending) {
  const main = `() => {
    for (let i = 0; i < ${LINES}; i++) process.${stream}.write(i + ' is the number of this line\\n');
    require('node:fs').writeSync(3, 'written');
    ${ending};
  }`;
  const child = start(t, main, [], { stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
  return once(child.stdio[3], 'data').then(() => child);
}

const expected = Array.from({ length: LINES }, (_, i) => `${i} is the number of this line\n`).join('');

for (const stream of ['stdout', 'stderr']) {
  for (const [ending, code] of [
    ['process.exit(3)', 3],
    ['throw new Error("broken")', 1],
  ]) {
    test(`all of ${stream} reaches a late reader after ${ending}`, async (t) => {
      const child = await flood(t, stream, ending);
      const [output, [status]] = await Promise.all([readAll(child[stream]), once(child, 'exit')]);
      assert.ok(output.startsWith(expected));
      assert.equal(output.indexOf('is the number', expected.length + 1000), -1);
      assert.equal(status, code);
    });
  }
}

test('a reader that closes lets the process end', async (t) => {
  const child = await flood(t, 'stdout', 'process.exit(3)');
  child.stdout.destroy();
  assert.deepEqual(await once(child, 'exit'), [3, null]);
});

test('a signal ends a process that waits for its reader, even if it had a handler', async (t) => {
  const child = await flood(t, 'stdout', 'process.on("SIGTERM", () => {}); process.exit(3)');
  const again = setInterval(() => child.kill(), 10);
  t.after(() => clearInterval(again));
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGTERM']);
});

test('console.log does not wait for a slow reader, and cuts no character', async (t) => {
  function main() {
    for (let i = 0; i < 30; i++) console.log('€'.repeat(33_333));
    require('node:fs').writeSync(3, 'written');
    process.exit();
  }
  const child = start(t, main, [], { stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
  await once(child.stdio[3], 'data');
  assert.ok((await readAll(child.stdout)) === `${'€'.repeat(33_333)}\n`.repeat(30));
});
