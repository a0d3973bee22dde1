// `require` and `import()` of what is already loaded, as code does inside functions.
const assert = require('node:assert');
const measure = require('./measure.cjs');
measure(async () => {
  for (let i = 0; i < 300_000; i++) assert.strictEqual(require('./measure.cjs'), measure);
  for (let i = 0; i < 300_000; i++) assert.strictEqual(require('node:assert'), assert);
  for (let i = 0; i < 20_000; i++) assert.strictEqual((await import('./measure.cjs')).default, measure);
  return 620_000;
});
