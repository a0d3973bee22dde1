const assert = require('node:assert/strict');
const { test } = require('node:test');
const util = require('node:util');
const vm = require('node:vm');
const { run } = require('../support');

test('promisify and callbackify undo each other', async () => {
  const halve = util.promisify(util.callbackify(async (n) => (n % 2 === 0 ? n / 2 : Promise.reject(null))));
  assert.equal(await halve(4), 2);
  await assert.rejects(halve(3), { code: 'ERR_FALSY_VALUE_REJECTION', reason: null });
});

test('types are not fooled by prototypes or contexts', () => {
  assert.equal(util.types.isMap(Object.create(Map.prototype)), false);
  assert.equal(util.types.isUint8Array(vm.runInNewContext('new Uint8Array')), true);
  assert.equal(util.types.isProxy(new Proxy({}, {})), true);
});

test('a deprecation warns once, and NODE_DEBUG picks sections', () => {
  const code = `const old = util.deprecate(() => {}, 'gone', 'X1'); old(); old();
    util.debuglog('app-db')('%d rows', 2); util.debuglog('other')('hidden')`;
  const { stderr } = run(['-e', code], { env: { ...process.env, NODE_DEBUG: 'app*' } });
  assert.equal(stderr.match(/\[X1\] DeprecationWarning: gone/g).length, 1);
  assert.match(stderr, /^APP-DB \d+: 2 rows$/m);
  assert.doesNotMatch(stderr, /hidden/);
});

test('parseArgs reads groups, values, negations and positionals', () => {
  const options = {
    verbose: { type: 'boolean', short: 'v', multiple: true },
    file: { type: 'string', short: 'f' },
    color: { type: 'boolean', default: true },
    level: { type: 'string', default: '1' },
  };
  const parse = (...args) => util.parseArgs({ args, options, allowPositionals: true, allowNegative: true });
  const { values, positionals } = parse('-vvfa.txt', '--no-color', 'x', '--', '-v');
  assert.deepEqual({ ...values }, { verbose: [true, true], file: 'a.txt', color: false, level: '1' });
  assert.deepEqual(positionals, ['x', '-v']);
  assert.throws(() => parse('--nope'), { code: 'ERR_PARSE_ARGS_UNKNOWN_OPTION' });
  assert.throws(() => parse('--file', '-v'), { code: 'ERR_PARSE_ARGS_INVALID_OPTION_VALUE' });
});

test('MIMEType normalizes, quotes and refuses', () => {
  const type = new util.MIMEType(' Text/HTML ; Charset="a\\"b"; charset=x; bad');
  assert.equal(String(type), 'text/html;charset="a\\"b"');
  assert.throws(() => type.params.set('name', 'a\r\nb'), { code: 'ERR_INVALID_MIME_SYNTAX' });
  assert.throws(() => new util.MIMEType('text'), { code: 'ERR_INVALID_MIME_SYNTAX' });
});

test('styleText nests, and leaves a stream without colours alone', () => {
  const style = (format, text) => util.styleText(format, text, { validateStream: false });
  const nested = style('red', `a${style('blue', 'b')}c`);
  assert.equal(nested, '\x1b[31ma\x1b[34mb\x1b[31mc\x1b[39m');
  assert.equal(util.stripVTControlCharacters(nested), 'abc');
  assert.equal(run(['-p', 'util.styleText("red", "a")'], { env: {} }).stdout, 'a\n');
});

test('diff gives a shortest edit that rebuilds both sides', () => {
  const edits = util.diff('abcabba', 'cbabac');
  const side = (other) => edits.flatMap(([where, item]) => (where === other ? [] : item)).join('');
  assert.deepEqual([side(-1), side(1)], ['abcabba', 'cbabac']);
  assert.equal(edits.filter(([where]) => where !== 0).length, 5);
});

test('system errors and call sites are described', function described() {
  assert.deepEqual(util.getSystemErrorMap().get(-2), ['ENOENT', 'no such file or directory']);
  assert.equal(util.convertProcessSignalToExitCode('SIGTERM'), 143);
  assert.partialDeepStrictEqual(util.getCallSites(1), [{ functionName: 'described', scriptName: __filename }]);
});
