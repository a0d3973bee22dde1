const assert = require('node:assert/strict');
const { test } = require('node:test');
const v8 = require('node:v8');
const { markAsUncloneable, markAsUntransferable } = require('node:worker_threads');

const cloneError = { name: 'DataCloneError' };

test('structuredClone copies every kind of value, and keeps cycles', () => {
  const value = {
    primitives: [undefined, null, true, -0, NaN, 2 ** 31, 1.5, 10n ** 30n, '', 'é', '😀', '\ud800'],
    collections: [new Map([[1, { a: 1 }]]), new Set(['a']), Object.assign([1], { 5: 2, extra: true })],
    others: [new Date(5), /a/gi, new Float64Array([1.5]), Object(1)],
    7: 'index',
  };
  value.self = value;
  const copy = structuredClone(value);
  assert.deepEqual(copy, value);
  assert.equal(copy.self, copy);
});

test('a getter is read once, and a class instance becomes a plain object', () => {
  let reads = 0;
  const withGetter = {
    first: 1,
    get next() {
      return ++reads;
    },
    last: new Date(0),
  };
  assert.deepEqual(structuredClone(withGetter), { first: 1, next: 1, last: new Date(0) });
  assert.equal(reads, 1);
  assert.deepEqual(structuredClone(Object.assign(new (class Point {})(), { x: 1 })), { x: 1 });
});

test('a property named __proto__ stays a property', () => {
  const copy = structuredClone(JSON.parse('{"__proto__": 1}'));
  assert.deepEqual(Object.entries(copy), [['__proto__', 1]]);
});

test('what cannot be cloned is refused', () => {
  const marked = {};
  markAsUncloneable(marked);
  for (const value of [() => {}, Symbol('s'), new WeakMap(), new Proxy({}, {}), marked]) {
    assert.throws(() => structuredClone(value), cloneError);
    assert.throws(() => structuredClone({ value }), cloneError);
  }
});

test('a transfer moves a buffer, unless the clone fails', () => {
  const { buffer } = Uint8Array.of(1, 2);
  assert.throws(() => structuredClone([buffer, () => {}], { transfer: [buffer] }), cloneError);
  assert.throws(() => structuredClone(buffer, { transfer: [buffer, buffer] }), cloneError);
  assert.deepEqual(new Uint8Array(structuredClone(buffer, { transfer: [buffer] })), Uint8Array.of(1, 2));
  assert.equal(buffer.detached, true);
  const kept = new ArrayBuffer(1);
  markAsUntransferable(kept);
  assert.throws(() => structuredClone(kept, { transfer: [kept] }), cloneError);
});

test('a Blob and a DOMException are cloned as themselves', async () => {
  const [blob, exception] = structuredClone([new Blob(['text']), new DOMException('why', 'AbortError')]);
  assert.equal(await blob.text(), 'text');
  assert.ok(exception instanceof DOMException);
  assert.equal(exception.name, 'AbortError');
});

test('v8.serialize writes the documented wire format', () => {
  assert.equal(v8.serialize({ a: Buffer.from('hi') }).toString('hex'), 'ff0f6f2201615c0a0268697b01');
  const value = { buffer: Buffer.from('x'), words: Uint32Array.of(1, 2), map: new Map([[1n, 2]]) };
  assert.deepEqual(v8.deserialize(v8.serialize(value)), value);
  assert.throws(() => v8.deserialize(Buffer.from('ff0f6f22', 'hex')), /Unable to deserialize/);
});
