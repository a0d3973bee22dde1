// Inputs that are too large or too deep give an exception. The large buffers are never touched, so they cost nothing.
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');
const tls = require('node:tls');
const v8 = require('node:v8');
const vm = require('node:vm');
const zlib = require('node:zlib');

const huge = Buffer.alloc(2 ** 32 + 8);

test('bytes that no string can hold', () => {
  for (const encoding of ['hex', 'base64', 'latin1', 'ascii', 'utf16le']) {
    assert.throws(() => huge.toString(encoding), { code: 'ERR_STRING_TOO_LONG' });
  }
});

test('bytes that OpenSSL cannot count', () => {
  for (const use of [
    () => crypto.pbkdf2Sync('password', huge, 1, 1, 'sha256'),
    () => crypto.checkPrimeSync(huge),
    () => tls.createSecureContext({ pfx: huge }),
  ]) {
    assert.throws(use, { code: 'ERR_OUT_OF_RANGE' });
  }
});

test('values nested deeper than the stack', () => {
  const deep = Array.from({ length: 100_000 }).reduce((inner) => [inner], 0);
  assert.throws(() => structuredClone(deep), RangeError);
  assert.throws(() => v8.serialize(deep), RangeError);
  assert.throws(() => v8.deserialize(Buffer.from(`ff0f${'4101'.repeat(100_000)}`, 'hex')), RangeError);
});

test('native calls at the very end of the stack', () => {
  for (const call of [
    () => structuredClone({ error: new Error() }),
    () => vm.runInThisContext('1'),
    () => new URL('scheme:text'),
    () => crypto.hash('sha256', 'text'),
    () => zlib.gzipSync('text'),
    () => require('node:dgram'),
  ]) {
    // Each frame on the way back up tries again, with a little more room.
    const descend = () => {
      try {
        return descend();
      } catch {
        return call();
      }
    };
    assert.ok(descend());
  }
});
