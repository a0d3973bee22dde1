const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { Readable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { temporaryFolder } = require('../support');

test('a FileHandle reads and writes at positions, and closes after its last operation', async (t) => {
  const handle = await fs.promises.open(`${temporaryFolder(t)}/file`, 'w+');
  await handle.writev([Buffer.from('hello '), Buffer.from('world')]);
  await handle.write('W', 6);
  const reading = handle.read(Buffer.alloc(20), 2, 18, 6n);
  await handle.close();
  const { bytesRead, buffer } = await reading;
  assert.equal(buffer.toString('utf8', 2, 2 + bytesRead), 'World');
  await assert.rejects(handle.stat(), { code: 'EBADF', syscall: 'fstat' });
});

test('a FileHandle moves to a worker', async (t) => {
  const handle = await fs.promises.open(`${temporaryFolder(t, { file: 'sent' })}/file`);
  const code = `const { parentPort, workerData } = require('node:worker_threads');
    workerData.readFile('utf8').then((text) => parentPort.postMessage(text)).then(workerData.close);`;
  const worker = new Worker(code, { eval: true, workerData: handle, transferList: [handle] });
  assert.equal(handle.fd, -1);
  assert.deepEqual(await once(worker, 'message'), ['sent']);
});

test('writeFile takes its data from an iterable', async (t) => {
  const file = `${temporaryFolder(t)}/file`;
  await fs.promises.writeFile(file, Readable.from(['a', Buffer.from('b'), 'c']));
  assert.equal(fs.readFileSync(file, 'utf8'), 'abc');
});

test('a read reaches a resizable buffer', async (t) => {
  const handle = await fs.promises.open(`${temporaryFolder(t, { file: 'abc' })}/file`);
  t.after(() => handle.close());
  const view = new Uint8Array(new ArrayBuffer(3, { maxByteLength: 100 }));
  await handle.read(view);
  assert.deepEqual([...view], [97, 98, 99]);
});

test('streams copy a range, and their chunks stay as they were', async (t) => {
  const data = Buffer.alloc(200_000, 'abcdefg');
  const folder = temporaryFolder(t, { data, one: 'one', two: 'two' });
  await pipeline(
    fs.createReadStream(`${folder}/data`, { start: 3, end: 150_002 }),
    fs.createWriteStream(`${folder}/copy`),
  );
  assert.ok(fs.readFileSync(`${folder}/copy`).equals(data.subarray(3, 150_003)));
  const [first] = await fs.createReadStream(`${folder}/one`).toArray();
  assert.equal(await text(fs.createReadStream(`${folder}/two`)), 'two');
  assert.equal(first.toString(), 'one');
});

test('a write stream goes on after a short write', async (t) => {
  const file = `${temporaryFolder(t)}/file`;
  const write = (fd, data, offset, _length, position, done) => fs.write(fd, data, offset, 1, position, done);
  const stream = fs.createWriteStream(file, { fs: { open: fs.open, close: fs.close, write } });
  await once(stream.end('abc'), 'close');
  assert.equal(fs.readFileSync(file, 'utf8'), 'abc');
});

test('a write stream reports a full disk', async () => {
  await assert.rejects(pipeline(['x'], fs.createWriteStream('/dev/full')), { code: 'ENOSPC' });
});

test('a Blob of a file reads slices, until the file changes', async (t) => {
  const file = `${temporaryFolder(t, { file: 'hello world' })}/file`;
  const blob = await fs.openAsBlob(file);
  assert.equal(await blob.slice(6).text(), 'world');
  fs.appendFileSync(file, '!');
  await assert.rejects(blob.text(), { name: 'NotReadableError' });
});

for (const sync of [false, true]) {
  test(`Utf8Stream writes every line in order (sync: ${sync})`, async (t) => {
    const dest = `${temporaryFolder(t)}/logs/out`;
    const stream = new fs.Utf8Stream({ dest, sync, mkdir: true, minLength: 100 });
    const lines = Array.from({ length: 5000 }, (_, i) => `línea ${i}\n`);
    for (const line of lines) stream.write(line);
    stream.end();
    await once(stream, 'close');
    assert.equal(fs.readFileSync(dest, 'utf8'), lines.join(''));
  });
}
