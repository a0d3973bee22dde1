const assert = require('node:assert/strict');
const readline = require('node:readline');
const { PassThrough, Readable } = require('node:stream');
const { test } = require('node:test');

process.env.TERM = 'xterm';

const linesOf = (...chunks) =>
  Array.fromAsync(readline.createInterface({ input: Readable.from(chunks), crlfDelay: Infinity }));

function terminal(t, options) {
  const input = new PassThrough();
  const output = new PassThrough({ encoding: 'utf8' });
  const reader = readline.createInterface({ input, output, terminal: true, ...options });
  t.after(() => reader.close());
  const type = (text) => {
    for (const character of text) input.emit('data', character);
    return reader.line;
  };
  return { reader, type, output };
}

test('lines are the same wherever the chunks are cut', async () => {
  const bytes = Buffer.from('café\r\n\nb\rc\u2028last');
  for (let cut = 1; cut < bytes.length; cut++) {
    assert.deepEqual(await linesOf(bytes.subarray(0, cut), bytes.subarray(cut)), ['café', '', 'b', 'c', 'last']);
  }
});

test('an error of the input reaches the loop', async () => {
  const input = new Readable({ read: () => input.destroy(new Error('broken')) });
  await assert.rejects(Array.fromAsync(readline.createInterface({ input })), { message: 'broken' });
});

test('a question takes the next line, unless it is aborted', async () => {
  const input = new PassThrough();
  const reader = readline.promises.createInterface({ input });
  const controller = new AbortController();
  const abandoned = reader.question('first?', { signal: controller.signal });
  controller.abort();
  await assert.rejects(abandoned, { name: 'AbortError' });
  const answer = reader.question('second?');
  input.write('yes\n');
  assert.equal(await answer, 'yes');
  reader.close();
  await assert.rejects(reader.question('third?'), { code: 'ERR_USE_AFTER_CLOSE' });
});

test('keys move, cut and paste', (t) => {
  const { type } = terminal(t);
  assert.equal(type('one 🐕 three\x17\x7f\x7f'), 'one ');
  assert.equal(type('\x1b[D\x1b[DX'), 'onXe ');
  assert.equal(type('\x0b\x01\x19'), 'e onX');
});

test('the arrows recall the entries that start with what is typed', (t) => {
  const { type } = terminal(t);
  assert.equal(type('apple\rberry\rapricot\rap\x1b[A'), 'apricot');
  assert.equal(type('\x1b[A'), 'apple');
  assert.equal(type('\x1b[B\x1b[B'), 'ap');
});

test('Tab completes what the candidates share, and a second lists them', (t) => {
  const { type, output } = terminal(t, { completer: (line) => [['stdin', 'stdout'], line] });
  assert.equal(type('s\t'), 'std');
  type('\t');
  assert.match(output.read(), /stdin\s+stdout/);
});

test('a replaced _writeToOutput hides a password', (t) => {
  const { reader, type, output } = terminal(t);
  reader._writeToOutput = () => output.write('*');
  assert.equal(type('secret\x7f\x1b[D!'), 'secr!e');
  assert.doesNotMatch(output.read(), /sec|!/);
});

test('escape sequences become named keys', () => {
  const input = new PassThrough();
  const keys = [];
  readline.emitKeypressEvents(input);
  input.on('keypress', (_, { name, ctrl, meta, shift }) =>
    keys.push([name, ctrl && 'ctrl', meta && 'meta', shift && 'shift'].filter(Boolean).join('+')),
  );
  for (const chunk of ['A\x03\x1bb\x1b[1;', '5C\x1bOP\x1b[3~']) input.emit('data', chunk);
  assert.deepEqual(keys, ['a+shift', 'c+ctrl', 'b+meta', 'right+ctrl', 'f1', 'delete']);
});
