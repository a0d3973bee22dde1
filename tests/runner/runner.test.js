const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const { createInterface } = require('node:readline');
const { test, run: runFiles } = require('node:test');
const { run, temporaryFolder } = require('../support');

delete process.env.NODE_TEST_CONTEXT;

const HEADER = "const { test, describe, before, after, beforeEach, afterEach } = require('node:test');\n";
const project = (t, files) =>
  temporaryFolder(t, Object.fromEntries(Object.entries(files).map(([name, code]) => [name, HEADER + code])));

/** The result lines of a TAP report, without their numbers. */
function tap(cwd, ...args) {
  const { stdout, status } = run(['--test-reporter=tap', ...args], { cwd });
  const results = stdout.match(/^ *(?:not )?ok .*/gm)?.map((line) => line.replace(/ \d+ -/, ''));
  return { stdout, status, results };
}

test('results come in the order of declaration, and a failure spreads upwards', (t) => {
  const cwd = project(t, {
    'a.js': `describe('suite', { concurrency: true }, () => {
      const second = Promise.withResolvers();
      test('slow', () => second.promise);
      test('callback', (t, done) => { second.resolve(); done(new Error('no')); });
    });
    test.skip('skipped');
    test('unwritten', { todo: 'later' }, () => { throw 1; });
    test('timed', { timeout: 1 }, () => new Promise(() => {}));
    test('planned', (t) => { t.plan(2); t.assert.ok(1); });
    test('stray', () => new Promise(() => setImmediate(() => { throw new Error('stray'); })));`,
  });
  const { results, status } = tap(cwd, 'a.js');
  const expected = [
    '    ok slow',
    '    not ok callback',
    'not ok suite',
    'ok skipped # SKIP',
    'not ok unwritten # TODO later',
  ];
  assert.deepEqual(results, [...expected, 'not ok timed', 'not ok planned', 'not ok stray']);
  assert.equal(status, 1);
});

test('hooks wrap tests from the outside in, even when a test fails', (t) => {
  const cwd = project(t, {
    'a.js': `const log = (text) => () => process.stderr.write(text + ' ');
    before(log('before')); after(log('after')); beforeEach(log('[')); afterEach(log(']'));
    describe('suite', () => {
      beforeEach(log('(')); afterEach(log(')'));
      test('one', (t) => { t.after(log('own')); throw new Error(); });
    });
    test('two', log('two'));`,
  });
  assert.equal(run(['a.js'], { cwd }).stderr, 'before [ ( ) ] own [ two ] after ');
});

test('only and name patterns leave tests out', (t) => {
  const cwd = project(t, {
    'a.js': `describe('db', () => { test('reads'); test('writes', { only: true }); }); test('reads');`,
  });
  assert.deepEqual(tap(cwd, '--test', '--test-only', 'a.js').results, ['    ok writes', 'ok db']);
  assert.deepEqual(tap(cwd, '--test', '--test-name-pattern=db reads', 'a.js').results, ['    ok reads', 'ok db']);
  assert.deepEqual(tap(cwd, '--test', '--test-skip-pattern=db', 'a.js').results, ['ok reads']);
});

for (const isolation of ['process', 'none']) {
  test(`--test finds the files, and reports one that cannot load (isolation ${isolation})`, (t) => {
    const cwd = project(t, {
      'a.test.js': `test('a', () => console.log('said'))`,
      'test/b c.js': 'throw new Error("broken")',
      'helper.js': `test('no')`,
      'node_modules/x/x.test.js': `test('no')`,
    });
    const { results, status, stdout } = tap(cwd, '--test', `--test-isolation=${isolation}`);
    assert.deepEqual([results, status], [['ok a', 'not ok test/b c.js'], 1]);
    assert.match(stdout, /said[\s\S]*broken/);
  });
}

test('run() streams events, with errors as the child threw them', async (t) => {
  const cwd = project(t, { 'a.test.js': `test('a', (t) => t.assert.deepStrictEqual(new Set([1n]), []))` });
  const [{ data }] = await runFiles({ cwd })
    .filter(({ type }) => type === 'test:fail')
    .toArray();
  assert.partialDeepStrictEqual(data, { name: 'a', line: 2, file: `${cwd}/a.test.js` });
  assert.deepEqual(data.details.error.cause.actual, new Set([1n]));
});

