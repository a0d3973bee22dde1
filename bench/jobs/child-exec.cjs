// Short commands with captured output, by promise and then in the sync form.
const assert = require('node:assert');
const { execFile, execFileSync } = require('node:child_process');
const { promisify } = require('node:util');

require('./measure.cjs')(async () => {
  for (let i = 0; i < 100; i++) assert.strictEqual((await promisify(execFile)('echo', [i])).stdout, `${i}\n`);
  for (let i = 0; i < 100; i++) assert.strictEqual(execFileSync('echo', [i], { encoding: 'utf8' }), `${i}\n`);
  return 200;
});
