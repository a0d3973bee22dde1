// A checksum of a large upload, as a stream.
const assert = require('node:assert');
const { createHash } = require('node:crypto');
const { Readable } = require('node:stream');
const { text } = require('node:stream/consumers');
const chunk = Buffer.alloc(64 * 1024, 'eddy');
require('./measure.cjs')(async () => {
  const digest = await text(Readable.from(Array(3200).fill(chunk)).pipe(createHash('sha256').setEncoding('hex')));
  assert.match(digest, /^[0-9a-f]{64}$/);
  return 200;
});
