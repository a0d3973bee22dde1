const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { needs } = require('../support');

const FORMATS = [
  ['gzip', 'gunzip'],
  ['gzip', 'unzip'],
  ['deflate', 'inflate'],
  ['deflateRaw', 'inflateRaw'],
  ['brotliCompress', 'brotliDecompress'],
  ['zstdCompress', 'zstdDecompress'],
];
const TEXT = Buffer.from(JSON.stringify(Array.from({ length: 3000 }, (_, id) => ({ id, name: `é${id * 7919}` }))));
const INPUTS = [Buffer.alloc(0), Buffer.from('a'), TEXT, randomBytes(70_000), Buffer.alloc(1_000_000)];

const streamOf = (verb, options) => zlib[`create${verb[0].toUpperCase()}${verb.slice(1)}`](options);

function* pieces(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

const through = (verb, bytes, size) => buffer(Readable.from(pieces(bytes, size)).pipe(streamOf(verb)));

for (const [pack, unpack] of FORMATS) {
  test(`${pack} and ${unpack} agree across the sync, callback and stream forms`, async () => {
    for (const input of INPUTS) {
      assert.deepEqual(await through(unpack, zlib[`${pack}Sync`](input), 999), input);
      assert.deepEqual(await promisify(zlib[unpack])(await through(pack, input, 30_000)), input);
      assert.deepEqual(zlib[`${unpack}Sync`](await promisify(zlib[pack])(input)), input);
    }
  });

  test(`${unpack} reports input that is cut short, and output past the limit`, async () => {
    const packed = zlib[`${pack}Sync`](TEXT);
    const truncated = { code: 'Z_BUF_ERROR', message: 'unexpected end of file' };
    assert.throws(() => zlib[`${unpack}Sync`](packed.subarray(0, -1)), truncated);
    await assert.rejects(through(unpack, packed.subarray(0, 2000), 500), truncated);
    assert.deepEqual(zlib[`${unpack}Sync`](packed, { maxOutputLength: TEXT.length }), TEXT);
    const tooSmall = { maxOutputLength: TEXT.length - 1 };
    await assert.rejects(promisify(zlib[unpack])(packed, tooSmall), { code: 'ERR_BUFFER_TOO_LARGE' });
  });
}

test('a wrong checksum is an error', () => {
  const packed = zlib.gzipSync(TEXT);
  packed[packed.length - 6] ^= 1;
  assert.throws(() => zlib.gunzipSync(packed), { code: 'Z_DATA_ERROR', message: 'incorrect data check' });
});

test('joined gzip members and Zstandard frames are all read, wherever the chunks fall', async () => {
  for (const [pack, unpack] of [FORMATS[0], FORMATS[5]]) {
    const joined = Buffer.concat(['one', 'two'].map((text) => zlib[`${pack}Sync`](text)));
    assert.equal(`${zlib[`${unpack}Sync`](joined)}`, 'onetwo');
    assert.equal(`${await through(unpack, joined, 1)}`, 'onetwo');
  }
});

test('what follows the end of a stream is ignored, unless that is refused', () => {
  const padded = Buffer.concat([zlib.deflateSync('a'), Buffer.from('junk')]);
  assert.equal(`${zlib.inflateSync(padded)}`, 'a');
  assert.throws(() => zlib.inflateSync(padded, { rejectGarbageAfterEnd: true }), {
    code: 'ERR_TRAILING_JUNK_AFTER_STREAM_END',
  });
});

test('a dictionary is needed to read what was written with it', () => {
  const options = { dictionary: TEXT.subarray(0, 4000) };
  const input = TEXT.subarray(1000, 3000);
  for (const [pack, unpack] of FORMATS.slice(2)) {
    const packed = zlib[`${pack}Sync`](input, options);
    assert.ok(packed.length < zlib[`${pack}Sync`](input).length / 2, pack);
    assert.deepEqual(zlib[`${unpack}Sync`](packed, options), input);
  }
  assert.throws(() => zlib.inflateSync(zlib.deflateSync(input, options)), { code: 'Z_NEED_DICT' });
});

test('flush makes what was written readable, and params changes the level midway', async () => {
  const deflate = zlib.createDeflate();
  const inflate = deflate.pipe(zlib.createInflate());
  deflate.write('first');
  deflate.flush();
  assert.equal(`${await once(inflate, 'data')}`, 'first');
  const rest = buffer(inflate);
  let size = 0;
  deflate.on('data', (chunk) => (size += chunk.length));
  deflate.params(0, zlib.constants.Z_DEFAULT_STRATEGY, () => deflate.end(TEXT));
  assert.deepEqual(await rest, TEXT);
  assert.ok(size > TEXT.length);
});

test('a decompressor that nobody reads stops, however much its input holds', async () => {
  const gunzip = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(50_000_000)));
  await once(gunzip, 'readable');
  await promisify(zlib.gzip)(TEXT);
  assert.ok(gunzip.readableLength <= 2 * gunzip.readableHighWaterMark);
  assert.equal((await buffer(gunzip)).length, 50_000_000);
});

test('crc32 continues from an earlier value', () => {
  assert.equal(zlib.crc32('123456789'), 0xcbf43926);
  assert.equal(zlib.crc32(Buffer.from('6789'), zlib.crc32('12345')), 0xcbf43926);
  assert.equal(zlib.crc32('', 5), 5);
});

test('the gzip program and this module read each other', needs('gzip'), () => {
  assert.deepEqual(execFileSync('gzip', ['-d'], { input: zlib.gzipSync(TEXT) }), TEXT);
  assert.deepEqual(zlib.gunzipSync(execFileSync('gzip', { input: TEXT })), TEXT);
});
