// Text to bytes and back in four encodings, short and long.
const assert = require('node:assert');
const texts = ['id=42', 'héllo wörld, '.repeat(8), 'plain words '.repeat(400), '€uro 😀 '.repeat(3000)];
const rounds = [200_000, 100_000, 4000, 400];
require('./measure.cjs')(() => {
  texts.forEach((text, index) => {
    for (let i = 0; i < rounds[index]; i++) {
      const bytes = Buffer.from(text);
      const encoding = i % 2 ? 'hex' : 'base64';
      assert.ok(Buffer.from(bytes.toString(encoding), encoding).toString().length === text.length);
    }
  });
  return rounds.reduce((sum, count) => sum + count);
});
