const assert = require('node:assert/strict');
const { createRequire } = require('node:module');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { project } = require('./project.js');

function modules(t, files) {
  const { folder } = project(t, files);
  return {
    folder,
    load: (name, options) => import(pathToFileURL(`${folder}/${name}`), options),
    need: createRequire(`${folder}/`),
  };
}

test('bindings are live, through a cycle and top-level await', async (t) => {
  const { load } = modules(t, {
    'a.mjs': 'import { read } from "./b.mjs"; export let count = 1; await null; count++; export const seen = read();',
    'b.mjs': 'import { count } from "./a.mjs"; export const read = () => count;',
  });
  assert.equal((await load('a.mjs')).seen, 2);
});

test('import.meta, in a path that needs escaping', async (t) => {
  const { load, folder } = modules(t, { 'a é#/m.mjs': 'export default import.meta' });
  const { default: meta } = await load('a é#/m.mjs');
  assert.equal(meta.filename, `${folder}/a é#/m.mjs`);
  assert.equal(meta.main, false);
  assert.equal(meta.resolve('./absent.js'), pathToFileURL(`${folder}/a é#/absent.js`).href);
});

test('CommonJS has named exports, and the instance that require has', async (t) => {
  const { load, need } = modules(t, { 'a.cjs': 'module.exports = require("./b.cjs")', 'b.cjs': 'exports.name = {}' });
  const imported = await load('a.cjs');
  assert.equal(imported.name, need('./b.cjs').name);
  assert.equal(imported.default, need('./a.cjs'));
});

test('every way of importing a built-in gives its lazy exports', (t) => {
  const { output } = project(t, {
    'first.mjs': 'import fs from "node:fs"; export default fs;',
    'star.mjs': 'export * from "node:util";',
    'main.mjs': `import fs from './first.mjs'; import { promises } from 'fs'; import * as all from './star.mjs';
      console.log(promises === fs.promises, Object.values(all).includes(undefined), typeof (await import('stream')).promises);`,
  });
  assert.equal(output(['main.mjs']), 'true false object');
});

test('JSON needs its attribute', async (t) => {
  const { load } = modules(t, { 'data.json': '\uFEFF{"a": 1}' });
  assert.deepEqual((await load('data.json', { with: { type: 'json' } })).default, { a: 1 });
  await assert.rejects(load('data.json'), { code: 'ERR_IMPORT_ATTRIBUTE_MISSING' });
});

test('WebAssembly is a module', (t) => {
  const answer = Buffer.from('0061736d010000000105016000017f03020100070a0106616e7377657200000a06010400412a0b', 'hex');
  const { output } = project(t, {
    'a.wasm': answer,
    'main.mjs': 'import { answer } from "./a.wasm"; console.log(answer())',
  });
  assert.equal(output(['main.mjs']), '42');
});

test('faults have codes', async (t) => {
  const { load } = modules(t, {
    'folder/index.js': '',
    'a.css': '',
    'bare.mjs': 'import "absent"',
    'bad.mjs': 'export {',
  });
  await assert.rejects(load('folder'), { code: 'ERR_UNSUPPORTED_DIR_IMPORT' });
  await assert.rejects(load('a.css'), { code: 'ERR_UNKNOWN_FILE_EXTENSION' });
  await assert.rejects(load('bare.mjs'), {
    code: 'ERR_MODULE_NOT_FOUND',
    message: /'absent' imported from .*bare\.mjs/,
  });
  await assert.rejects(load('bad.mjs'), SyntaxError);
});

test('require takes an ES module, unless it awaits or is still running', (t) => {
  const { need } = modules(t, {
    'plain.js': 'export default 1; export const b = 2;',
    'waits.mjs': 'await 0',
    'loop.mjs': 'import "./loop.cjs"',
    'loop.cjs': 'require("./loop.mjs")',
  });
  assert.deepEqual({ ...need('./plain.js') }, { __esModule: true, b: 2, default: 1 });
  assert.throws(() => need('./waits.mjs'), { code: 'ERR_REQUIRE_ASYNC_MODULE' });
  assert.throws(() => need('./loop.mjs'), { code: 'ERR_REQUIRE_CYCLE_MODULE' });
});

test('a main module that never settles exits with 13, and says where', (t) => {
  const { failure } = project(t, { 'main.mjs': '\nawait new Promise(() => {})' });
  assert.match(failure(['main.mjs'], 13), /unsettled top-level await at .*main\.mjs:2/);
});

test('a polluted Object.prototype cannot supply a source', (t) => {
  const { output } = project(t, { 'a.mjs': 'console.log("real")' });
  assert.equal(output(['-e', 'Object.prototype.source = "console.log(0)"; import("./a.mjs")']), 'real');
});
