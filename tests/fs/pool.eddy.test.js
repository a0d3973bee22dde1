// Nothing starves and nothing is lost. Each case is a program of its own, with its own pool and limits.
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { isSanitized, needs, temporaryFolder } = require('../support');

/** Runs `main` in a new process, in a folder with `files`, and gives what it returns. */
function outcomeOf(t, main, { files = { small: 'small' }, env = {}, before = 'true', under = '', fifos = [] } = {}) {
  const cwd = temporaryFolder(t, files);
  if (fifos.length > 0) execFileSync('mkfifo', fifos, { cwd });
  const code = `(${main})(require('node:fs')).then((result) => { console.log(JSON.stringify(result)); process.exit(); })`;
  const args = ['-c', `${before} && exec ${under} "$@"`, 'sh', process.execPath, '-e', code];
  const child = spawnSync('sh', args, { cwd, env: { ...process.env, ...env }, encoding: 'utf8', timeout: 200_000 });
  assert.equal(child.stderr, '');
  return { result: JSON.parse(child.stdout), cwd };
}

test('file jobs finish before any of 16 slow hashes that were queued first', (t) => {
  const { result } = outcomeOf(t, async (fs) => {
    const order = [];
    for (let i = 0; i < 16; i++) require('node:crypto').pbkdf2('a', 'b', 2e7, 64, 'sha512', () => order.push('hash'));
    order.push(await fs.promises.readFile('small', 'utf8'));
    await fs.promises.writeFile('other', 'written'); // This one always takes a thread.
    order.push(await fs.promises.readFile('other', 'utf8'));
    return order;
  });
  assert.deepEqual(result, ['small', 'written']);
});

test('jobs that are stuck hold up neither other jobs nor exit', (t) => {
  const main = async (fs) => {
    const look = () => Promise.all(Array.from({ length: 2000 }, () => fs.promises.readdir('.')));
    await look();
    for (let i = 0; i < 6; i++) fs.readFile('fifo', () => {});
    return (await look()).length;
  };
  assert.equal(outcomeOf(t, main, { fifos: ['fifo'] }).result, 2000);
});

test('an abort takes a job out of a lane that is blocked', (t) => {
  const main = async (fs) => {
    const blocker = fs.promises.readFile('fifo');
    const controller = new AbortController();
    const write = fs.promises.writeFile('never', 'x', { signal: controller.signal });
    controller.abort('enough');
    const { name, cause } = await write.catch((error) => error);
    fs.writeFileSync('fifo', '');
    await blocker;
    return [name, cause, await fs.promises.readdir('.')];
  };
  const { result } = outcomeOf(t, main, { fifos: ['fifo'], env: { UV_THREADPOOL_SIZE: '1' } });
  assert.deepEqual(result, ['AbortError', 'enough', ['fifo', 'small']]);
});

test('an abort stops a read between chunks and closes its descriptor', (t) => {
  const main = async (fs) => {
    const controller = new AbortController();
    const read = fs.promises.readFile('fifo', { signal: controller.signal }).catch((error) => error.name);
    const writer = await fs.promises.open('fifo', 'w');
    controller.abort();
    // The pipe never ends, so only the abort can make the reader go.
    const writeOn = () => writer.write('x').then(writeOn, (error) => error.code);
    return [await writeOn(), await read];
  };
  assert.deepEqual(outcomeOf(t, main, { fifos: ['fifo'] }).result, ['EPIPE', 'AbortError']);
});

test('exit does not cut a write in half', (t) => {
  const { cwd } = outcomeOf(t, async (fs) => fs.writeFile('large', Buffer.alloc(50e6), () => {}) ?? null);
  assert.equal(fs.statSync(`${cwd}/large`).size, 50e6);
});

test('a write past the limit on file size fails, rather than passing as whole', (t) => {
  const main = (fs) => fs.promises.writeFile('large', Buffer.alloc(1e6)).catch((error) => error.code);
  assert.equal(outcomeOf(t, main, { before: 'ulimit -f 8' }).result, 'EFBIG');
});

