const assert = require('node:assert/strict');
const { test } = require('node:test');
const { format, formatWithOptions, inspect } = require('node:util');
const vm = require('node:vm');

const fulfilled = Promise.resolve(4);
const withStack = (error, ...frames) => Object.assign(error, { stack: [String(error), ...frames].join('\n    at ') });

test('each kind of value has its form', () => {
  class Point {
    x = 1;
  }
  const forms = [
    [-0, '-0'],
    [10n, '10n'],
    ["it's", `"it's"`],
    ['\0\n\ud800', "'\\x00\\n\\ud800'"],
    [{ 'a-b': 1, [Symbol('s')]: 2 }, "{ 'a-b': 1, Symbol(s): 2 }"],
    [new Point(), 'Point { x: 1 }'],
    [Point, '[class Point]'],
    [async function* work() {}, '[AsyncGeneratorFunction: work]'],
    [Object.create(null), '[Object: null prototype] {}'],
    [Object.assign(new Array(4), { 2: 'c', name: 1 }), "[ <2 empty items>, 'c', <1 empty item>, name: 1 ]"],
    [new Map([[{}, new Set([1])]]), 'Map(1) { {} => Set(1) { 1 } }'],
    [new Map([[1, 2]]).entries(), '[Map Entries] { [ 1, 2 ] }'],
    [new WeakSet(), 'WeakSet { <items unknown> }'],
    [new Int8Array([1, -1]), 'Int8Array(2) [ 1, -1 ]'],
    [new ArrayBuffer(1), 'ArrayBuffer { [Uint8Contents]: <00>, [byteLength]: 1 }'],
    [fulfilled, 'Promise { 4 }'],
    [new Date(0), '1970-01-01T00:00:00.000Z'],
    [Object('a'), "[String: 'a']"],
    [Object.defineProperty({}, 'a', { get: assert.fail, enumerable: true }), '{ a: [Getter] }'],
    [{ a: { b: { c: { d: 1 } } } }, '{ a: { b: { c: [Object] } } }'],
    [vm.runInNewContext('[/a/g, new Set]'), '[ /a/g, Set(0) {} ]'],
  ];
  for (const [value, text] of forms) assert.equal(inspect(value), text);
});

test('a cycle is marked at both ends', () => {
  const node = { list: [] };
  node.list.push(node);
  assert.equal(inspect(node), '<ref *1> { list: [ [Circular *1] ] }');
});

test('a long list is set in columns, and cut short', () => {
  const lines = inspect(Array.from({ length: 102 }, (_, i) => i)).split('\n');
  assert.equal(lines[1], '   0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11,');
  assert.equal(lines.at(-2), '  ... 2 more items');
});

test('an error shows its class, its properties and its cause', () => {
  class Refused extends Error {}
  const error = withStack(new Refused('no', { cause: 'why' }), 'f (a.js:1:1)');
  assert.equal(inspect(error), "Refused [Error]: no\n    at f (a.js:1:1) {\n  [cause]: 'why'\n}");
});

test('a proxy is printed without running its traps', () => {
  const traps = new Proxy({}, { get: () => assert.fail('a trap ran') });
  assert.equal(inspect(new Proxy({ a: 1 }, traps)), 'Proxy({ a: 1 })');
});

test('a custom inspector gets the remaining depth, and its lines are indented', () => {
  const value = { [inspect.custom]: (depth) => `one\n${depth}` };
  assert.equal(inspect({ value }), '{\n  value: one\n  1\n}');
});

test('options change the form', () => {
  assert.equal(inspect({ b: 1, a: 1234.5 }, { sorted: true, numericSeparator: true }), '{ a: 1_234.5, b: 1 }');
  assert.equal(inspect([null, 'a'], { colors: true }), "[ \x1b[1mnull\x1b[22m, \x1b[32m'a'\x1b[39m ]");
  assert.equal(inspect([1], { showHidden: true, compact: false }), '[\n  1,\n  [length]: 1\n]');
  assert.equal(inspect('abcdef', { maxStringLength: 2 }), "'ab'... 4 more characters");
});

test('format fills placeholders and appends the rest', () => {
  assert.equal(
    format('%s|%d|%i|%f|%j|%O|%c|%%', -0, '0x10', 2.5, '1.5e', [1], { a: 1 }, 'css'),
    '-0|16|2|1.5|[1]|{ a: 1 }||%',
  );
  assert.equal(format('%s %s', 'a'), 'a %s');
  assert.equal(format('%s', { toString: () => 'own' }, 'b', { c: 1 }), 'own b { c: 1 }');
  assert.equal(formatWithOptions({ colors: true }, 1, 'a'), '\x1b[33m1\x1b[39m a');
});
