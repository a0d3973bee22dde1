// The functions that reach out of the process. The destination is always fixed: a server on loopback that
// this process runs, or the program `true`. Only what cannot change the destination is varied.
const { spawn, spawnSync } = require('node:child_process');
const dgram = require('node:dgram');
const dns = require('node:dns');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const net = require('node:net');
const tls = require('node:tls');
const { Worker } = require('node:worker_threads');

const host = '127.0.0.1';
const identity = { key: process.env.KEY, cert: process.env.CERTIFICATE };
const ignore = () => {};
const quiet = (emitter) => emitter.on('error', ignore);
const drain = (stream) => quiet(stream).resume();

async function listening(server) {
  await once(server.listen(0, host), 'listening');
  return { host, port: server.address().port, server };
}

async function boundPort() {
  const socket = quiet(dgram.createSocket('udp4'));
  await once(socket.bind(0, host), 'listening');
  return socket;
}

const ready = (emitter, event) => once(quiet(emitter), event).then(() => emitter);

/** One function for each option, which takes that option's value. */
function eachOption(name, keys, call) {
  return Object.fromEntries(keys.split(' ').map((key) => [`${name} {${key}}`, (value) => call({ [key]: value })]));
}

/** Each gives `instances`, which make connected objects, and `calls`. */
const OUTWARD = {
  async net() {
    const { port } = await listening(net.createServer(drain));
    const keys = 'noDelay keepAlive keepAliveInitialDelay timeout signal onread highWaterMark typeOfService';
    return {
      instances: { 'net.Socket': () => ready(net.connect(port, host), 'connect') },
      calls: eachOption('net.connect', keys, (options) => quiet(net.connect({ ...options, host, port })).end()),
    };
  },

  async tls() {
    const { port } = await listening(tls.createServer(identity, drain));
    const secureContext = tls.createSecureContext();
    const connect = (options) => tls.connect({ secureContext, ...options, host, port, rejectUnauthorized: false });
    const keys = 'servername session ALPNProtocols minDHSize secureContext pskCallback requestOCSP';
    return {
      instances: { 'tls.TLSSocket': () => ready(connect(), 'secureConnect') },
      calls: eachOption('tls.connect', keys, (options) => quiet(connect(options)).end()),
    };
  },

  async http() {
    const { port, server } = await listening(http.createServer((request) => drain(request)));
    const request = (options) => quiet(http.request({ method: 'POST', ...options, host, port, agent: false }));
    const served = async (index) => {
      request().end('text');
      return quiet((await once(server, 'request'))[index]);
    };
    const keys = 'method path headers auth timeout maxHeaderSize uniqueHeaders signal';
    const url = `http://${host}:${port}/`;
    return {
      instances: {
        'http.ClientRequest': request,
        'http.IncomingMessage': () => served(0),
        'http.ServerResponse': () => served(1),
      },
      calls: {
        ...eachOption('http.request', keys, (options) => request(options).end()),
        ...eachOption('fetch', 'method headers body signal integrity', (init) =>
          fetch(url, { method: 'PUT', ...init }),
        ),
        WebSocket: (protocols) => new WebSocket(url, protocols),
      },
    };
  },

  async http2() {
    const { port, server } = await listening(http2.createServer(drain));
    const connect = (options) => quiet(http2.connect(`http://${host}:${port}`, options));
    const session = () => ready(connect(), 'connect');
    const request = async () => quiet((await session()).request({ ':method': 'POST' }));
    const served = async (event, index) => (await Promise.all([once(server, event), request()]))[0][index];
    const keys = 'settings maxSessionMemory maxHeaderListPairs paddingStrategy remoteCustomSettings';
    return {
      instances: {
        'http2.ClientHttp2Session': session,
        'http2.ClientHttp2Stream': request,
        'http2.ServerHttp2Session': () => served('session', 0),
        'http2.ServerHttp2Stream': () => served('stream', 0),
        'http2.Http2ServerResponse': () => served('request', 1),
      },
      calls: eachOption('http2.connect', keys, (options) => connect(options).close()),
    };
  },

  async dgram() {
    const socket = await boundPort();
    const { port } = socket.address();
    return {
      instances: { 'dgram.Socket': boundPort },
      calls: {
        'dgram.send': (data) => socket.send(data, port, host),
        'dgram.sendto': (data, offset, length) => socket.sendto(data, offset, length, port, host),
      },
    };
  },

  async dns() {
    const resolver = new dns.Resolver({ timeout: 1, tries: 1 });
    resolver.setServers([`${host}:${(await boundPort()).address().port}`]);
    return { calls: { 'dns.Resolver#resolve': (name, kind) => resolver.resolve(name, kind, ignore) } };
  },

  child_process: () => ({
    calls: {
      spawn: (argument) => quiet(spawn('true', [argument], { stdio: [0, 1, 2] })),
      ...eachOption('spawnSync', 'input env argv0 stdio maxBuffer timeout encoding', (options) =>
        spawnSync('/bin/true', [], options),
      ),
    },
  }),

  worker_threads: () => ({
    calls: eachOption('Worker', 'workerData transferList resourceLimits env execArgv', (options) =>
      quiet(new Worker('', { ...options, eval: true })).terminate(),
    ),
  }),
};

module.exports = { OUTWARD };
