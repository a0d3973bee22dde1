const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');

const host = '127.0.0.1';

/** Listens on loopback until the test ends. `target` holds the options that reach the server. */
async function listen(t, server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket));
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, host), 'listening');
  const { port } = server.address();
  return { server, sockets, port, target: { host, port }, url: `http://${host}:${port}` };
}

const serve = (t, ...args) => listen(t, http.createServer(...args));

/** A server that gives each connection the same bytes once it has heard something, and hangs up. */
function serveBytes(t, bytes) {
  const answer = (socket) => socket.on('error', () => {}).once('data', () => socket.end(bytes, 'latin1'));
  return listen(t, net.createServer(answer));
}

/** A raw connection. `heard` is all that has arrived, and `ended` resolves to it at the close. */
function dial(target, bytes) {
  const socket = net.connect(target).setEncoding('latin1');
  socket.heard = '';
  socket.on('error', () => {});
  socket.on('data', (chunk) => {
    socket.heard += chunk;
  });
  socket.ended = new Promise((resolve) => socket.on('close', () => resolve(socket.heard)));
  socket.until = async (wanted) => {
    while (!socket.heard.includes(wanted)) await once(socket, 'data');
    return socket.heard;
  };
  if (bytes !== undefined) socket.write(bytes, 'latin1');
  return socket;
}

/** Makes a request and reads all of its response, which gets a `body`. */
async function ask(options, body) {
  const request = http.request(options).on('error', () => {});
  const [response] = await once(request.end(body), 'response');
  return Object.assign(response, { body: await text(response) });
}

const head = (line, ...fields) => [`${line} HTTP/1.1`, 'Host: test', ...fields, '', ''].join('\r\n');
const statusesIn = (bytes) => [...bytes.matchAll(/HTTP\/1\.1 (\d+)/g)].map((match) => Number(match[1]));
const echo = (request, response) => request.pipe(response);

module.exports = { listen, serve, serveBytes, dial, ask, head, statusesIn, echo };
