const assert = require('node:assert/strict');
const { test } = require('node:test');
const { buildAddon, prefix, runTool } = require('./support.js');

const namesIn = (file) => runTool('nm', ['--dynamic', '--defined-only', file]).match(/(?<= )(napi|node_api)_\w+$/gm);

test('Eddy defines every Node-API function that the engine library exports', () => {
  const wanted = namesIn(`${prefix}/lib/libnode.so.147`);
  assert.ok(wanted.length > 150);
  assert.deepEqual(namesIn(process.execPath).sort(), wanted.sort());
});

test('an addon built on node.h is refused before any of its code runs', () => {
  assert.throws(() => require(buildAddon('internal')), { code: 'ERR_DLOPEN_FAILED', message: /node\.h or NAN/ });
});
