const assert = require('node:assert/strict');
const node = require('node:crypto');
const { test } = require('node:test');

const { subtle } = crypto;
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const message = Buffer.from('pay 10');
const RSA = { modulusLength: 1024, publicExponent: Uint8Array.of(1, 0, 1), hash: 'SHA-256' };

test('digests and HMACs agree with node:crypto, on short and long input', async () => {
  const key = await subtle.importKey('raw', message, { name: 'HMAC', hash: 'SHA-384' }, false, ['sign']);
  for (const data of [message, node.randomBytes(100_000)]) {
    assert.equal(hex(await subtle.digest('sha-256', data)), node.hash('sha256', data));
    assert.equal(
      hex(await subtle.sign('HMAC', key, data)),
      node.createHmac('sha384', message).update(data).digest('hex'),
    );
  }
});

test('input is read at the call', async () => {
  for (const data of [Buffer.alloc(10), Buffer.alloc(100_000)]) {
    const expected = node.hash('sha1', data);
    const digest = subtle.digest('SHA-1', data);
    data.fill(1);
    assert.equal(hex(await digest), expected);
  }
});

test('a chain of operations lets the loop turn', async () => {
  let hasTurned = false;
  setImmediate(() => {
    hasTurned = true;
  });
  for (let i = 0; i < 10_000 && !hasTurned; i++) await subtle.digest('SHA-1', message);
  assert.ok(hasTurned);
});

test('TurboSHAKE and KangarooTwelve give the results of RFC 9861', async () => {
  const pattern = (size) => Uint8Array.from({ length: size }, (_, i) => i % 251);
  const digest = async (name, size) => hex(await subtle.digest({ name, outputLength: 64 }, pattern(size)));
  assert.equal(await digest('TurboSHAKE128', 0), '1e415f1c5983aff2');
  assert.equal(await digest('TurboSHAKE256', 0), '367a329dafea871c');
  assert.equal(await digest('KT128', 0), '1ac2d450fc3b4205');
  assert.equal(await digest('KT128', 17 ** 4), '8701045e22205345');
  assert.equal(await digest('KT256', 17 ** 4), 'b06275d284cd1cf2');
});

for (const algorithm of [
  { name: 'RSASSA-PKCS1-v1_5', ...RSA },
  { name: 'RSA-PSS', saltLength: 32, ...RSA },
  { name: 'ECDSA', namedCurve: 'P-384', hash: 'SHA-256' },
  { name: 'Ed25519' },
]) {
  test(`${algorithm.name} signs with keys that went through each format`, async () => {
    const pair = await subtle.generateKey(algorithm, true, ['sign', 'verify']);
    const copy = async (key, format) =>
      subtle.importKey(format, await subtle.exportKey(format, key), algorithm, true, key.usages);
    for (const [own, shared] of [
      ['pkcs8', 'spki'],
      ['jwk', 'jwk'],
    ]) {
      const signature = await subtle.sign(algorithm, await copy(pair.privateKey, own), message);
      const verifier = await copy(pair.publicKey, shared);
      assert.ok(await subtle.verify(algorithm, verifier, signature, message));
      assert.ok(!(await subtle.verify(algorithm, verifier, signature, Buffer.from('pay 99'))));
    }
  });
}

test('a derived key wraps another, and tampering is noticed', async () => {
  const [a, b] = await Promise.all([0, 1].map(() => subtle.generateKey('X25519', false, ['deriveKey'])));
  const gcm = { name: 'AES-GCM', length: 256, iv: node.randomBytes(12) };
  const derive = (own, peer) =>
    subtle.deriveKey({ name: 'X25519', public: peer.publicKey }, own.privateKey, gcm, false, ['wrapKey', 'unwrapKey']);
  const secret = await subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, true, ['sign']);
  const wrapped = new Uint8Array(await subtle.wrapKey('jwk', secret, await derive(a, b), gcm));
  const unwrap = async () =>
    subtle.unwrapKey('jwk', wrapped, await derive(b, a), gcm, secret.algorithm, true, ['sign']);
  assert.deepEqual(await subtle.exportKey('raw', await unwrap()), await subtle.exportKey('raw', secret));
  wrapped[0] ^= 1;
  await assert.rejects(unwrap(), { name: 'OperationError' });
});

test("AES-CTR wraps round within the counter's bits", async () => {
  const key = await subtle.importKey('raw', Buffer.alloc(16), 'AES-CTR', false, ['encrypt']);
  const stream = async (last, blocks) =>
    hex(
      await subtle.encrypt(
        { name: 'AES-CTR', counter: Buffer.alloc(16).fill(last, 15), length: 8 },
        key,
        Buffer.alloc(16 * blocks),
      ),
    );
  assert.equal(await stream(255, 2), (await stream(255, 1)) + (await stream(0, 1)));
  await assert.rejects(stream(0, 257), { name: 'OperationError' });
});

test('a key does only what it was granted, whatever is done to its properties', async () => {
  const key = await subtle.generateKey({ name: 'AES-CBC', length: 128 }, false, ['decrypt']);
  key.usages.push('encrypt');
  await assert.rejects(subtle.encrypt({ name: 'AES-CBC', iv: Buffer.alloc(16) }, key, message), {
    name: 'InvalidAccessError',
  });
  await assert.rejects(subtle.exportKey('raw', structuredClone(key)), { name: 'InvalidAccessError' });
});
