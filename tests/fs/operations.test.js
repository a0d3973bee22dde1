// Each case runs once in every form.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { promisify } = require('node:util');
const { temporaryFolder } = require('../support');

const formOf = (pick) =>
  new Proxy(
    {},
    {
      get:
        (_, name) =>
        async (...args) =>
          pick(name)(...args),
    },
  );
const forms = {
  sync: formOf((name) => fs[`${name}Sync`]),
  callback: formOf((name) => promisify(fs[name])),
  promise: formOf((name) =>
    name === 'glob' ? (...args) => Array.fromAsync(fs.promises.glob(...args)) : fs.promises[name],
  ),
};

for (const [name, form] of Object.entries(forms)) {
  describe(name, () => {
    test('writes, appends and reads text and bytes', async (t) => {
      const file = path.join(temporaryFolder(t), 'file');
      await form.writeFile(file, 'é');
      await form.appendFile(file, '00ff', 'hex');
      await form.appendFile(file, new Uint16Array([0x4241]));
      assert.deepEqual(await form.readFile(file), Buffer.from([0xc3, 0xa9, 0, 0xff, 0x41, 0x42]));
      assert.equal(await form.readFile(file, 'utf8'), 'é\0\ufffdAB');
      await form.truncate(file, 2);
      assert.equal(await form.readFile(file, 'latin1'), 'Ã©');
      await assert.rejects(form.writeFile(file, '', { flag: 'wx' }), { code: 'EEXIST', syscall: 'open', path: file });
    });

    test('reads a file that is larger than a chunk, an empty one, and one with no size', async (t) => {
      const large = Buffer.alloc(3_000_001, 'abcdefg');
      const folder = temporaryFolder(t, { large, empty: '' });
      assert.ok(large.equals(await form.readFile(`${folder}/large`)));
      assert.equal(await form.readFile(`${folder}/empty`, 'utf8'), '');
      assert.match(await form.readFile('/proc/self/status', 'utf8'), /^Name:/);
    });

    test('takes strings, URLs and bytes that are not UTF-8 as paths', async (t) => {
      const folder = temporaryFolder(t, { '日本 #%😀': 'text' });
      assert.equal(await form.readFile(pathToFileURL(`${folder}/日本 #%😀`), 'utf8'), 'text');
      const odd = Buffer.from([0xff, 0xfe]);
      await form.rename(`${folder}/日本 #%😀`, Buffer.concat([Buffer.from(`${folder}/`), odd]));
      assert.deepEqual(await form.readdir(folder, 'buffer'), [odd]);
      await assert.rejects(form.readFile('a\0b'), { code: 'ERR_INVALID_ARG_VALUE' });
    });

    test('reports the status of files and links', async (t) => {
      const folder = temporaryFolder(t, { file: '12345' });
      await form.symlink('file', `${folder}/link`);
      await form.chmod(`${folder}/link`, 0o640);
      await form.utimes(`${folder}/link`, 1, new Date(1_700_000_000_500));
      const stats = await form.stat(`${folder}/link`);
      assert.deepEqual([stats.size, stats.mode & 0o777, stats.mtime.getTime()], [5, 0o640, 1_700_000_000_500]);
      assert.equal((await form.stat(`${folder}/file`, { bigint: true })).mtimeNs, 1_700_000_000_500_000_000n);
      assert.ok((await form.lstat(`${folder}/link`)).isSymbolicLink());
      assert.equal(await form.readlink(`${folder}/link`), 'file');
      assert.equal(await form.realpath(`${folder}/link`), `${folder}/file`);
    });

    test('names the call and the paths in an error', async (t) => {
      const folder = temporaryFolder(t);
      await assert.rejects(form.rename(`${folder}/a`, `${folder}/b`), {
        message: `ENOENT: no such file or directory, rename '${folder}/a' -> '${folder}/b'`,
        errno: -2,
        dest: `${folder}/b`,
      });
      await assert.rejects(form.readFile(folder), { code: 'EISDIR' });
      await assert.rejects(form.writeFile('/dev/full', 'x'), { code: 'ENOSPC', syscall: 'write' });
    });

    test('makes, lists and removes trees, and leaves what a link leads to', async (t) => {
      const folder = temporaryFolder(t, { 'kept/file': '' });
      assert.equal(await form.mkdir(`${folder}/a/b/c`, { recursive: true }), `${folder}/a`);
      assert.equal(await form.mkdir(`${folder}/a/b`, { recursive: true }), undefined);
      await assert.rejects(form.mkdir(`${folder}/kept/file/x/y`, { recursive: true }), { code: 'ENOTDIR' });
      assert.deepEqual((await form.readdir(`${folder}/a`, { recursive: true })).sort(), ['b', 'b/c']);
      await form.symlink(`${folder}/kept`, `${folder}/a/b/link`);
      await assert.rejects(form.rm(`${folder}/a`), { code: 'ERR_FS_EISDIR' });
      await form.rm(`${folder}/a`, { recursive: true });
      await form.rm(`${folder}/a`, { force: true });
      assert.deepEqual(fs.readdirSync(folder, { recursive: true }), ['kept', 'kept/file']);
    });

    test('copies files and trees', async (t) => {
      const folder = temporaryFolder(t, { 'from/a': 'a', 'from/sub/b': 'b', 'from/skip': '' });
      fs.chmodSync(`${folder}/from/a`, 0o751);
      await form.copyFile(`${folder}/from/a`, `${folder}/from/a`);
      await form.cp(`${folder}/from`, `${folder}/new/to`, {
        recursive: true,
        filter: (from) => !from.endsWith('skip'),
      });
      assert.deepEqual(fs.readdirSync(`${folder}/new/to`, { recursive: true }), ['a', 'sub', 'sub/b']);
      assert.equal(fs.readFileSync(`${folder}/new/to/a`, 'utf8'), 'a');
      assert.equal(fs.statSync(`${folder}/new/to/a`).mode & 0o777, 0o751);
      await assert.rejects(form.cp(`${folder}/from`, `${folder}/from/sub/x`, { recursive: true }), {
        code: 'ERR_FS_CP_EINVAL',
      });
    });

    test('globs', async (t) => {
      const cwd = temporaryFolder(t, {
        'a.js': '',
        '.b.js': '',
        'src/c.js': '',
        'src/d.ts': '',
        'node_modules/e/f.js': '',
      });
      const glob = async (pattern, options) => (await form.glob(pattern, { cwd, ...options })).sort();
      assert.deepEqual(await glob('**/*.js'), ['a.js', 'node_modules/e/f.js', 'src/c.js']);
      assert.deepEqual(await glob(['src/*.{js,ts}', 'src/c.js']), ['src/c.js', 'src/d.ts']);
      assert.deepEqual(await glob('**/*.js', { exclude: ['node_modules/**'] }), ['a.js', 'src/c.js']);
      assert.deepEqual(await glob('**/*.js', { exclude: (each) => each === 'node_modules' }), ['a.js', 'src/c.js']);
      assert.deepEqual(await glob('*/'), ['node_modules', 'src']);
    });

    test('walks a folder entry by entry', async (t) => {
      const names = Array.from({ length: 600 }, (_, i) => `${'x'.repeat(100)}${i}`);
      const folder = temporaryFolder(t, Object.fromEntries(names.map((each) => [`sub/${each}`, ''])));
      const dir = await form.opendir(folder, { recursive: true });
      const found = await Array.fromAsync(dir, (entry) => entry.name);
      assert.deepEqual(found.sort(), ['sub', ...names].sort());
      assert.throws(() => dir.readSync(), { code: 'ERR_DIR_CLOSED' });
    });
  });
}
