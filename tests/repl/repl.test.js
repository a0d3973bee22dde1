const assert = require('node:assert/strict');
const { once } = require('node:events');
const repl = require('node:repl');
const { PassThrough } = require('node:stream');
const { test } = require('node:test');
const { promisify } = require('node:util');

function start(t, options) {
  const input = new PassThrough();
  const output = new PassThrough({ encoding: 'utf8' });
  const server = repl.start({ input, output, prompt: '$ ', ...options });
  t.after(() => server.close());
  output.read();
  async function enter(line) {
    input.write(`${line}\n`);
    let text = '';
    while (!/[$|.] $/.test(text)) text += output.read() ?? (await once(output, 'readable').then(() => ''));
    return text.slice(0, -2).trimEnd();
  }
  return { server, enter };
}

test('values, errors and declarations carry over', async (t) => {
  const { enter } = start(t);
  assert.equal(await enter('{ a: 1 }'), '{ a: 1 }');
  assert.equal(await enter('_.a + 1'), '2');
  assert.equal(await enter('missing'), 'Uncaught ReferenceError: missing is not defined');
  assert.equal(await enter('const [n] = await Promise.resolve([5])'), 'undefined');
  assert.equal(await enter('await n * 2'), '10');
});

test('an unfinished entry waits for more lines', async (t) => {
  const { enter } = start(t);
  await enter('[`a');
  await enter('b`,');
  assert.equal(await enter('2]'), "[ 'a\\nb', 2 ]");
});

test('a program supplies commands, variables and its own eval', async (t) => {
  const { server, enter } = start(t, { eval: (code, context, _, done) => done(null, context.greeting + code.trim()) });
  server.context.greeting = 'hello ';
  server.defineCommand('shout', function (text) {
    this.output.write(`${text.toUpperCase()}\n`);
    this.displayPrompt();
  });
  assert.equal(await enter('you'), "'hello you'");
  assert.equal(await enter('.shout hey'), 'HEY');
});

test('completion lists members and runs no getter', async (t) => {
  const { server, enter } = start(t);
  const complete = async (line) => (await promisify(server.complete).call(server, line))[0].filter(Boolean);
  await enter('let calls = 0; const shop = { stock: { apples: 1 }, get till() { calls++; return { cash: 1 } } }');
  assert.deepEqual(await complete('1 + shop.stock.app'), ['shop.stock.apples']);
  await complete('shop.till.c');
  assert.equal(await enter('calls'), '0');
});
