// Text chunks through a writer, an encoder, a decoder and for await.
const assert = require('node:assert');
require('./measure.cjs')(async () => {
  const count = 100_000;
  const { readable, writable } = new TextEncoderStream();
  async function produce(writer) {
    for (let i = 0; i < count; i++) await writer.write('data: {"token":"word"}\n\n');
    await writer.close();
  }
  produce(writable.getWriter());
  let length = 0;
  for await (const text of readable.pipeThrough(new TextDecoderStream())) length += text.length;
  assert.strictEqual(length, count * 24);
  return count;
});
