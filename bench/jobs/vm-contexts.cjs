// New contexts, runs of one script, and reads and writes of a sandbox's globals.
const assert = require('node:assert');
const vm = require('node:vm');
require('./measure.cjs')(() => {
  const script = new vm.Script('for (let i = 0; i < 10; i++) total += Math.abs(step)');
  for (let i = 0; i < 200; i++) {
    const sandbox = vm.createContext({ total: 0, step: i });
    for (let run = 0; run < 100; run++) script.runInContext(sandbox);
    assert.strictEqual(sandbox.total, 1000 * i);
  }
  return 20_000;
});
