const { once } = require('node:events');
const http2 = require('node:http2');

/** Listens on loopback until the test ends, and returns the server's URL. */
async function listen(t, server, scheme = 'http') {
  const sessions = new Set();
  server.on('session', (session) => sessions.add(session));
  t.after(() => {
    for (const session of sessions) session.destroy();
    server.close();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

function connect(t, url, options) {
  const client = http2.connect(url, options).on('error', () => {});
  t.after(() => client.destroy());
  return client;
}

/** A client of a new server that gives each stream to `onStream`. */
async function pair(t, onStream, options = {}) {
  return connect(t, await listen(t, http2.createServer(options).on('stream', onStream)));
}

async function answer(request) {
  const result = { trailers: undefined };
  request.on('response', (headers) => Object.assign(result, { headers, status: headers[':status'] }));
  request.on('trailers', (trailers) => Object.assign(result, { trailers }));
  const chunks = [];
  await once(
    request.on('data', (chunk) => chunks.push(chunk)),
    'close',
  );
  return { ...result, body: Buffer.concat(chunks) };
}

module.exports = { listen, connect, pair, answer };
