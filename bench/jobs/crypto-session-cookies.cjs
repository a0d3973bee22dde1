// What a web framework does for each session: a random id, an HMAC over it, and an encrypted cookie.
const assert = require('node:assert');
const crypto = require('node:crypto');
const key = crypto.randomBytes(32);
const sign = (text) => crypto.createHmac('sha256', key).update(text).digest();
require('./measure.cjs')(() => {
  for (let i = 0; i < 15_000; i++) {
    const id = crypto.randomUUID();
    const iv = crypto.randomBytes(12);
    const cipher = crypto.createCipheriv('aes-256-gcm', key, iv);
    const sealed = Buffer.concat([cipher.update(id), cipher.final()]);
    const decipher = crypto.createDecipheriv('aes-256-gcm', key, iv).setAuthTag(cipher.getAuthTag());
    const opened = decipher.update(sealed, undefined, 'utf8') + decipher.final('utf8');
    assert.ok(crypto.timingSafeEqual(sign(opened), sign(id)));
  }
  return 15_000;
});
