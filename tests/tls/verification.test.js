const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');
const { promisify } = require('node:util');
const { authority, issue, localhost, openssl } = require('./certificates.js');
const { echo, identity, listen, secure } = require('./support.js');

const IMPOSTORS = {
  CERT_HAS_EXPIRED: { issuer: authority, isExpired: true },
  DEPTH_ZERO_SELF_SIGNED_CERT: {},
  ERR_TLS_CERT_ALTNAME_INVALID: { issuer: authority, altNames: 'DNS:elsewhere.test' },
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: { issuer: issue('stranger', { isAuthority: true }) },
};

for (const [code, recipe] of Object.entries(IMPOSTORS)) {
  test(`a server that fails with ${code} gets none of what the client wrote`, async (t) => {
    const server = tls.createServer(identity(issue(code, recipe)));
    const heard = new Promise((resolve) => {
      server.on('tlsClientError', () => resolve(''));
      server.on('secureConnection', (socket) => text(socket).then(resolve, () => resolve('')));
    });
    const options = await listen(t, server);
    const [error] = await once(tls.connect(options).end('password'), 'error');
    assert.equal(error.code, code);
    assert.equal(await heard, '');

    const lenient = await secure({ ...options, rejectUnauthorized: false });
    assert.deepEqual([lenient.authorized, lenient.authorizationError], [false, code]);
  });
}

test('one connection does not inherit the trust of another', async (t) => {
  const options = await listen(t, tls.createServer(identity(), echo));
  const ca = Buffer.from(authority.cert);
  assert.ok((await secure({ ...options, ca })).authorized);
  await assert.rejects(secure({ ...options, ca: undefined }), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
  await assert.rejects(secure({ ...options, ca: ca.fill(' ') }), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
});

test('PEM text may have a byte order mark, CRLF and comments', async (t) => {
  const asSaved = (pem) => `\ufeff${pem.replaceAll('\n', '\r\n')}`;
  const options = await listen(
    t,
    tls.createServer({ key: asSaved(localhost.key), cert: asSaved(localhost.cert) }, echo),
  );
  assert.ok((await secure({ ...options, ca: `# Ours\n${asSaved(authority.cert).slice(1)}` })).authorized);
});

test('NODE_EXTRA_CA_CERTS adds to the default trust', async (t) => {
  const { port } = await listen(
    t,
    tls.createServer(identity(), (socket) => socket.end('trusted')),
  );
  const code = `require('tls').connect(${port}, '127.0.0.1').pipe(process.stdout)`;
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: authority.certFile };
  assert.equal((await promisify(execFile)(process.execPath, ['-e', code], { env })).stdout, 'trusted');
});

test('a chain is followed through an intermediate, and described', async (t) => {
  const middle = issue('middle', { issuer: authority, isAuthority: true });
  const leaf = issue('leaf', { issuer: middle });
  const socket = await secure(
    await listen(t, tls.createServer({ key: leaf.key, cert: leaf.cert + middle.cert }, echo)),
  );
  const peer = socket.getPeerCertificate(true);
  const root = peer.issuerCertificate.issuerCertificate;
  assert.deepEqual(
    [peer.subject.CN, peer.issuerCertificate.subject.CN, root.subject.CN],
    ['leaf', 'middle', 'authority'],
  );
  assert.equal(root.issuerCertificate, root);
  assert.equal(peer.subjectaltname, 'DNS:localhost, IP Address:127.0.0.1');
});

test('a server that asks for a certificate admits only clients with a good one', async (t) => {
  const greet = (socket) => socket.end(socket.getPeerCertificate().subject.CN);
  const options = await listen(t, tls.createServer({ ...identity(), ca: authority.cert, requestCert: true }, greet));
  const answerTo = (credentials) => text(tls.connect({ ...options, ...credentials })).catch(() => '');
  const alice = issue('alice', { issuer: authority });
  const pfx = openssl('pkcs12 -export -in alice.pem -inkey alice.key -passout pass:secret');
  assert.equal(await answerTo(identity(alice)), 'alice');
  assert.equal(await answerTo({ pfx, passphrase: 'secret' }), 'alice');
  assert.equal(await answerTo(identity(issue('mallory'))), '');
  assert.equal(await answerTo({}), '');
});

test('versions before TLS 1.2 are refused', async (t) => {
  const server = tls.createServer(identity(), echo);
  const options = await listen(t, server);
  const old = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT@SECLEVEL=0' };
  await assert.rejects(secure({ ...options, ...old }), { code: 'ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION' });
});

test('a host name matches by whole labels', () => {
  const fits = (host, subjectaltname) => tls.checkServerIdentity(host, { subject: {}, subjectaltname }) === undefined;
  assert.ok(fits('A.example.com.', 'DNS:other.test, DNS:*.example.com'));
  assert.ok(fits('10.0.0.1', 'IP Address:10.0.0.1'));
  assert.ok(!fits('example.com', 'DNS:*.example.com'));
  assert.ok(!fits('a.b.example.com', 'DNS:*.example.com'));
  assert.ok(!fits('example.com', 'DNS:*.com'));
  assert.ok(!fits('10.0.0.1', 'DNS:10.0.0.1'));
  assert.ok(!fits('bank.test', 'URI:"x, DNS:bank.test, y"'));
});
