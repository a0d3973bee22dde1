// Request, Headers and Response, as a framework uses them, with no network.
const assert = require('node:assert');
require('./measure.cjs')(async () => {
  const count = 15_000;
  const headers = { 'Content-Type': 'application/json', Authorization: 'Bearer token', Accept: '*/*' };
  for (let id = 0; id < count; id++) {
    const request = new Request(`http://localhost/items/${id}`, { method: 'POST', headers, body: `{"id":${id}}` });
    const response = Response.json(await request.json(), { headers: { vary: request.headers.get('accept') } });
    assert.strictEqual([...response.headers].length, 2);
    assert.strictEqual((await response.json()).id, id);
  }
  return count;
});
