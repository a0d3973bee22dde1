const assert = require('node:assert/strict');
const { on, once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { temporaryFolder } = require('../support');

/** Repeats `act` until the watcher names `wanted`, and gives every name that it reported. */
async function namesUntil(watcher, wanted, act) {
  const timer = setInterval(act, 10);
  const names = [];
  for await (const [, name] of on(watcher, 'change')) if (names.push(name) && name === wanted) break;
  clearInterval(timer);
  return names;
}

test('watch reports a new file', async (t) => {
  const folder = temporaryFolder(t);
  const watcher = fs.watch(folder);
  t.after(() => watcher.close());
  fs.writeFileSync(`${folder}/新`, '');
  assert.deepEqual(await once(watcher, 'change'), ['rename', '新']);
});

test('a recursive watch follows new folders, and skips what it ignores', async (t) => {
  const folder = temporaryFolder(t, { 'old/file': '' });
  const watcher = fs.watch(folder, { recursive: true, ignore: '*.log' });
  t.after(() => watcher.close());
  fs.mkdirSync(`${folder}/old/a/b`, { recursive: true });
  const names = await namesUntil(watcher, 'old/a/b/file', () => {
    fs.appendFileSync(`${folder}/old/a/b/noise.log`, 'x');
    fs.appendFileSync(`${folder}/old/a/b/file`, 'x');
  });
  assert.ok(!names.some((name) => name.endsWith('.log')));
});

test('the promise form ends when it is aborted', async (t) => {
  const folder = temporaryFolder(t);
  const controller = new AbortController();
  const changes = fs.promises.watch(folder, { signal: controller.signal });
  const first = changes.next();
  fs.writeFileSync(`${folder}/file`, '');
  assert.equal((await first).value.filename, 'file');
  controller.abort();
  await assert.rejects(Array.fromAsync(changes), { name: 'AbortError' });
});

test('watchFile reports a missing file, and then its arrival', async (t) => {
  const file = `${temporaryFolder(t)}/file`;
  const watcher = fs.watchFile(file, { interval: 5 }, () => {});
  t.after(() => fs.unwatchFile(file));
  assert.equal((await once(watcher, 'change'))[0].ino, 0);
  fs.writeFileSync(`${file}.new`, 'abc');
  fs.renameSync(`${file}.new`, file);
  assert.equal((await once(watcher, 'change'))[0].size, 3);
});
