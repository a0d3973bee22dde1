// Where Eddy is stricter than it has to be.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');
const { authority, issue } = require('./certificates.js');
const { echo, identity, listen, secure } = require('./support.js');

test('a socket that connects again is encrypted and verified again', async (t) => {
  const options = await listen(
    t,
    tls.createServer(identity(), (socket) => socket.end('hello')),
  );
  const impostor = await listen(t, tls.createServer(identity(issue('impostor')), echo));
  const socket = tls.connect(options).resume();
  await once(socket, 'close');
  socket.connect(impostor);
  assert.equal((await once(socket, 'error'))[0].code, 'DEPTH_ZERO_SELF_SIGNED_CERT');
});

test('a resumed session must be for the host that is asked for', async (t) => {
  const options = await listen(t, tls.createServer(identity(), echo));
  const [session] = await once(
    tls.connect(options).on('error', () => {}),
    'session',
  );
  await assert.rejects(secure({ ...options, session, servername: 'bank.test' }), {
    code: 'ERR_TLS_CERT_ALTNAME_INVALID',
  });
});

test('a client that one host admitted cannot resume its way into another', async (t) => {
  const server = tls.createServer({ ...identity(), requestCert: true }, (socket) => socket.end('in'));
  server.addContext('open.test', { ...identity(), ca: authority.cert });
  server.addContext('closed.test', { ...identity(), ca: issue('other', { isAuthority: true }).cert });
  const client = {
    ...(await listen(t, server)),
    ...identity(issue('alice', { issuer: authority })),
    checkServerIdentity() {},
  };
  const [session] = await once(tls.connect({ ...client, servername: 'open.test' }).resume(), 'session');
  const answerOf = (servername) => text(tls.connect({ ...client, session, servername })).catch(() => '');
  assert.deepEqual([await answerOf('open.test'), await answerOf('closed.test')], ['in', '']);
});
