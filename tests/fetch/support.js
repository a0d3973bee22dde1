const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');

/** Listens until the test ends, and gives the origin. */
async function listen(t, server, scheme = 'http') {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

const serve = (t, handler) => listen(t, http.createServer(handler));

/** Answers any request with exactly these bytes, and closes. */
const serveRaw = (t, bytes) =>
  listen(
    t,
    net.createServer((socket) => socket.once('data', () => socket.end(bytes))),
  );

/** Answers with the request's method, target, headers and body, as JSON. */
async function describeRequest(request, response) {
  const { method, url, headers } = request;
  const body = Buffer.concat(await request.toArray()).toString();
  response.end(JSON.stringify({ method, url, headers, body }));
}

const causedBy =
  (code, message = 'fetch failed') =>
  (error) =>
    error instanceof TypeError && error.message === message && error.cause.code === code;

module.exports = { listen, serve, serveRaw, describeRequest, causedBy };
