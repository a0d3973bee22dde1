// Signed tokens as libraries make them, from keys that are PEM text.
const assert = require('node:assert');
const crypto = require('node:crypto');
const { publicKey, privateKey } = crypto.generateKeyPairSync('ec', {
  namedCurve: 'P-256',
  publicKeyEncoding: { type: 'spki', format: 'pem' },
  privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
});
require('./measure.cjs')(() => {
  for (let i = 0; i < 1000; i++) {
    const claims = JSON.stringify({ sub: i });
    const signature = crypto.createSign('sha256').update(claims).sign(crypto.createPrivateKey(privateKey));
    assert.ok(crypto.verify('sha256', Buffer.from(claims), publicKey, signature));
  }
  return 1000;
});
