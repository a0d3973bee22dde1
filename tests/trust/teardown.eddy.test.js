// Native code calls listeners in the middle of its work. Whatever a listener does then, nothing may crash.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { run } = require('../support');
const { localhost } = require('../tls/certificates.js');

const env = { ...process.env, KEY: localhost.key, CERTIFICATE: localhost.cert, MALLOC_PERTURB_: '165' };

for (const exchange of ['http', 'https', 'http2', 'secureHttp2', 'zlib', 'datagrams']) {
  test(`${exchange} outlives a listener that destroys or throws, at every event`, () => {
    const { stdout, stderr, status, signal } = run([require.resolve('./interrupt.js'), exchange], { env });
    const last = stdout.trimEnd().split('\n').at(-1);
    assert.deepEqual({ last, stderr, status, signal }, { last: 'done', stderr: '', status: 0, signal: null });
  });
}
