// ETags and cache keys: digests of short texts, through the object and the one-shot function.
const assert = require('node:assert');
const { createHash, hash } = require('node:crypto');
require('./measure.cjs')(() => {
  for (let i = 0; i < 150_000; i++) {
    const text = `GET /users/${i}?view=full`;
    assert.strictEqual(createHash('sha256').update(text).digest('hex'), hash('sha256', text));
  }
  return 300_000;
});
