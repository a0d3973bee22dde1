const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { authority, folder, localhost, openssl } = require('../tls/certificates.js');

const message = Buffer.from('pay 10');
const SIGNERS = {
  rsa: [{ modulusLength: 1024 }, 'sha256'],
  ec: [{ namedCurve: 'P-521' }, 'sha512'],
  ed25519: [{}, null],
  'ml-dsa-44': [{}, null],
};

for (const [kind, [options, digest]] of Object.entries(SIGNERS)) {
  test(`a key of kind ${kind} survives each format, and signs`, async () => {
    const { publicKey, privateKey } = await promisify(crypto.generateKeyPair)(kind, options);
    const sealed = { format: 'pem', type: 'pkcs8', cipher: 'aes-128-cbc', passphrase: 'open' };
    for (const form of [{ format: 'jwk' }, { format: 'der', type: 'pkcs8' }, sealed]) {
      const input = { ...form, key: privateKey.export(form) };
      assert.ok(crypto.createPrivateKey(input).equals(privateKey));
      const signature = await promisify(crypto.sign)(digest, message, input);
      assert.ok(crypto.verify(digest, message, publicKey.export({ format: 'pem', type: 'spki' }), signature));
      assert.ok(!crypto.verify(digest, Buffer.from('pay 99'), publicKey, signature));
    }
    assert.throws(() => crypto.createPrivateKey({ key: privateKey.export(sealed), passphrase: 'wrong' }));
    assert.ok(structuredClone(privateKey).equals(privateKey));
  });
}

test('a public key that was made from a private one gives nothing away', () => {
  const publicKey = crypto.createPublicKey(localhost.key);
  assert.deepEqual(Object.keys(publicKey.export({ format: 'jwk' })).sort(), ['crv', 'kty', 'x', 'y']);
  assert.throws(() => crypto.sign('sha256', message, publicKey), { code: 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE' });
  const pem = publicKey.export({ format: 'pem', type: 'spki' });
  crypto.createPublicKey(pem);
  assert.throws(() => crypto.createPrivateKey(pem), { code: 'ERR_OSSL_UNSUPPORTED' });
});

test('signatures pass both ways with the openssl command', () => {
  fs.writeFileSync(path.join(folder, 'message'), message);
  fs.writeFileSync(path.join(folder, 'ours'), crypto.createSign('sha256').update(message).sign(localhost.key));
  assert.match(`${openssl('dgst -sha256 -prverify server.key -signature ours message')}`, /Verified OK/);
  const theirs = openssl('dgst -sha256 -sign server.key message');
  assert.ok(crypto.createVerify('sha256').update(message).verify(localhost.cert, theirs));
});

test('RSA encryption holds to its hash and label', () => {
  const { publicKey, privateKey } = crypto.generateKeyPairSync('rsa', { modulusLength: 1024 });
  const scheme = { oaepHash: 'sha256', oaepLabel: Buffer.from('label') };
  const sealed = crypto.publicEncrypt({ key: publicKey, ...scheme }, message);
  assert.deepEqual(crypto.privateDecrypt({ key: privateKey, ...scheme }, sealed), message);
  assert.throws(() => crypto.privateDecrypt({ key: privateKey, oaepHash: 'sha256' }, sealed));
});

test('two parties reach the same secret', () => {
  for (const make of [() => crypto.createECDH('secp256k1'), () => crypto.getDiffieHellman('modp14')]) {
    const [ours, theirs] = [make(), make()];
    const [sent, received] = [ours.generateKeys(), theirs.generateKeys()];
    assert.deepEqual(ours.computeSecret(received), theirs.computeSecret(sent));
    assert.throws(() => ours.computeSecret(Buffer.from([1])));
  }
  const [a, b] = [0, 1].map(() => crypto.generateKeyPairSync('x25519'));
  assert.deepEqual(
    crypto.diffieHellman({ ...a, publicKey: b.publicKey }),
    crypto.diffieHellman({ ...b, publicKey: a.publicKey }),
  );
  const { publicKey, privateKey } = crypto.generateKeyPairSync('ml-kem-768');
  const { sharedKey, ciphertext } = crypto.encapsulate(publicKey);
  assert.deepEqual(crypto.decapsulate(privateKey, ciphertext), sharedKey);
});

test('a certificate is read as the openssl command reads it', () => {
  const [leaf, root] = [localhost, authority].map(({ cert }) => new crypto.X509Certificate(cert));
  const printed = (option) => `${openssl(`x509 -in server.pem -noout ${option}`)}`.trim().split('=')[1];
  assert.equal(leaf.fingerprint256, printed('-fingerprint -sha256'));
  assert.equal(leaf.serialNumber, printed('-serial'));
  assert.equal(leaf.validTo, printed('-enddate'));
  assert.deepEqual([leaf.ca, root.ca, leaf.checkIssued(root), leaf.verify(root.publicKey)], [false, true, true, true]);
  assert.equal(leaf.verify(leaf.publicKey), false);
  assert.deepEqual([leaf.checkHost('localhost'), leaf.checkHost('other.test')], ['localhost', undefined]);
  assert.equal(new crypto.X509Certificate(leaf.raw).toString(), localhost.cert);
});
