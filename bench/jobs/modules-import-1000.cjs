// A graph of 1,000 ES modules, each imported by several others.
const assert = require('node:assert');
const fs = require('node:fs');
const os = require('node:os');
const COUNT = 1000;
const folder = fs.mkdtempSync(`${os.tmpdir()}/eddy-bench-`);
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
for (let i = 0; i < COUNT; i++) {
  const children = [2 * i + 1, 2 * i + 2].filter((n) => n < COUNT);
  const source = `
    import { join } from 'node:path';
    import { double } from './shared.mjs';
    ${children.map((n) => `import { size as size${n} } from './${n}.mjs';`).join('\n')}
    export class Item${i} { constructor(name) { this.path = join('items', name); } get weight() { return double(${i}); } }
    export const size = ${['1', ...children.map((n) => `size${n}`)].join(' + ')};`;
  fs.writeFileSync(`${folder}/${i}.mjs`, source);
}
fs.writeFileSync(`${folder}/shared.mjs`, 'export const double = (n) => n * 2;');
require('./measure.cjs')(async () => {
  assert.strictEqual((await import(`${folder}/0.mjs`)).size, COUNT);
  return COUNT;
});
