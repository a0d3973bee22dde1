const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { run } = require('../support/index.js');

const warn = (...flags) =>
  run([...flags, '-e', "process.emitWarning('old', { type: 'DeprecationWarning', code: 'X1', detail: 'more' })"]);

test('a warning is printed with its code and detail', () => {
  assert.match(warn().stderr, /^\(node:\d+\) \[X1\] DeprecationWarning: old\nmore\n/);
  assert.match(warn('--trace-deprecation').stderr, /old\n +at /);
});

test('options silence a warning, or make it fatal', () => {
  for (const flag of ['--no-warnings', '--no-deprecation', '--disable-warning=X1']) assert.equal(warn(flag).stderr, '');
  assert.equal(warn('--throw-deprecation').status, 1);
});

test('process.env holds strings, reaches children and can be cloned', (t) => {
  t.after(() => Reflect.deleteProperty(process.env, 'SAMPLE'));
  process.env.SAMPLE = 42;
  assert.equal(run(['-p', 'process.env.SAMPLE']).stdout, '42\n');
  assert.equal(structuredClone({ env: process.env }).env.SAMPLE, '42');
});

test('a listening server is an active handle', async (t) => {
  const server = net.createServer().listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  assert.ok(process._getActiveHandles().includes(server));
  assert.ok(process.getActiveResourcesInfo().includes('TCPServerWrap'));
});
