// POSTs JSON with headers and a timeout, 16 at a time.
const assert = require('node:assert');
const { once } = require('node:events');
const server = require('node:http').createServer((request, response) => request.pipe(response));
require('./measure.cjs')(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const count = 2000;
  const headers = { 'content-type': 'application/json', authorization: 'Bearer token' };
  let next = 0;
  async function client() {
    while (next < count) {
      const id = next++;
      const response = await fetch(url, {
        method: 'POST',
        headers,
        body: JSON.stringify({ id }),
        signal: AbortSignal.timeout(10_000),
      });
      assert.ok(response.headers.has('date'));
      assert.strictEqual((await response.json()).id, id);
    }
  }
  await Promise.all(Array.from({ length: 16 }, client));
  server.close().closeAllConnections();
  return count;
});
