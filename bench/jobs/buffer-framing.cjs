// A binary protocol's work: allocate, write numbers and text, join, search, slice and compare.
const assert = require('node:assert');
const COUNT = 700_000;
const END = Buffer.from('\r\n');
require('./measure.cjs')(() => {
  for (let i = 0; i < COUNT; i++) {
    const head = Buffer.allocUnsafe(24);
    head.writeUInt32BE(i, 0);
    head.fill(32, 4 + head.write('SET user:name', 4));
    const message = Buffer.concat([head, END]);
    const end = message.indexOf(END, 4);
    assert.ok(message.readUInt32BE(0) === i && message.subarray(end).equals(END));
    assert.ok(message.toString('latin1', 4, 7) === 'SET');
  }
  return COUNT;
});
