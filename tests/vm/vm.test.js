const assert = require('node:assert/strict');
const { test } = require('node:test');
const vm = require('node:vm');
const { project } = require('../modules/project.js');

test('a context reads and writes its sandbox, and has built-ins of its own', () => {
  const sandbox = vm.createContext({ given: 1, gone: true });
  vm.runInContext('var declared = given + 1; function f() {} this[0] = "zero"; let hidden; delete gone', sandbox);
  assert.deepEqual(Object.keys(sandbox).sort(), ['0', 'declared', 'f', 'given']);
  assert.equal(sandbox.declared, 2);
  assert.notEqual(vm.runInContext('Array', sandbox), Array);
  assert.throws(() => vm.runInContext('"use strict"; undeclared = 1', sandbox), { name: 'ReferenceError' });
});

test('a script runs in many contexts, and from cached data', () => {
  const first = new vm.Script('n * 2');
  const second = new vm.Script('n * 2', { cachedData: first.createCachedData() });
  assert.equal(second.cachedDataRejected, false);
  assert.deepEqual([first.runInNewContext({ n: 1 }), second.runInNewContext({ n: 2 })], [2, 4]);
  assert.equal(new vm.Script('1 + 2 + 3', { cachedData: Buffer.from('junk') }).cachedDataRejected, true);
});

test('a timeout stops a loop, and the microtasks of a context that has its own', (t) => {
  const timedOut = { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' };
  assert.throws(() => vm.runInThisContext('for (;;);', { timeout: 5 }), timedOut);
  // In a process of its own: Node aborts if a microtask is stopped while async hooks are on.
  const code = `vm.runInNewContext('Promise.resolve().then(() => { for (;;); })', {}, { timeout: 5, microtaskMode: 'afterEvaluate' })`;
  assert.match(project(t).failure(['-e', code]), /ERR_SCRIPT_EXECUTION_TIMEOUT/);
  assert.equal(vm.runInNewContext('1', {}, { timeout: 60_000 }), 1);
});

test('an error shows its line', () => {
  assert.throws(() => vm.runInThisContext('1;\n  absent', { filename: 'x.js', lineOffset: 10 }), {
    stack: /^x\.js:12\n {2}absent\n {2}\^/,
  });
});

test('code generation can be forbidden', () => {
  assert.throws(() => vm.runInNewContext('eval("1")', {}, { contextCodeGeneration: { strings: false } }), {
    name: 'EvalError',
  });
});

test('compileFunction takes parameters and scopes', () => {
  assert.equal(vm.compileFunction('return a + b', ['a'], { contextExtensions: [{ b: 2 }] })(1), 3);
});

test('import() needs someone to answer it', async () => {
  await assert.rejects(vm.runInThisContext('import("os")'), { code: 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING' });
});

test('modules are linked by the program', (t) => {
  const { output } = project(t, {
    'main.mjs': `
      import { SourceTextModule, SyntheticModule, createContext } from 'node:vm';
      const context = createContext();
      const dep = new SyntheticModule(['n'], () => dep.setExport('n', 20), { context });
      const root = new SourceTextModule('import { n } from "dep"; export default n + (await import("dep")).n + import.meta.n', {
        context, initializeImportMeta: (meta) => { meta.n = 2; }, importModuleDynamically: () => dep,
      });
      await root.link(() => dep);
      await root.evaluate();
      console.log(root.status, root.namespace.default);`,
  });
  assert.equal(output(['--experimental-vm-modules', 'main.mjs']), 'evaluated 42');
});

test('making a context neither reads nor changes its sandbox', () => {
  const read = [];
  vm.createContext(new Proxy({}, { get: (_, key) => void read.push(key) }));
  assert.deepEqual(read, []);
});
