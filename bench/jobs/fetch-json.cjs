// fetch of a small JSON body, 32 at a time, from a node:http server in the same process.
const assert = require('node:assert');
const server = require('node:http').createServer((req, res) => res.end(JSON.stringify({ url: req.url })));
server.listen(0, '127.0.0.1', () =>
  require('./measure.cjs')(async () => {
    const count = 10_000,
      origin = `http://127.0.0.1:${server.address().port}`;
    let next = 0;
    await Promise.all(
      Array.from({ length: 32 }, async () => {
        while (next < count) {
          const url = `/${next++}`;
          assert.strictEqual((await (await fetch(origin + url)).json()).url, url);
        }
      }),
    );
    server.close();
    server.closeAllConnections();
    return count;
  }),
);