test('several reporters write at once, and names stay text', (t) => {
  const cwd = project(t, { 'a.js': `test('<a> & # b', () => { throw new Error('no') })` });
  const flags = ['spec', 'junit', 'tap', 'dot'].flatMap((name) => [
    `--test-reporter=${name}`,
    `--test-reporter-destination=${name}.out`,
  ]);
  run(['--test', ...flags, 'a.js'], { cwd });
  const report = (name) => fs.readFileSync(`${cwd}/${name}.out`, 'utf8');
  assert.match(report('spec'), /test at a.js:2:1\n✖ <a> & # b .*\n {2}Error: no/);
  assert.match(report('junit'), /<testcase name="&lt;a> &amp; # b"/);
  assert.match(report('tap'), /^not ok 1 - <a> & \\# b$/m);
  assert.match(report('dot'), /^X\n/);
  assert.match(run(['--test-reporter=./missing.js', 'a.js'], { cwd }).stderr, /ERR_MODULE_NOT_FOUND/);
});

test('a snapshot passes only while the value stays the same', (t) => {
  const cwd = project(t, { 'a.js': `test('a', (t) => t.assert.snapshot({ text: process.argv[2] }))` });
  const awkward = '`\\$' + '{x}';
  assert.equal(tap(cwd, 'a.js', awkward).status, 1);
  assert.equal(tap(cwd, '--test-update-snapshots', 'a.js', awkward).status, 0);
  assert.deepEqual([tap(cwd, 'a.js', awkward).status, tap(cwd, 'a.js', 'other').status], [0, 1]);
});

test('a rerun leaves out what has passed', (t) => {
  const cwd = project(t, {
    'a.js': `test('a', () => console.log('ran a'));\ntest('b', (t) => t.assert.equal(t.attempt, 1));`,
  });
  const attempt = () => tap(cwd, '--test', '--test-rerun-failures=state.json', 'a.js');
  assert.equal(attempt().status, 1);
  const { results, stdout } = attempt();
  assert.deepEqual(results, ['ok a', 'ok b']);
  assert.doesNotMatch(stdout, /ran a/);
});

test('coverage adds up the files of a run, and enforces a threshold', (t) => {
  const cwd = project(t, {
    'sign.js': `module.exports = (n) => {\nif (n > 0) {\nreturn 1;\n}\nif (n < 0) {\nreturn -1;\n}\nreturn 0;\n};`,
    'a.test.js': `require('./sign.js')(1)`,
    'b.test.js': `require('./sign.js')(0)`,
  });
  const { stdout, status } = tap(cwd, '--test', '--experimental-test-coverage', '--test-coverage-lines=90');
  assert.match(stdout, /^# sign\.js +\| +80\.00 \|.*\| 7-8$/m);
  assert.equal(status, 1);
});

test('watch mode runs a file again when something that it loads changes', async (t) => {
  const cwd = project(t, { 'name.js': `module.exports = 'first'`, 'a.test.js': `test(require('./name.js'))` });
  const child = spawn(process.execPath, ['--test', '--watch', '--test-reporter=tap'], { cwd });
  t.after(() => child.kill());
  const results = [];
  for await (const line of createInterface({ input: child.stdout })) {
    if (line.startsWith('ok') && results.push(line.split(' ').at(-1)) === 2) break;
    if (line.startsWith('# duration_ms')) fs.writeFileSync(`${cwd}/name.js`, `module.exports = 'second'`);
  }
  assert.deepEqual(results, ['first', 'second']);
});

test('a mocked module stands in for require and import until it is restored', (t) => {
  const cwd = project(t, {
    'real.js': `exports.name = 'real'`,
    'a.js': `test('a', async (t) => {
      const names = async () => [require('./real.js').name, (await import('./real.js')).name];
      const mock = t.mock.module('./real.js', { namedExports: { name: 'mock' } });
      t.assert.deepStrictEqual(await names(), ['mock', 'mock']);
      mock.restore();
      t.assert.deepStrictEqual(await names(), ['real', 'real']);
    })`,
  });
  assert.deepEqual(tap(cwd, '--experimental-test-module-mocks', 'a.js').results, ['ok a']);
});
