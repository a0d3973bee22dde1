const assert = require('node:assert/strict');
const { posix, win32 } = require('node:path');
const { test } = require('node:test');

test('POSIX paths', () => {
  assert.equal(posix.join('a//b', '', '../../../c/'), '../c/');
  assert.equal(posix.resolve('/a', 'b', '/c/./d/', '../../..'), '/');
  assert.equal(posix.resolve('x'), `${process.cwd()}/x`);
  assert.equal(posix.relative('/a/bc/d', '/a/b'), '../../b');
  assert.deepEqual(posix.parse('/a/.b.tar.gz/'), {
    root: '/',
    dir: '/a',
    base: '.b.tar.gz',
    ext: '.gz',
    name: '.b.tar',
  });
  assert.equal(posix.format({ dir: 'a', name: 'b', ext: 'c' }), 'a/b.c');
  assert.throws(() => posix.join(1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('Windows paths', () => {
  assert.equal(win32.resolve('C:\\a', 'D:/b', '..\\c'), 'D:\\c');
  assert.equal(win32.normalize('//server/share/a/../..'), '\\\\server\\share\\');
  assert.equal(win32.relative('C:\\A\\b', 'c:\\a\\c'), '..\\c');
  assert.equal(win32.toNamespacedPath('C:\\a'), '\\\\?\\C:\\a');
});

test('glob patterns', () => {
  const cases = [
    ['**/*.js', ['a.js', 'a/b/c.js'], ['.a.js', '.git/a.js', 'a.jsx']],
    ['src/**', ['src/a', 'src/a/b'], ['src', 'lib/a']],
    ['{a,b{1..3}}.?', ['a.c', 'b2.h'], ['b4.c', 'a.cc']],
    ['[!a-c][[:digit:]]', ['d1'], ['b1', 'dd']],
    ['!(*.min).js', ['a.js'], ['a.min.js']],
    ['+(ab|c)', ['abcab'], ['', 'abd']],
    ['(a)$[', ['(a)$['], ['a']],
  ];
  for (const [pattern, matching, others] of cases) {
    assert.deepEqual(
      [...matching, ...others].filter((path) => posix.matchesGlob(path, pattern)),
      matching,
      pattern,
    );
  }
});
