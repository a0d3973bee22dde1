// --test over several files of small tests, each file in its own process.
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');

const cwd = fs.mkdtempSync(`${require('node:os').tmpdir()}/bench-`);
const [files, tests] = [6, 200];
const code = `const { test } = require('node:test');
for (let i = 0; i < ${tests}; i++) test('case ' + i, (t) => t.assert.deepStrictEqual([i], [i]));`;
for (let i = 0; i < files; i++) fs.writeFileSync(`${cwd}/${i}.test.cjs`, code);
require('./measure.cjs')(() => {
  assert.match(String(spawnSync(process.execPath, ['--test'], { cwd }).stdout), new RegExp(`pass ${files * tests}`));
  return files * tests;
}).finally(() => fs.rmSync(cwd, { recursive: true }));
