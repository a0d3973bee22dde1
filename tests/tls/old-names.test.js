const assert = require('node:assert/strict');
const { test } = require('node:test');
const tls = require('node:tls');

test('the deprecated _tls_wrap and _tls_common give the classes of tls', () => {
  process.noDeprecation = true;
  assert.equal(require('node:_tls_wrap').TLSSocket, tls.TLSSocket);
  assert.equal(require('node:_tls_common').SecureContext, tls.SecureContext);
});
