const assert = require('node:assert/strict');
const { SourceMap } = require('node:module');
const { test } = require('node:test');
const { project } = require('./project.js');

test('TypeScript runs in both module systems', (t) => {
  const { output } = project(t, {
    'main.ts': 'import { two } from "./two.cts"; import type { Gone } from "./gone.ts"; console.log(two as number)',
    'two.cts': 'const two: number = 2; exports.two = two',
  });
  assert.equal(output(['main.ts']), '2');
  assert.equal(output(['-p', 'const n: number = 3; n']), '3');
});

test('lines and columns are those of the TypeScript', (t) => {
  const { failure } = project(t, {
    'main.mts': 'interface A {\r\n  a: 1\r\n}\r\nconst e: Error = new Error("x"); throw e',
  });
  assert.match(failure(['main.mts']), /main\.mts:4:18/);
});

test('what stripping cannot do is refused', (t) => {
  const { failure } = project(t, { 'enum.ts': 'enum A { B }', 'node_modules/p/index.ts': '' });
  assert.match(failure(['enum.ts']), /enum\.ts:1[\s\S]*ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX/);
  assert.match(failure(['-e', 'require("p/index.ts")']), /ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING/);
});

const MAP = { version: 3, sources: ['src/app.ts'], sourcesContent: ['\n\n  fail()'], names: [], mappings: 'AAEE' };

test('--enable-source-maps shows the original place', (t) => {
  const { failure } = project(t, {
    'app.js': 'throw new Error("x")\n//# sourceMappingURL=app.js.map',
    'app.js.map': MAP,
  });
  assert.match(
    failure(['--enable-source-maps', 'app.js']),
    /src\/app\.ts:3\n {2}fail\(\)\n {2}\^[\s\S]*src\/app\.ts:3:3/,
  );
  assert.match(failure(['app.js']), /app\.js:1:7/);
});

test('SourceMap finds the entry at or before a place', () => {
  const map = new SourceMap({ ...MAP, names: ['f'], mappings: 'AAEE;IACCA' });
  assert.equal(map.findEntry(1, 3).originalLine, 2);
  assert.deepEqual(map.findOrigin(2, 6), { name: 'f', fileName: 'src/app.ts', lineNumber: 4, columnNumber: 5 });
});
