// Web Crypto on short messages, one after another.
const assert = require('node:assert');
const { subtle } = crypto;
require('./measure.cjs')(async () => {
  const signer = await subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, false, ['sign', 'verify']);
  const sealer = await subtle.generateKey({ name: 'AES-GCM', length: 256 }, false, ['encrypt']);
  for (let i = 0; i < 3000; i++) {
    const iv = crypto.getRandomValues(new Uint8Array(12));
    const sealed = await subtle.encrypt({ name: 'AES-GCM', iv }, sealer, await subtle.digest('SHA-256', iv));
    assert.ok(await subtle.verify('HMAC', signer, await subtle.sign('HMAC', signer, sealed), sealed));
  }
  return 12_000;
});
