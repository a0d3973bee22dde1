// Times `count` uses of `http.request` against a server in the same process, `width` at a time.
const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');

module.exports = async ({ count, width, upload, download }) => {
  const answer = Buffer.alloc(download, 'a');
  const server = http.createServer((req, res) => req.resume().on('end', () => res.end(answer)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const options = { host: '127.0.0.1', port: server.address().port, method: upload ? 'POST' : 'GET' };
  const body = upload ? Buffer.alloc(upload, 'b') : undefined;
  const exchange = () =>
    new Promise((resolve) => {
      let size = 0;
      const add = (chunk) => {
        size += chunk.length;
      };
      http.request(options, (res) => res.on('data', add).on('end', () => resolve(size))).end(body);
    });
  let left = count;
  const work = async () => {
    while (left-- > 0) assert.strictEqual(await exchange(), download);
  };
  await require('../jobs/measure.cjs')(() => Promise.all(Array.from({ length: width }, work)).then(() => count));
  process.exit();
};
