const { once } = require('node:events');
const tls = require('node:tls');
const { authority, localhost } = require('./certificates.js');

/** Listens until the test ends, and returns the options with which a client reaches and trusts the server. */
async function listen(t, server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port, ca: authority.cert };
}

const identity = ({ key, cert } = localhost) => ({ key, cert });
const echo = (socket) => socket.on('error', () => {}).pipe(socket);

async function secure(options) {
  const socket = tls.connect(options);
  await once(socket, 'secureConnect');
  return socket.on('error', () => {});
}

module.exports = { listen, identity, echo, secure };
