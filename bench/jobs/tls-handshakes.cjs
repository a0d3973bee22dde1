// A full, verified handshake for each short exchange.
const assert = require('node:assert');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const tls = require('node:tls');
const pem = require('../support/certificate.cjs');
require('./measure.cjs')(async () => {
  const server = tls.createServer({ key: pem, cert: pem }, (socket) => socket.end('hello'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const options = { port: server.address().port, host: '127.0.0.1', servername: 'localhost', ca: pem };
  for (let i = 0; i < 200; i++) assert.strictEqual(await text(tls.connect(options)), 'hello');
  server.close();
  return 200;
});
