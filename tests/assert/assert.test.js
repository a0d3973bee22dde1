const assert = require('node:assert');
const { test } = require('node:test');
const { isDeepStrictEqual } = require('node:util');

function holds(assertion, ...values) {
  try {
    assertion(...values);
    return true;
  } catch (error) {
    if (error.code !== 'ERR_ASSERTION') throw error;
    return false;
  }
}

function cycle(value) {
  const node = { value };
  return Object.assign(node, { node });
}

test('loose, strict and partial comparison each draw their own line', () => {
  const cases = [
    [{ a: [1] }, { a: [1] }, 'loose strict partial'],
    [{ a: 1 }, { a: '1' }, 'loose'],
    [[0], [-0], 'loose'],
    [[Number.NaN], [Number.NaN], 'loose strict partial'],
    [Object.create(null), {}, 'loose partial'],
    [{ a: 1, b: 2 }, { a: 1 }, 'partial'],
    [[1, 2, 3], [1, 3], 'partial'],
    [[1, 2, 3], [3, 1], ''],
    [new Array(1), [undefined], ''],
    [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }]), 'loose strict partial'],
    [new Map([[{}, 1]]), new Map([[{}, 2]]), ''],
    [new Uint8Array(2), new Int8Array(2), ''],
    [new Error('a'), new Error('b'), ''],
    [new Date(0), new Date(1), ''],
    [new URL('http://a/'), new URL('http://b/'), ''],
    [new WeakSet(), new WeakSet(), ''],
    [cycle(1), cycle(1), 'loose strict partial'],
    [cycle(1), cycle(2), ''],
  ];
  const modes = { loose: assert.deepEqual, strict: assert.deepStrictEqual, partial: assert.partialDeepStrictEqual };
  for (const [i, [actual, expected, passing]] of cases.entries()) {
    const passed = Object.keys(modes).filter((mode) => holds(modes[mode], actual, expected));
    assert.strictEqual(`${i} ${passed.join(' ')}`, `${i} ${passing}`);
  }
});

test('keys are compared by their secrets', async () => {
  const key = (byte) => crypto.subtle.importKey('raw', Buffer.alloc(16, byte), 'AES-GCM', true, ['encrypt']);
  assert.strictEqual(isDeepStrictEqual(await key(1), await key(1)), true);
  assert.strictEqual(isDeepStrictEqual(await key(1), await key(2)), false);
});

test('a failure shows a diff', () => {
  const message = [
    'Expected values to be strictly deep-equal:',
    '+ actual - expected',
    '',
    '  {',
    '    a: 1,',
    '+   b: 2',
    '-   b: 3',
    '  }',
    '',
  ];
  assert.throws(() => assert.deepStrictEqual({ a: 1, b: 2 }, { a: 1, b: 3 }), {
    message: message.join('\n'),
    operator: 'deepStrictEqual',
  });
  assert.throws(() => assert.strictEqual(1, 2, 'row %d', 7), {
    message: 'row 7\n\n1 !== 2\n',
    generatedMessage: false,
  });
});

test('a falsy value is quoted from the source', () => {
  const check = () => assert.ok(')'.length > 1);
  assert.throws(check, { message: "The expression evaluated to a falsy value:\n\n  assert.ok(')'.length > 1)\n" });
});

test('throws and rejects check classes, patterns, properties and functions', async () => {
  const error = Object.assign(new TypeError('wrong value'), { code: 4 });
  const raise = () => {
    throw error;
  };
  for (const expected of [TypeError, /wrong/, { code: 4, message: /value/ }, (thrown) => thrown === error]) {
    assert.strictEqual(holds(assert.throws, raise, expected), true);
  }
  for (const expected of [RangeError, /right/, { code: '4' }, () => 'yes'])
    assert.strictEqual(holds(assert.throws, raise, expected), false);
  await assert.rejects(
    assert.rejects(async () => {}, TypeError),
    { message: 'Missing expected rejection (TypeError).' },
  );
});
