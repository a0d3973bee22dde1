const { spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');

/** Starts a server on loopback that closes when the test ends, and returns its port. */
async function serve(t, ...args) {
  const server = net.createServer(...args).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  return { server, port: server.address().port };
}

async function readAll(stream) {
  const chunks = [];
  stream.on('data', (chunk) => chunks.push(chunk));
  await once(stream, 'end');
  return Buffer.concat(chunks).toString();
}

/** Runs `main` in a process of its own, which is killed when the test ends. */
function start(t, main, flags = [], options = {}) {
  const child = spawn(process.execPath, [...flags, '-e', `(${main})()`], options);
  t.after(() => child.kill('SIGKILL'));
  return child;
}

module.exports = { serve, readAll, start };
