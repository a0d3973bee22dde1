// A child logs lines, formats and objects into a pipe.
const assert = require('node:assert');
const count = 150_000;

if (process.env.EDDY_BENCH_CHILD) {
  for (let i = 0; i < count; i += 3) {
    console.log('request handled');
    console.log('%s took %dms', '/orders', i);
    console.log('user', { id: i, roles: ['admin'] });
  }
} else {
  require('./measure.cjs')(async () => {
    const child = require('node:child_process').fork(__filename, {
      silent: true,
      env: { ...process.env, EDDY_BENCH_CHILD: '1' },
    });
    let lines = 0;
    for await (const chunk of child.stdout)
      for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
    assert.strictEqual(lines, count);
    return count;
  });
}
