const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { answer, pair } = require('./support');

test('a response that has all arrived can be read after its connection is gone', async (t) => {
  const client = await pair(t, (stream) => {
    stream.end('whole');
    stream.session.close();
  });
  const request = client.request().pause();
  await once(client, 'close');
  const reading = answer(request);
  request.resume();
  assert.equal(`${(await reading).body}`, 'whole');
});
