// 1 MB responses on one connection, 4 at a time.
const assert = require('node:assert');
const { once } = require('node:events');
const http2 = require('node:http2');
const [STREAMS, ROUNDS] = [4, 100];
const body = Buffer.alloc(1_000_000);
const server = http2.createServer().on('stream', (stream) => stream.end(body));
require('./measure.cjs')(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = http2.connect(`http://127.0.0.1:${server.address().port}`);
  let size = 0;
  const ask = async () => {
    for (let i = 0; i < ROUNDS; i++) {
      const request = client.request({ ':path': `/items/${i}`, accept: '*/*' });
      await new Promise((resolve) => request.on('data', (chunk) => (size += chunk.length)).on('end', resolve));
    }
  };
  await Promise.all(Array.from({ length: STREAMS }, ask));
  client.close();
  server.close();
  assert.equal(size, STREAMS * ROUNDS * body.length);
  return STREAMS * ROUNDS;
});
