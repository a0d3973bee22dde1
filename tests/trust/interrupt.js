// interrupt.js EXCHANGE: repeats an exchange on loopback, and interrupts it at its first event, its second, and so on.
const dgram = require('node:dgram');
const { EventEmitter, once } = require('node:events');
const { writeSync } = require('node:fs');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const { setImmediate: nextTurn } = require('node:timers/promises');
const tls = require('node:tls');
const zlib = require('node:zlib');

const host = '127.0.0.1';
const identity = { key: process.env.KEY, cert: process.env.CERTIFICATE };
const secure = { rejectUnauthorized: false, secureContext: tls.createSecureContext() };
const body = Buffer.alloc(40_000);
const QUIET_TURNS = 12;
const echo = (request, response) => request.pipe(response);

async function portOf(server) {
  await once(server.listen(0, host).unref(), 'listening');
  return server.address().port;
}

async function overHttp(module) {
  const options = { ...secure, host, port: await portOf(module.createServer(identity, echo)), method: 'POST' };
  return () => module.request({ ...options, agent: false }, (response) => response.resume()).end(body);
}

async function overHttp2(scheme, server) {
  const url = `${scheme}://${host}:${await portOf(server)}`;
  return () => {
    const session = http2.connect(url, secure);
    session.request({ ':method': 'POST' }).end(body).resume();
    session
      .request()
      .on('close', () => session.close())
      .resume();
  };
}

const EXCHANGES = {
  http: () => overHttp(http),
  https: () => overHttp(https),
  http2: () => overHttp2('http', http2.createServer(echo)),
  secureHttp2: () => overHttp2('https', http2.createSecureServer(identity, echo)),
  zlib: () => () => zlib.createGzip().end(body).pipe(zlib.createGunzip()).resume(),
  datagrams: () => () => {
    const socket = dgram.createSocket('udp4').bind(0, host, () => {
      for (const text of ['one', 'two', 'three']) socket.send(text, socket.address().port, host);
    });
  },
};

class Interruption extends Error {}
const involved = new Set();

function destroy(emitter) {
  if (emitter instanceof dgram.Socket) involved.delete(emitter) && emitter.close();
  else emitter.destroy?.();
}

const INTERRUPTIONS = {
  destroy,
  'destroy all': () => [...involved].forEach(destroy),
  throw() {
    throw new Interruption();
  },
};

let onEvent = () => {};
const { emit } = EventEmitter.prototype;
EventEmitter.prototype.emit = function (name, ...args) {
  if (name === 'error') return true;
  if (this !== process && !/Listener$/.test(name.toString())) onEvent(this, name);
  return emit.call(this, name, ...args);
};

/** Returns whether the exchange lasted until that event. */
async function interruptAt(position, start, kind) {
  let count = 0;
  onEvent = (emitter, name) => {
    if (name !== 'close') involved.add(emitter);
    if (count++ !== position) return;
    writeSync(1, `${kind} at ${emitter.constructor.name} ${name.toString()}\n`);
    INTERRUPTIONS[kind](emitter);
  };
  process.nextTick(start);
  for (let quiet = 0, before = 0; quiet < QUIET_TURNS; before = count) {
    await nextTurn();
    quiet = count === before ? quiet + 1 : 0;
  }
  onEvent = () => {};
  INTERRUPTIONS['destroy all']();
  involved.clear();
  return count > position;
}

// An error with a code is an answer to the misuse. One without, such as a TypeError, is a fault in the runtime.
process.on('uncaughtException', (error) => error instanceof Interruption || error.code || console.error(error));

async function main() {
  const start = await EXCHANGES[process.argv[2]]();
  for (const kind of Object.keys(INTERRUPTIONS)) {
    for (let position = 0; await interruptAt(position, start, kind); position++);
  }
  writeSync(1, 'done\n');
  process.exit();
}

main();
