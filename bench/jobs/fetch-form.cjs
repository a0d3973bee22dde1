// Encodes and parses a multipart form with ten fields and a 100 KB file.
const assert = require('node:assert');
require('./measure.cjs')(async () => {
  const count = 500;
  const form = new FormData();
  for (let i = 0; i < 10; i++) form.append(`field${i}`, `value ${i}`);
  form.append('upload', new Blob([Buffer.alloc(100_000, 'line\r\n')]), 'notes.txt');
  for (let i = 0; i < count; i++) assert.strictEqual((await new Response(form).formData()).get('upload').size, 100_000);
  return count;
});
