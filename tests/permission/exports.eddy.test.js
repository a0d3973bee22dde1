const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { run, temporaryFolder } = require('../support');

const bothForms = (names) => names.split(' ').flatMap((name) => [`fs.${name}`, `fs.${name}Sync`]);
const within = (module, names) => names.split(' ').map((name) => `${module}.${name}`);

const HARMLESS = {
  'acts on a descriptor, within the mode that it was opened in': bothForms(
    'close fdatasync fstat fsync ftruncate read readv write writev',
  ),
  'holds or computes data only': [
    ...within('fs', 'Dir Dirent Stats _toUnixTimestamp'),
    ...within('net', 'BlockList SocketAddress isIP isIPv4 isIPv6 _normalizeArgs'),
  ],
  'stops a watch': ['fs.unwatchFile'],
  'always fails on Linux': ['fs/promises.lchmod'],
  'is a setting of this process': within(
    'net',
    'getDefaultAutoSelectFamily setDefaultAutoSelectFamily getDefaultAutoSelectFamilyAttemptTimeout setDefaultAutoSelectFamilyAttemptTimeout',
  ),
  'opens the channel that a parent passed down': ['child_process._forkChild'],
  'passes data between threads of this process': within(
    'worker_threads',
    'BroadcastChannel MessageChannel MessagePort getEnvironmentData setEnvironmentData isMarkedAsUntransferable markAsUncloneable markAsUntransferable moveMessagePortToContext postMessageToThread receiveMessageOnPort',
  ),
};

test('every function of fs, net, dgram, child_process and worker_threads is denied, or known to be harmless', async (t) => {
  const folder = temporaryFolder(t, { file: 'text' });
  const server = net.createServer().listen(0, '127.0.0.1');
  const input = fs.openSync(`${folder}/file`);
  t.after(() => server.close(() => fs.closeSync(input)));
  await once(server, 'listening');
  const script = require.resolve('./fixtures/walk-exports.js');
  const { stdout, stderr } = run(['--permission', script, folder, server.address().port], {
    stdio: [input, 'pipe', 'pipe'],
  });
  assert.equal(stderr, '');
  const { 'fs.exists': exists, ...outcomes } = JSON.parse(stdout);
  assert.equal(exists, 'hidden');
  const harmless = Object.values(HARMLESS).flat();
  const expected = (name) => (harmless.includes(name) ? 'not called' : 'ERR_ACCESS_DENIED');
  assert.deepEqual(
    Object.entries(outcomes).filter(([name, outcome]) => outcome !== expected(name)),
    [],
  );
  assert.ok(Object.keys(outcomes).length > 150);
  assert.deepEqual(fs.readdirSync(folder), ['file']);
});
