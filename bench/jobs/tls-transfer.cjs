// Megabytes per second through one connection.
const assert = require('node:assert');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const tls = require('node:tls');
const pem = require('../support/certificate.cjs');
const chunks = Array(200).fill(Buffer.alloc(1 << 20));
require('./measure.cjs')(async () => {
  const server = tls.createServer({ key: pem, cert: pem }, (socket) => Readable.from(chunks).pipe(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = tls.connect({ port: server.address().port, host: '127.0.0.1', servername: 'localhost', ca: pem });
  await once(client.resume(), 'end');
  assert.strictEqual(client.bytesRead, chunks.length << 20);
  server.close();
  return chunks.length;
});
