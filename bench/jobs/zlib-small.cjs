// Each format on a 1 KiB message, through the sync and callback forms.
const assert = require('node:assert');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const body = Buffer.from(JSON.stringify(Array.from({ length: 35 }, (_, id) => ({ id, name: `item ${id * 7919}` }))));
const COUNT = 2000;
const quick = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } };
const formats = [
  ['gzip', 'gunzip'],
  ['zstdCompress', 'zstdDecompress'],
  ['brotliCompress', 'brotliDecompress', quick],
];
require('./measure.cjs')(async () => {
  for (const [pack, unpack, options] of formats) {
    const packLater = promisify(zlib[pack]);
    for (let i = 0; i < COUNT; i++) assert.ok(zlib[`${unpack}Sync`](await packLater(body, options)).equals(body));
  }
  return COUNT * formats.length;
});
