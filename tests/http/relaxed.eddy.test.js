// Not for Node 26.10, whose llhttp never returns from this NUL.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { dial, head, serve, statusesIn } = require('./support.js');

test('relaxed validation takes a control character in a value, but not NUL', async (t) => {
  const { target } = await serve(t, { httpValidation: 'relaxed' }, (_, response) => response.end());
  const statusesFor = async (value) =>
    statusesIn(await dial(target, head('GET /', `Name: ${value}`, 'Connection: close')).ended);
  assert.deepEqual([await statusesFor('a\x01b'), await statusesFor('a\0b')], [[200], [400]]);
});
