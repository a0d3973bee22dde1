const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { on, once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { parseEnv } = require('node:util');
const { project } = require('../modules/project.js');

test('code comes from a file, -e, -p or standard input', (t) => {
  const { output } = project(t, { 'app.js': 'console.log(process.argv.slice(2), require.main === module)' });
  assert.equal(output(['app', '--flag', 'x']), "[ '--flag', 'x' ] true");
  assert.equal(output(['-e', 'console.log(process.argv.slice(1))', '--', '-a']), "[ '-a' ]");
  assert.equal(output(['-p', 'path.basename("a/b")']), 'b');
  assert.equal(output(['-'], { input: 'import os from "os"; console.log(typeof os)' }), 'object');
});

test('--check runs nothing', (t) => {
  const { output, failure } = project(t, { 'good.js': 'console.log(1)', 'bad.mjs': '\nexport {' });
  assert.equal(output(['-c', 'good.js']), '');
  assert.match(failure(['--check', 'bad.mjs']), /bad\.mjs:2/);
});

test('preloads run in order, those of NODE_OPTIONS first', (t) => {
  const { output } = project(t, {
    'a a.js': 'console.log("a")',
    'b.js': 'console.log("b")',
    'c.mjs': 'await 0; console.log("c")',
  });
  const env = { NODE_OPTIONS: '--require "./a a.js"' };
  assert.equal(output(['--import', './c.mjs', '-r', './b.js', '-p', '"d"'], { env }), 'a\nb\nc\nd');
});

test('--conditions chooses an export', (t) => {
  const { output } = project(t, {
    'package.json': { imports: { '#x': { mine: './a.json', default: './b.json' } } },
    'a.json': '1',
    'b.json': '2',
  });
  assert.deepEqual([output(['-C', 'mine', '-p', 'require("#x")']), output(['-p', 'require("#x")'])], ['1', '2']);
});

test("V8's flags apply", (t) => {
  assert.equal(
    project(t).output(['--expose_gc', '--stack-trace-limit=3', '-p', 'typeof gc + Error.stackTraceLimit']),
    'function3',
  );
});

test('mistakes are named, with their exit codes', (t) => {
  const { failure } = project(t, { 'throws.js': 'const a = 1;\n  throw new Error("boom");' });
  assert.match(failure(['--no-such-flag'], 9), /bad option: --no-such-flag/);
  assert.match(failure(['--require'], 9), /--require requires an argument/);
  assert.match(failure([], 9, { env: { NODE_OPTIONS: '-e 1' } }), /-e is not allowed in NODE_OPTIONS/);
  assert.match(failure(['--env-file=absent', '-e', '1'], 9), /absent: not found/);
  assert.match(failure(['absent.js']), /Cannot find module '.*absent\.js'/);
  assert.match(failure(['throws.js']), /throws\.js:2\n {2}throw new Error\("boom"\);\n {2}\^\n\nError: boom\n/);
});

test('later env files win, and the environment wins over all', (t) => {
  const { output } = project(t, { one: 'A=1\r\nB=1\r\nC=1\r\n', two: 'B=2\nC=2' });
  const args = ['--env-file=one', '--env-file-if-exists', 'two', '-p', 'process.env.A + process.env.B + process.env.C'];
  assert.equal(output(args, { env: { C: '3' } }), '123');
});

test('parseEnv knows quotes and comments', () => {
  const text = '# note\nexport A = plain # why\nB="two\\nlines # kept"\nC=\'a\nb\'\nnonsense\nD=';
  assert.deepEqual({ ...parseEnv(text) }, { A: 'plain', B: 'two\nlines # kept', C: 'a\nb', D: '' });
});

test('--run passes arguments as they are, and reports failure', (t) => {
  const { folder, output, failure, attempt } = project(t, {
    'package.json': { scripts: { say: 'printf "%s|"', fail: 'exit 3' } },
    'deep/.keep': '',
  });
  assert.equal(output(['--run', 'say', '--', 'a b', '$HOME;*'], { cwd: `${folder}/deep` }), 'a b|$HOME;*|');
  assert.notEqual(attempt(['--run', 'fail']).status, 0);
  assert.match(failure(['--run', 'absent']), /Missing script: "absent"[\s\S]*say: printf/);
});

test('--watch restarts when a dependency changes', async (t) => {
  const { folder } = project(t, {
    'main.js': 'console.log("value", require("./lib/value.js"))',
    'lib/value.js': 'module.exports = 1',
  });
  const watcher = spawn(process.execPath, ['--watch', 'main.js'], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => watcher.kill());
  let seen = '';
  let saving;
  t.after(() => clearInterval(saving));
  for await (const [chunk] of on(watcher.stdout, 'data')) {
    seen += chunk;
    if (seen.includes('value 2')) break;
    // Nothing tells when the watch has begun, so the edit is repeated.
    if (seen.includes('Completed'))
      saving ??= setInterval(fs.writeFileSync, 1000, `${folder}/lib/value.js`, 'module.exports = 2');
  }
  clearInterval(saving);
  watcher.kill();
  await once(watcher, 'exit');
  assert.match(seen, /value 1[\s\S]*Restarting 'main\.js'/);
});

test('import() works in the REPL', (t) => {
  const { output } = project(t, { 'a.mjs': 'export default "from" + "file"' });
  assert.match(output(['-i'], { input: '(await import("./a.mjs")).default\n' }), /fromfile/);
});
