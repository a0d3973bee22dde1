const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');

const ABC = 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad'; // FIPS 180-4

test('every form of input and output gives the same digest', async () => {
  const sha256 = () => crypto.createHash('sha256');
  assert.equal(sha256().update('a').update('6263', 'hex').digest('hex'), ABC);
  assert.equal(
    sha256()
      .update(new DataView(Uint8Array.of(0, 97, 98, 99).buffer, 1))
      .digest()
      .toString('hex'),
    ABC,
  );
  assert.equal(crypto.hash('RSA-SHA256', 'abc'), ABC);
  assert.equal(crypto.hash('sha256', 'é€', 'base64'), sha256().update(Buffer.from('é€')).digest('base64'));
  assert.equal(crypto.hash('sha256', 'é'), crypto.hash('sha256', Buffer.from([0xc3, 0xa9])));
  assert.equal((await buffer(Readable.from(['a', 'bc']).pipe(sha256()))).toString('hex'), ABC);
});

test('hashes that are open at once, copied or finished do not disturb each other', () => {
  const open = Array.from({ length: 20 }, () => crypto.createHash('sha256').update('a'));
  const copy = open[0].copy();
  crypto.createHmac('sha256', 'key').update('noise').digest();
  for (const each of [...open, copy]) assert.equal(each.update('bc').digest('hex'), ABC);
  const fresh = crypto.createHash('sha256');
  assert.throws(() => copy.update('x'), { code: 'ERR_CRYPTO_HASH_FINALIZED' });
  assert.equal(fresh.update('abc').digest('hex'), ABC);
});

test('an HMAC does not keep the key of the one before', () => {
  const tag = (key) => crypto.createHmac('md5', key).update('what do ya want for nothing?').digest('hex');
  const withoutKey = tag('');
  assert.equal(tag('Jefe'), '750c783e6ab0b503eaa86e310a5db738'); // RFC 2202
  assert.equal(tag(Buffer.alloc(0)), withoutKey);
});

test('an extendable digest gives the length that is asked for', () => {
  const long = crypto.createHash('shake128', { outputLength: 200 }).digest('hex');
  assert.equal(long.length, 400);
  assert.ok(long.startsWith('7f9c2ba4e88f827d'));
  assert.throws(() => crypto.createHash('sha256', { outputLength: 5 }), {
    code: 'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH',
  });
});

test('key derivation gives the results of the RFCs, at once and in the pool', async () => {
  const fill = (size, byte) => Buffer.alloc(size, byte);
  const argon2 = { message: fill(32, 1), nonce: fill(16, 2), secret: fill(8, 3), associatedData: fill(12, 4) };
  const cases = {
    pbkdf2: [['password', 'salt', 2, 20, 'sha1'], 'ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957'],
    scrypt: [['', '', 16, { N: 16, r: 1, p: 1 }], '77d6576238657b203b19ca42c18a0497'],
    hkdf: [['sha256', fill(22, 0x0b), '', '', 16], '8da4e775a563c18f715f802a063c5a31'],
    argon2: [
      ['argon2id', { ...argon2, parallelism: 4, tagLength: 32, memory: 32, passes: 3 }],
      '0d640df58d78766c08c037a34a8b53c9d01ef0452d75b65eb52520e96b01e659',
    ],
  };
  for (const [name, [args, expected]] of Object.entries(cases)) {
    assert.equal(Buffer.from(crypto[`${name}Sync`](...args)).toString('hex'), expected, name);
    assert.equal(Buffer.from(await promisify(crypto[name])(...args)).toString('hex'), expected, name);
  }
});

test('random values do not repeat, and stay in their range', async () => {
  const draws = Array.from({ length: 3000 }, (_, i) => crypto.randomBytes(12 + (i % 200)).toString('hex', 0, 12));
  assert.equal(new Set(draws).size, draws.length);
  assert.deepEqual(new Set(draws.map(() => crypto.randomInt(-1, 2))), new Set([-1, 0, 1]));
  assert.match(crypto.randomUUID(), /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/);
  for (const fill of [crypto.randomFillSync, promisify(crypto.randomFill)]) {
    const [before, first, second, after] = await fill(new BigUint64Array(4), 1, 2);
    assert.ok(before === 0n && first > 0n && second > 0n && after === 0n);
  }
});
