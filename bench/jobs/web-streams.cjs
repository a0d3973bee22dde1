// 1 KiB chunks through a TransformStream.
const assert = require('node:assert');
require('./measure.cjs')(async () => {
  const count = 200_000,
    chunk = new Uint8Array(1024);
  let sent = 0,
    bytes = 0;
  await new ReadableStream({
    pull(c) {
      if (sent++ < count) c.enqueue(chunk);
      else c.close();
    },
  })
    .pipeThrough(
      new TransformStream({
        transform(part, c) {
          c.enqueue(part);
        },
      }),
    )
    .pipeTo(
      new WritableStream({
        write(part) {
          bytes += part.length;
        },
      }),
    );
  assert.strictEqual(bytes, count * 1024);
  return count;
});
