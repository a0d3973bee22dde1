const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { stripVTControlCharacters } = require('node:util');
const { needs, temporaryFolder } = require('../support');

test('on a terminal it completes, interrupts, and remembers the last session', {
  ...needs('script'),
  timeout: 60_000,
}, async (t) => {
  const history = `${temporaryFolder(t)}/history`;
  async function session(...steps) {
    const env = { PATH: process.env.PATH, RUNTIME: process.execPath, NODE_REPL_HISTORY: history, TERM: 'xterm' };
    const child = spawn('script', ['-qec', 'stty cols 80; exec "$RUNTIME"', '/dev/null'], { env });
    t.after(() => child.kill());
    const chunks = child.stdout.setEncoding('utf8')[Symbol.asyncIterator]();
    for (const [keys, expected] of [['', /> $/], ...steps]) {
      child.stdin.write(keys);
      for (let screen = ''; !expected.test(stripVTControlCharacters(screen)); ) {
        const { value, done } = await chunks.next();
        assert.equal(done, false, screen);
        screen += value;
      }
    }
    child.stdin.write('\x04');
    assert.deepEqual(await once(child, 'exit'), [0, null]);
  }
  await session(
    ['for (;;) console.log("lo" + "op");\r', /loop\r/],
    ['\x03', /interrupted[\s\S]*> $/],
    ['Number.MAX_SAFE_I', /9007199254740991/],
    ['\t', /NTEGER/],
    [' % 1000', /\n(?:\/\/ )?991/],
    ['\r', /\n991\r\n> $/],
  );
  assert.match(fs.readFileSync(history, 'utf8'), /^Number.MAX_SAFE_INTEGER % 1000\n/);
  await session(['\x1b[A\r', /\n991\r\n> $/], ['\x12SAFE', /i-search: SAFE_ Number/], ['\r', /\n991\r\n> $/]);
});