test('failures leak no descriptor, and running out of them is EMFILE', (t) => {
  const main = async (fs) => {
    const count = () => fs.readdirSync('/proc/self/fd').length;
    const { readFile, writeFile, copyFile, opendir } = fs.promises;
    const failAll = () =>
      Promise.allSettled([readFile('.'), writeFile('/dev/full', 'x'), copyFile('small', 'no/x'), opendir('small')]);
    await failAll();
    const before = count();
    const failures = (await failAll()).map(({ reason }) => reason.code);
    const leaked = count() - before;
    try {
      for (;;) fs.openSync('small');
    } catch {}
    return [...failures, leaked, await readFile('small').catch((error) => error.code)];
  };
  const { result } = outcomeOf(t, main, { before: 'ulimit -n 64' });
  assert.deepEqual(result, ['EISDIR', 'ENOSPC', 'ENOENT', 'ENOTDIR', 0, 'EMFILE']);
});

for (const ring of ['0', '1']) {
  test(`50,000 reads at once fit in 1,024 descriptors (io_uring: ${ring})`, (t) => {
    const main = async (fs) => {
      const texts = await Promise.all(Array.from({ length: 50_000 }, () => fs.promises.readFile('small', 'utf8')));
      return texts.filter((text) => text === 'small').length;
    };
    assert.equal(outcomeOf(t, main, { before: 'ulimit -n 1024', env: { UV_USE_IO_URING: ring } }).result, 50_000);
  });
}

test('2 GB pass through gzip in under 100 MB', (t) => {
  const main = async (fs) => {
    fs.truncateSync('small', 2 ** 31);
    const source = fs.createReadStream('small');
    const gzip = require('node:zlib').createGzip({ level: 1 });
    await require('node:stream/promises').pipeline(source, gzip, fs.createWriteStream('small.gz'));
    return [source.bytesRead, Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1])];
  };
  const [size, kilobytes] = outcomeOf(t, main).result;
  assert.equal(size, 2 ** 31);
  assert.ok(isSanitized || kilobytes < 100_000, `${kilobytes} kB`);
});

/** Moves data in ways that a ring can take, and gives it back with the number of steps that rings completed. */
async function useRing(fs) {
  const data = Buffer.alloc(3e6, 'abcdefg');
  const handle = await fs.promises.open('small', 'w+');
  await handle.write(data, 0, data.length, 0);
  const { bytesRead } = await handle.read(Buffer.alloc(4e6), 0, 4e6, 1e6);
  await handle.close();
  const missing = await fs.promises.readFile('missing').catch((error) => error.message);
  const isRight =
    data.equals(await fs.promises.readFile('small')) && bytesRead === 2e6 && /^ENOENT.*open/.test(missing);
  // libuv has a ring of its own, which is larger.
  const infos = fs.readdirSync('/proc/self/fdinfo').filter((fd) => fs.existsSync(`/proc/self/fdinfo/${fd}`));
  const ours = infos
    .map((fd) => fs.readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8'))
    .find((info) => /SqMask:\s*0x3f\n/.test(info));
  return { isRight, usedRing: Number(/CqTail:\s*(\d+)/.exec(ours)?.[1]) > 0 };
}

const hasRings =
  fs.readFileSync('/proc/self/status', 'utf8').includes('Seccomp:\t0') &&
  fs.existsSync('/proc/sys/kernel/io_uring_disabled') &&
  fs.readFileSync('/proc/sys/kernel/io_uring_disabled', 'utf8') === '0\n';

test('UV_USE_IO_URING turns the ring on and off', { skip: !hasRings && 'needs io_uring' }, (t) => {
  assert.deepEqual(outcomeOf(t, useRing, { env: { UV_USE_IO_URING: '1' } }).result, { isRight: true, usedRing: true });
  assert.deepEqual(outcomeOf(t, useRing, { env: { UV_USE_IO_URING: '0' } }).result, { isRight: true, usedRing: false });
});

test('the ring is not used after a change of credentials', (t) => {
  const main = `(fs) => (process.seteuid(process.geteuid()), (${useRing})(fs))`;
  assert.deepEqual(outcomeOf(t, main, { env: { UV_USE_IO_URING: '1' } }).result, { isRight: true, usedRing: false });
});

for (const error of ['EPERM', 'ENOSYS']) {
  test(`the pool takes over when io_uring and openat2 fail with ${error}`, needs('strace'), (t) => {
    const under = `strace -f -o /dev/null -e trace=io_uring_setup,openat2 -e inject=io_uring_setup,openat2:error=${error}`;
    const { result } = outcomeOf(t, useRing, { under, env: { UV_USE_IO_URING: '1' } });
    assert.deepEqual(result, { isRight: true, usedRing: false });
  });
}
