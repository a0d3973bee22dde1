// The engine library also holds Node's runtime. Eddy must use none of it.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { needs } = require('../support/index.js');

const output = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
const symbols = (file, kind) =>
  output('nm', '--dynamic', '--demangle', '--format=just-symbols', '--without-symbol-versions', kind, file).split('\n');
const ALLOWED = /^((vtable|typeinfo) for |[\w:]+ )?(v8|cppgc|v8_inspector|simdutf)::|^(llhttp|ada)_/;

test('only V8 and the libraries bundled with it come from the engine library', needs('nm', 'ldd'), () => {
  const libraries = [...output('ldd', process.execPath).matchAll(/=> (\S+)/g)].map(([, file]) => file);
  const engine = libraries.find((file) => file.includes('libnode'));
  const offered = new Set(symbols(engine, '--defined-only'));
  // The engine library repeats some symbols of the C++ library, simdjson and others that Eddy links by name.
  for (const other of libraries.filter((file) => file !== engine)) {
    for (const name of symbols(other, '--defined-only')) offered.delete(name);
  }
  const taken = symbols(process.execPath, '--undefined-only').filter((name) => offered.has(name));
  assert.ok(taken.includes('llhttp_execute'));
  assert.deepEqual(
    taken.filter((name) => !ALLOWED.test(name)),
    [],
  );
});

test('simdutf is not linked a second time', needs('readelf'), () => {
  const needed = output('readelf', '--dynamic', process.execPath);
  assert.match(needed, /libnode/);
  assert.doesNotMatch(needed, /simdutf/);
});
