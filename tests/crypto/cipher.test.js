const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const crypto = require('node:crypto');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');

const hex = (text) => Buffer.from(text, 'hex');
const run = (cipher, data) => Buffer.concat([cipher.update(data), cipher.final()]);

test('a stream of AES-CBC is what the openssl command makes', async () => {
  const [key, iv, data] = [32, 16, 100_001].map((size) => crypto.randomBytes(size));
  const parts = [data.subarray(0, 5), data.subarray(5, 70), data.subarray(70)];
  const sealed = await buffer(Readable.from(parts).pipe(crypto.createCipheriv('aes-256-cbc', key, iv)));
  const args = ['enc', '-aes-256-cbc', '-K', key.toString('hex'), '-iv', iv.toString('hex')];
  assert.ok(sealed.equals(execFileSync('openssl', args, { input: data })));
  assert.ok(run(crypto.createDecipheriv('aes-256-cbc', key, iv), sealed).equals(data));
});

test('AES-CCM uses the whole of a 12-byte nonce', () => {
  // NIST SP 800-38C, example 3.
  const count = (from, size) => Buffer.from(Array.from({ length: size }, (_, i) => from + i));
  const cipher = crypto.createCipheriv('aes-128-ccm', count(0x40, 16), count(0x10, 12), { authTagLength: 8 });
  cipher.setAAD(count(0, 20), { plaintextLength: 24 });
  assert.deepEqual(run(cipher, count(0x20, 24)), hex('e3b201a9f5b71a7a9b1ceaeccd97e70b6176aad9a4428aa5'));
  assert.deepEqual(cipher.getAuthTag(), hex('484392fbc1b09951'));
});

for (const name of ['aes-256-gcm', 'aes-256-ccm', 'aes-256-ocb', 'chacha20-poly1305']) {
  test(`${name} notices a change to any of its inputs`, () => {
    const [key, iv, extra, message] = [32, 12, 9, 40].map((size) => crypto.randomBytes(size));
    const start = (create, given) =>
      create(name, key, given.iv, { authTagLength: 16 }).setAAD(given.extra, { plaintextLength: message.length });
    const cipher = start(crypto.createCipheriv, { iv, extra });
    const sent = { iv, extra, body: run(cipher, message), tag: cipher.getAuthTag() };
    const open = (given) => {
      const decipher = crypto.createDecipheriv(name, key, given.iv, { authTagLength: 16 }).setAuthTag(given.tag);
      return run(decipher.setAAD(given.extra, { plaintextLength: message.length }), given.body);
    };
    assert.deepEqual(open(sent), message);
    for (const [part, bytes] of Object.entries(sent)) {
      const changed = bytes.map((byte, i) => (i === bytes.length - 1 ? byte ^ 1 : byte));
      assert.throws(() => open({ ...sent, [part]: changed }), /unable to authenticate/, part);
    }
    assert.throws(() => open({ ...sent, tag: sent.tag.subarray(0, 4) }), { code: 'ERR_CRYPTO_INVALID_AUTH_TAG' });
  });
}

test('a character that spans two blocks stays whole', () => {
  const args = ['aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)];
  const sealed = run(crypto.createCipheriv(...args), '€€');
  const decipher = crypto.createDecipheriv(...args);
  const parts = [sealed.subarray(0, 4), sealed.subarray(4)].map((part) => decipher.update(part, null, 'utf8'));
  assert.deepEqual(parts, ['€', '€']);
});

test('a wrong name, key or IV is refused', () => {
  const attempt = (name, keySize, ivSize) => () =>
    crypto.createCipheriv(name, Buffer.alloc(keySize), Buffer.alloc(ivSize));
  assert.throws(attempt('aes-127', 16, 16), { code: 'ERR_CRYPTO_UNKNOWN_CIPHER' });
  assert.throws(attempt('aes-128-cbc', 15, 16), { code: 'ERR_CRYPTO_INVALID_KEYLEN' });
  assert.throws(attempt('aes-128-cbc', 16, 15), { code: 'ERR_CRYPTO_INVALID_IV' });
});
