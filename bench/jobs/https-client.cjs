// Requests over a pool of kept connections.
const assert = require('node:assert');
const { once } = require('node:events');
const https = require('node:https');
const pem = require('../support/certificate.cjs');
require('./measure.cjs')(async () => {
  const server = https.createServer({ key: pem, cert: pem }, (_request, response) => response.end('hello'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const agent = new https.Agent({ keepAlive: true, ca: pem, servername: 'localhost' });
  const caller = async () => {
    for (let i = 0; i < 400; i++) {
      const [response] = await once(https.get({ port: server.address().port, host: '127.0.0.1', agent }), 'response');
      await once(response.resume(), 'end');
      assert.strictEqual(response.statusCode, 200);
    }
  };
  await Promise.all(Array.from({ length: 10 }, caller));
  agent.destroy();
  server.close();
  return 4000;
});
