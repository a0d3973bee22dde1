const assert = require('node:assert/strict');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');
const { authority, issue } = require('./certificates.js');
const { echo, identity, listen, secure } = require('./support.js');

const shop = issue('shop', { issuer: authority, altNames: 'DNS:*.shop.test' });

test('the name that a client asks for picks the certificate', async (t) => {
  const server = tls.createServer(identity(), (socket) => socket.end(`${socket.servername}`));
  server.addContext('*.shop.test', identity(shop));
  const options = await listen(t, server);
  assert.equal(await text(tls.connect({ ...options, servername: 'www.shop.test' })), 'www.shop.test');
  assert.equal(await text(tls.connect({ ...options, servername: 'localhost' })), 'localhost');
  assert.equal(await text(tls.connect(options)), 'false');
});

test('SNICallback may answer later, and its error ends only that connection', async (t) => {
  const context = tls.createSecureContext(identity(shop));
  const SNICallback = (name, answer) => setImmediate(answer, name === 'a.shop.test' ? null : new Error(name), context);
  const server = tls.createServer({ SNICallback }, echo);
  const options = await listen(t, server);
  const refusal = once(server, 'tlsClientError');
  await assert.rejects(secure({ ...options, servername: 'b.shop.test' }), { code: 'ECONNRESET' });
  assert.equal((await refusal)[0].message, 'b.shop.test');
  assert.ok((await secure({ ...options, servername: 'a.shop.test' })).authorized);
});

for (const [name, choice] of Object.entries({
  ALPNProtocols: ['h2', 'http/1.1'],
  ALPNCallback: ({ protocols }) => protocols.find((protocol) => protocol === 'h2'),
})) {
  test(`${name} picks the protocol`, async (t) => {
    const options = await listen(t, tls.createServer({ ...identity(), [name]: choice }, echo));
    assert.equal((await secure({ ...options, ALPNProtocols: ['http/1.1', 'h2'] })).alpnProtocol, 'h2');
    assert.equal((await secure(options)).alpnProtocol, false);
    const code = 'ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL';
    await assert.rejects(secure({ ...options, ALPNProtocols: ['smtp'] }), { code });
  });
}

for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
  test(`a ${maxVersion} ticket resumes on any server with the same keys`, async (t) => {
    const first = tls.createServer({ ...identity(), maxVersion }, echo);
    const [session] = await once(
      tls.connect(await listen(t, first)).on('error', () => {}),
      'session',
    );
    const resumes = async (ticketKeys) => {
      const options = await listen(t, tls.createServer({ ...identity(), maxVersion, ticketKeys }, echo));
      return (await secure({ ...options, session })).isSessionReused();
    };
    assert.deepEqual([await resumes(first.getTicketKeys()), await resumes(undefined)], [true, false]);
  });
}

test('a server may keep sessions itself', async (t) => {
  const store = new Map();
  const secureOptions = require('node:crypto').constants.SSL_OP_NO_TICKET;
  const server = tls.createServer({ ...identity(), maxVersion: 'TLSv1.2', secureOptions }, echo);
  server.on('newSession', (id, data, done) => setImmediate(() => done(void store.set(id.toString('hex'), data))));
  server.on('resumeSession', (id, answer) => setImmediate(answer, null, store.get(id.toString('hex'))));
  const options = await listen(t, server);
  const session = (await secure(options)).getSession();
  assert.equal(store.size, 1);
  assert.ok((await secure({ ...options, session })).isSessionReused());
});

test('a pre-shared key stands in for certificates', async (t) => {
  const psk = Buffer.alloc(32, 7);
  const common = { ciphers: 'PSK+HIGH', checkServerIdentity() {} };
  const pskCallback = (_socket, name) => (name === 'sensor' ? psk : undefined);
  const options = await listen(
    t,
    tls.createServer({ ...common, pskCallback }, (socket) => socket.end('in')),
  );
  const connectAs = (name) => tls.connect({ ...options, ...common, pskCallback: () => ({ psk, identity: name }) });
  assert.equal(await text(connectAs('sensor')), 'in');
  await assert.rejects(text(connectAs('stranger')));
});

test('both ends agree on what was negotiated', async (t) => {
  const server = tls.createServer({ ...identity(), ciphers: 'TLS_CHACHA20_POLY1305_SHA256' });
  const [[far], near] = await Promise.all([once(server, 'secureConnection'), listen(t, server).then(secure)]);
  far.on('error', () => {});
  assert.deepEqual([near.getProtocol(), near.getCipher().name], ['TLSv1.3', 'TLS_CHACHA20_POLY1305_SHA256']);
  assert.deepEqual(near.getFinished(), far.getPeerFinished());
  assert.deepEqual(near.exportKeyingMaterial(32, 'label'), far.exportKeyingMaterial(32, 'label'));
  assert.equal(near.getPeerX509Certificate().fingerprint256, far.getCertificate().fingerprint256);
});

test('data flows across a renegotiation', async (t) => {
  const socket = await secure(await listen(t, tls.createServer({ ...identity(), maxVersion: 'TLSv1.2' }, echo)));
  const answer = text(socket);
  await new Promise((resolve) => socket.renegotiate({}, resolve));
  socket.end('after');
  assert.equal(await answer, 'after');
});
