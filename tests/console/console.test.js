const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { Console } = require('node:console');
const { once } = require('node:events');
const { Writable } = require('node:stream');
const { test } = require('node:test');
const { run } = require('../support');

function printed(use) {
  let text = '';
  const write = (chunk, _, done) => {
    text += chunk;
    done();
  };
  use(new Console(new Writable({ write })));
  return text;
}

test('groups indent every line, and counters count', () => {
  const text = printed(({ group, groupEnd, log, count }) => {
    group('title');
    log('a\nb');
    groupEnd();
    count();
    count();
  });
  assert.equal(text, 'title\n  a\n  b\ndefault: 1\ndefault: 2\n');
});

test('a table lines up wide characters', () => {
  const rows = printed((console) => console.table([{ a: '日本' }, 5])).split('\n');
  assert.deepEqual(rows.slice(1, 5), [
    '│ (index) │ a      │ Values │',
    '├─────────┼────────┼────────┤',
    "│ 0       │ '日本' │        │",
    '│ 1       │        │ 5      │',
  ]);
});

test('output keeps its order, and follows a patched process.stdout', () => {
  const code = `console.log(1); console.error('e'); process.stdout.write('2\\n'); console.log(3);
    const { write } = process.stdout;
    process.stdout.write = (text) => write.call(process.stdout, '>' + text);
    console.log(4)`;
  assert.partialDeepStrictEqual(run(['-e', code]), { stdout: '1\n2\n3\n>4\n', stderr: 'e\n' });
});

test('a program that keeps logging ends when its reader has gone', async () => {
  const child = spawn(process.execPath, ['-e', 'setInterval(() => console.log("line"), 1)'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await once(child.stdout, 'data');
  child.stdout.destroy();
  assert.deepEqual(await once(child, 'exit'), [1, null]);
});
