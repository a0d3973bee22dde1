const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const net = require('node:net');
const { duplexPair, Transform } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');
const { authority } = require('./certificates.js');
const { echo, identity, listen, secure } = require('./support.js');

test('writes of every size, begun before the handshake, come back whole', async (t) => {
  const socket = tls.connect(await listen(t, tls.createServer({ ...identity(), allowHalfOpen: true }, echo)));
  const chunks = [1, 0, 16383, 16384, 16385, 3, 70_000, 5_000_000, 2].map((size) => randomBytes(size));
  for (const chunk of chunks) socket.write(chunk);
  assert.ok((await buffer(socket.end())).equals(Buffer.concat(chunks)));
});

test('a reader that pauses holds the writer back, and loses nothing', async (t) => {
  const size = 48 << 20;
  const server = tls.createServer(identity());
  const [[far], near] = await Promise.all([once(server, 'secureConnection'), listen(t, server).then(secure)]);
  far.end(Buffer.alloc(size));
  await once(near, 'readable');
  for (let turn = 0; turn < 200; turn++) await new Promise(setImmediate);
  assert.ok(near.readableLength < 1 << 20);
  assert.equal(far.writableFinished, false);
  assert.equal((await buffer(near)).length, size);
});

test('an open socket is upgraded, with the bytes that it had already read', async (t) => {
  const server = net.createServer(async (plain) => {
    await once(plain.resume(), 'data');
    plain.write('go ahead');
    const [hello] = await once(plain, 'data');
    plain.pause().unshift(hello);
    new tls.TLSSocket(plain, { isServer: true, ...identity() }).end('secret');
  });
  const options = await listen(t, server);
  const socket = net.connect(options);
  socket.write('STARTTLS');
  await once(socket, 'data');
  const closed = once(socket, 'close');
  assert.equal(await text(tls.connect({ ...options, socket })), 'secret');
  await closed;
});

test('TLS runs over any Duplex, and over TLS', async () => {
  const wrap = ([near, far]) => [
    tls.connect({ socket: near, ca: authority.cert }),
    new tls.TLSSocket(far, { isServer: true, ...identity() }),
  ];
  const [client, server] = wrap(wrap(duplexPair()));
  client.write('ping');
  assert.equal(`${(await once(server, 'data'))[0]}`, 'ping');
  server.write('pong');
  assert.equal(`${(await once(client, 'data'))[0]}`, 'pong');
  client.destroy();
  server.destroy();
});

/** Reaches the server through a relay that passes each of its packets through `alter`. */
async function through(t, options, alter) {
  const relay = net.createServer((near) => {
    const far = net.connect(options).on('error', () => {});
    near.on('error', () => {}).on('close', () => far.destroy());
    near
      .pipe(far)
      .pipe(new Transform({ transform: alter }))
      .pipe(near.setNoDelay());
  });
  return listen(t, relay);
}

test('records may arrive a few bytes at a time', async (t) => {
  const options = await listen(
    t,
    tls.createServer(identity(), (socket) => socket.end('whole')),
  );
  const slowly = await through(t, options, async function (packet, _encoding, done) {
    for (let at = 0; at < packet.length; at += 7)
      await new Promise((resolve) => setImmediate(resolve, this.push(packet.subarray(at, at + 7))));
    done();
  });
  assert.equal(await text(tls.connect(slowly)), 'whole');
});

test('a damaged record is an error', async (t) => {
  const options = await listen(t, tls.createServer({ ...identity(), maxVersion: 'TLSv1.2' }, echo));
  let isDamaging = false;
  const socket = await secure(
    await through(t, options, (packet, _encoding, done) => {
      if (isDamaging) packet[packet.length - 1] ^= 1;
      done(null, packet);
    }),
  );
  isDamaging = true;
  socket.resume().write('hello');
  assert.match((await once(socket, 'error'))[0].code, /^ERR_SSL_/);
});

test('a bad or stalled handshake ends only its own connection', async (t) => {
  const server = tls.createServer({ ...identity(), handshakeTimeout: 1000 }, echo);
  const options = await listen(t, server);
  const bystander = await secure(options);
  const codeFor = async (bytes) => {
    net
      .connect(options)
      .on('error', () => {})
      .resume()
      .write(bytes);
    return (await once(server, 'tlsClientError'))[0].code;
  };
  assert.equal(await codeFor('GET / HTTP/1.1\r\n\r\n'), 'ERR_SSL_HTTP_REQUEST');
  assert.equal(await codeFor(Buffer.from([22, 3, 1])), 'ERR_TLS_HANDSHAKE_TIMEOUT');
  bystander.write('still here');
  assert.equal(`${(await once(bystander, 'data'))[0]}`, 'still here');
});
