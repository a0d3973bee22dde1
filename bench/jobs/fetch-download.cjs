// A 100 MB body, once as a stream and once whole.
const assert = require('node:assert');
const body = Buffer.alloc(100 * 1024 * 1024, 1);
const { once } = require('node:events');
const server = require('node:http').createServer((_, response) => response.end(body));
require('./measure.cjs')(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const count = 2;
  let bytes = 0;
  for await (const chunk of (await fetch(url)).body) bytes += chunk.length;
  bytes += (await (await fetch(url)).arrayBuffer()).byteLength;
  assert.strictEqual(bytes, count * body.length);
  server.close().closeAllConnections();
  return count;
});
