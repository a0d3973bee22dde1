// stat and readFile of 4 KiB files through fs/promises, 32 at a time.
const assert = require('node:assert');
const fs = require('node:fs');
const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/bench-`);
const files = Array.from({ length: 500 }, (_, i) => `${folder}/${i}.txt`);
for (const file of files) fs.writeFileSync(file, 'x'.repeat(4096));
require('./measure.cjs')(async () => {
  const count = 20_000;
  let next = 0;
  await Promise.all(
    Array.from({ length: 32 }, async () => {
      while (next < count) {
        const file = files[next++ % files.length];
        assert.strictEqual((await fs.promises.stat(file)).size, (await fs.promises.readFile(file, 'utf8')).length);
      }
    }),
  );
  return count;
}).finally(() => fs.rmSync(folder, { recursive: true }));
