// 1,000 CommonJS files in 100 packages.
const assert = require('node:assert');
const fs = require('node:fs');
const os = require('node:os');
const folder = fs.mkdtempSync(`${os.tmpdir()}/eddy-bench-`);
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
const names = (count, prefix) => Array.from({ length: count }, (_, i) => `${prefix}${i}`);
const sumOf = (specifiers) => `module.exports = 1 + ${specifiers.map((name) => `require('${name}')`).join(' + ')};`;
for (const name of names(100, 'package')) {
  const root = `${folder}/node_modules/${name}`;
  fs.mkdirSync(`${root}/lib`, { recursive: true });
  fs.writeFileSync(
    `${root}/package.json`,
    JSON.stringify({ name, exports: { import: './no.mjs', require: './index.js' } }),
  );
  fs.writeFileSync(`${root}/index.js`, sumOf(names(9, './lib/part')));
  for (const part of names(9, 'part')) {
    fs.writeFileSync(
      `${root}/lib/${part}.js`,
      `const path = require('path'); module.exports = path.sep.length; // ${name} ${part}`,
    );
  }
}
fs.writeFileSync(`${folder}/main.js`, sumOf(names(100, 'package')));
require('./measure.cjs')(() => {
  assert.strictEqual(require(`${folder}/main.js`), 1001);
  return 1001;
});
