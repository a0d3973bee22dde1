const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { WriteStream } = require('node:tty');
const { start } = require('../net/support.js');
const { needs, run, temporaryFolder } = require('../support/index.js');

const COPY = ['-e', 'process.stdin.pipe(process.stdout)'];
const input = 'é'.repeat(200_000);

test('stdin is copied to stdout through pipes', () => {
  assert.ok(run(COPY, { input }).stdout === input);
});

test('stdin is copied to stdout through files', (t) => {
  const folder = temporaryFolder(t, { input });
  const stdio = [fs.openSync(`${folder}/input`), fs.openSync(`${folder}/output`, 'w')];
  run(COPY, { stdio: [...stdio] });
  for (const fd of stdio) fs.closeSync(fd);
  assert.ok(fs.readFileSync(`${folder}/output`, 'utf8') === input);
});

test('a paused stdin lets the process end', async (t) => {
  const child = start(t, () => process.stdin.once('data', () => setImmediate(() => process.stdin.pause())));
  child.stdin.write('x');
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});

test('a terminal has a size, raw mode and resize events', needs('script', 'stty'), (t) => {
  function main() {
    const stty = (...args) => `${require('node:child_process').execFileSync('stty', args, { stdio: ['inherit'] })}`;
    const { stdin, stdout } = process;
    stdin.setRawMode(true).resume();
    const isRaw = stty('-a').includes('-icanon');
    stdout.once('resize', () => {
      console.log(JSON.stringify([stdin.isTTY, stdout.isTTY, isRaw, stdout.columns]));
      process.exit();
    });
    stty('cols', '97');
  }
  const folder = temporaryFolder(t, { 'main.js': `(${main})()` });
  const command = '"$RUNTIME" main.js; stty -a';
  const env = { ...process.env, RUNTIME: process.execPath };
  const { stdout } = spawnSync('script', ['-qec', command, '/dev/null'], {
    cwd: folder,
    env,
    encoding: 'utf8',
    timeout: 60_000,
  });
  assert.match(stdout, /\[true,true,true,97\]/);
  assert.match(stdout, / icanon/, 'raw mode ends with the process');
});

test('the environment tells the colour depth', () => {
  const environments = [
    {},
    { TERM: 'xterm' },
    { TERM: 'xterm-256color' },
    { COLORTERM: 'truecolor' },
    { TERM: 'xterm', NO_COLOR: '1' },
    { FORCE_COLOR: '2' },
  ];
  assert.deepEqual(
    environments.map((env) => WriteStream.prototype.getColorDepth(env)),
    [1, 4, 8, 24, 1, 8],
  );
});
