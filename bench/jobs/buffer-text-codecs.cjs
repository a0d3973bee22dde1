// TextEncoder, TextDecoder and StringDecoder on messages of mixed sizes.
const assert = require('node:assert');
const { StringDecoder } = require('node:string_decoder');
const texts = ['ok', '{"id":1,"name":"Zoë"}', 'some words '.repeat(100)];
const COUNT = 400_000;
require('./measure.cjs')(() => {
  const [encoder, web, old] = [new TextEncoder(), new TextDecoder(), new StringDecoder()];
  for (let i = 0; i < COUNT; i++) {
    const bytes = encoder.encode(texts[i % 3]);
    assert.ok(web.decode(bytes) === old.write(bytes));
  }
  return COUNT;
});
