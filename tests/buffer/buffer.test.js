const assert = require('node:assert/strict');
const { isUtf8, transcode } = require('node:buffer');
const { StringDecoder } = require('node:string_decoder');
const { test } = require('node:test');

// Short, medium and huge strings take different routes.
const SIZES = [1, 3, 30, 3000, 400_000];

test('text of any length survives each encoding', () => {
  for (const unit of ['abc', 'éa', '€😀a']) {
    for (const text of SIZES.map((size) => unit.repeat(size))) {
      const bytes = Buffer.from(text);
      assert.equal(bytes.length, Buffer.byteLength(text));
      assert.equal(bytes.toString(), text);
      assert.equal(Buffer.from(text, 'utf16le').toString('ucs-2'), text);
      for (const encoding of ['hex', 'base64', 'base64url', 'latin1']) {
        assert.ok(Buffer.from(bytes.toString(encoding), encoding).equals(bytes), encoding);
      }
    }
  }
});

test('what is invalid is replaced or skipped', () => {
  for (const pad of ['', 'x'.repeat(100)]) {
    assert.equal(Buffer.from(`${pad}\ud800`).toString(), `${pad}\ufffd`);
    assert.equal(Buffer.from(`${pad}\xff\xe2\x82`, 'latin1').toString(), `${pad}\ufffd\ufffd`);
  }
  assert.equal(`${Buffer.from('aG Vs\r\nbG8=', 'base64')}`, 'hello');
  assert.deepEqual([...Buffer.from('0aZZ0b', 'hex')], [10]);
  assert.equal(isUtf8(Buffer.from([0xc0, 0x80])), false);
  assert.throws(() => Buffer.from('a', 'nope'), { code: 'ERR_UNKNOWN_ENCODING' });
});

test('write never splits a character or passes the end', () => {
  const bytes = Buffer.alloc(40, '.');
  assert.equal(bytes.write('€'.repeat(30), 2), 36);
  assert.equal(`${bytes}`, `..${'€'.repeat(12)}..`);
  assert.throws(() => bytes.write('a', 41), { code: 'ERR_OUT_OF_RANGE' });
});

test('numbers are read back as they were written, and range-checked', () => {
  const bytes = Buffer.alloc(16);
  const samples = {
    Int8: -5,
    UInt16BE: 65_000,
    Int32LE: -70_000,
    FloatBE: 1.5,
    DoubleLE: Math.PI,
    BigInt64BE: -(2n ** 62n),
  };
  for (const [type, value] of Object.entries(samples)) {
    bytes[`write${type}`](value, 3);
    assert.equal(bytes[`read${type}`](3), value);
    assert.throws(() => bytes[`read${type}`](16), { code: 'ERR_OUT_OF_RANGE' });
  }
  bytes.writeUIntBE(0x010203040506, 0, 6);
  assert.equal(bytes.toString('hex', 0, 6), '010203040506');
  assert.throws(() => bytes.writeUInt8(256), { code: 'ERR_OUT_OF_RANGE' });
});

test('searching agrees with searching a string', () => {
  const text = `${'aab'.repeat(200)}aac${'aab'.repeat(200)}`;
  const bytes = Buffer.from(text);
  for (const needle of ['a', 'c', 'aac', 'baab', 'cc', '']) {
    for (const from of [0, 5, 601, 1300]) {
      assert.equal(bytes.indexOf(needle, from), text.indexOf(needle, from));
      assert.equal(bytes.lastIndexOf(Buffer.from(needle), from), text.lastIndexOf(needle, from));
    }
  }
});

test('slices share memory, and copies, fills and joins do not', () => {
  const bytes = Buffer.from('abcdef');
  bytes.slice(1, 3).fill('X');
  bytes.copy(bytes, 3, 0, 2);
  Buffer.from(bytes).fill(0);
  assert.equal(`${bytes}`, 'aXXaXf');
  assert.equal(Buffer.concat([bytes, bytes], 14).toString('latin1'), 'aXXaXfaXXaXf\0\0');
  assert.equal(`${Buffer.alloc(5, 'ab')}`, 'ababa');
  assert.equal(`${Buffer.from('abcd').swap16()}`, 'badc');
});

test('decoders join characters that chunks cut in two', () => {
  const text = 'a€😀é';
  for (const encoding of ['utf-8', 'utf-16le']) {
    const bytes = [...Buffer.from(text, encoding)].map((byte) => Buffer.of(byte));
    const old = new StringDecoder(encoding);
    const web = new TextDecoder(encoding);
    assert.equal(bytes.map((byte) => old.write(byte)).join('') + old.end(), text);
    assert.equal(bytes.map((byte) => web.decode(byte, { stream: true })).join('') + web.decode(), text);
  }
});

test('TextDecoder knows legacy sets, byte order marks and fatal errors', () => {
  assert.equal(new TextDecoder('latin1').decode(Uint8Array.of(0x80, 0xe9)), '€é');
  assert.equal(new TextDecoder('iso-8859-16').decode(Uint8Array.of(0xaa)), 'Ș');
  assert.equal(new TextDecoder('shift_jis').decode(Uint8Array.of(0x82, 0xa0)), 'あ');
  assert.equal(new TextDecoder().decode(Buffer.from('\ufeffa')), 'a');
  assert.throws(() => new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(0xff)), {
    code: 'ERR_ENCODING_INVALID_ENCODED_DATA',
  });
  assert.deepEqual(new TextEncoder().encodeInto('a€€', new Uint8Array(5)), { read: 2, written: 4 });
  assert.equal(transcode(Buffer.from('é€'), 'utf8', 'latin1').toString('latin1'), 'é?');
});

test('atob and btoa are strict', () => {
  assert.equal(atob(btoa('\xff\0a')), '\xff\0a');
  assert.throws(() => btoa('€'), { name: 'InvalidCharacterError' });
  assert.throws(() => atob('a'), { name: 'InvalidCharacterError' });
});

test('a Blob copies its sources, and can be sliced, streamed and cloned', async () => {
  const source = Buffer.from('cd');
  const file = new File(['ab', source, new Blob(['éf'])], 'name', { type: 'Text/Plain', lastModified: 5 });
  source.fill(0);
  assert.deepEqual([file.size, file.type, file.name, file.lastModified], [7, 'text/plain', 'name', 5]);
  assert.equal(await file.slice(1, -1).text(), 'bcdé');
  assert.equal(`${Buffer.concat(await Array.fromAsync(file.stream()))}`, 'abcdéf');
  assert.equal(await structuredClone(file).text(), 'abcdéf');
});

test('the pool that small Buffers share cannot be transferred away', () => {
  const bytes = Buffer.from('kept');
  assert.throws(() => structuredClone(bytes, { transfer: [bytes.buffer] }), { name: 'DataCloneError' });
  assert.equal(`${bytes}`, 'kept');
});
