const assert = require('node:assert/strict');
const http = require('node:http');
const { test } = require('node:test');

test('http.websocketMask and websocketUnmask undo each other', () => {
  const [source, mask, output] = [Buffer.alloc(37, 'abc'), Buffer.of(1, 2, 3, 0x84), Buffer.alloc(40)];
  http.websocketMask(source, mask, output, 3, source.length);
  assert.deepEqual(
    output.subarray(3),
    source.map((byte, index) => byte ^ mask[index % 4]),
  );
  http.websocketUnmask(output.subarray(3), mask);
  assert.deepEqual(output.subarray(3), source);
});
