const assert = require('node:assert/strict');
const fs = require('node:fs');
const Module = require('node:module');
const { test } = require('node:test');
const { project } = require('./project.js');

function requireIn(t, files) {
  const { folder } = project(t, files);
  return Object.assign(Module.createRequire(`${folder}/`), { folder });
}

test('guesses extensions, index files and main', (t) => {
  const load = requireIn(t, {
    'a.js': 'exports.from = "a"',
    'b.json': { from: 'b' },
    'c/index.js': 'exports.from = "c"',
    'node_modules/d/package.json': { main: 'lib/start' },
    'node_modules/d/lib/start.js': 'exports.from = "d"',
  });
  assert.deepEqual(
    ['./a', './b', './c', 'd'].map((name) => load(name).from),
    ['a', 'b', 'c', 'd'],
  );
  assert.equal(load('./a'), load('./a.js'));
});

test('follows exports, imports and self-reference', (t) => {
  const load = requireIn(t, {
    'package.json': { name: 'app', exports: './own.js', imports: { '#dep': { node: 'dep/x/y' } } },
    'own.js': 'module.exports = "own"',
    'node_modules/dep/package.json': {
      exports: { '.': { import: './no.js', require: './yes.js' }, './x/*': './src/*.js', './bad': '../out.js' },
    },
    'node_modules/dep/yes.js': 'module.exports = "yes"',
    'node_modules/dep/src/y.js': 'module.exports = "y"',
  });
  assert.deepEqual([load('app'), load('dep'), load('#dep')], ['own', 'yes', 'y']);
  assert.throws(() => load('dep/yes.js'), { code: 'ERR_PACKAGE_PATH_NOT_EXPORTED', message: /dep\/package\.json/ });
  assert.throws(() => load('dep/bad'), { code: 'ERR_INVALID_PACKAGE_TARGET' });
  assert.throws(() => load('dep/x/../yes'), { code: 'ERR_INVALID_MODULE_SPECIFIER' });
});

test('a linked package finds its dependencies from its real path', (t) => {
  const load = requireIn(t, {
    'store/pkg/index.js': 'module.exports = require("peer")',
    'store/node_modules/peer.js': 'module.exports = "peer"',
    'node_modules/.keep': '',
  });
  fs.symlinkSync('../store/pkg', `${load.folder}/node_modules/pkg`);
  assert.equal(load('pkg'), 'peer');
});

test('a file that appears after a failed require is found', (t) => {
  const load = requireIn(t, {});
  assert.throws(() => load('./late'), { code: 'MODULE_NOT_FOUND', requireStack: [`${load.folder}/noop.js`] });
  fs.writeFileSync(`${load.folder}/late.js`, 'module.exports = 1');
  assert.equal(load('./late'), 1);
});

test('a module that throws leaves the cache, and a cycle sees partial exports', (t) => {
  const load = requireIn(t, {
    'bad.js': 'throw new Error("bad")',
    'a.js': 'exports.early = 1; exports.seen = require("./b"); exports.late = 2',
    'b.js': 'module.exports = Object.keys(require("./a"))',
  });
  assert.throws(() => load('./bad'), /bad/);
  assert.equal(load.cache[`${load.folder}/bad.js`], undefined);
  assert.deepEqual(load('./a').seen, ['early']);
});

test('files as people save them', (t) => {
  const load = requireIn(t, {
    'my café/tool.js': '#!/usr/bin/env node\r\nmodule.exports = require("./data")\r\n',
    'my café/data.json': '\uFEFF{"name": "é"}\r\n',
    'node_modules/p/package.json': '\uFEFF{"main": "m.js"}\r\n',
    'node_modules/p/m.js': '\uFEFFmodule.exports = "p"',
  });
  assert.deepEqual([load('./my café/tool'), load('p')], [{ name: 'é' }, 'p']);
});

test('broken files are named', (t) => {
  const load = requireIn(t, { 'node_modules/p/package.json': '{"main": ', 'data.json': '{,}', 'code.js': '\nlet 1' });
  assert.throws(() => load('p'), { code: 'ERR_INVALID_PACKAGE_CONFIG', message: /p\/package\.json/ });
  assert.throws(() => load('./data'), { name: 'SyntaxError', message: /data\.json: / });
  assert.throws(() => load('./code'), { name: 'SyntaxError', stack: /code\.js:2\nlet 1\n/ });
});

test('tools can patch each step', (t) => {
  const { output } = project(t, {
    'note.txt': 'hello',
    'real.js': 'module.exports = VALUE',
    'main.js': `
      const Module = require('module'), fs = require('fs'), seen = [];
      const wrap = (owner, name, change) => {
        const own = owner[name];
        owner[name] = function (first, ...rest) { return own.call(this, change(first), ...rest); };
      };
      wrap(Module.prototype, 'require', (id) => (seen.push(id), id));
      wrap(Module, '_resolveFilename', (id) => (id === 'alias' ? './real' : id));
      wrap(Module.prototype, '_compile', (code) => code.replace('VALUE', '7'));
      require.extensions['.txt'] = (module, file) => { module.exports = fs.readFileSync(file, 'utf8'); };
      console.log(require('alias'), require('./note'), typeof require('os'), seen.join());`,
  });
  assert.equal(output(['main.js']), '7 hello object alias,./note,os');
});

test('a replaced fs.readFileSync supplies sources', (t) => {
  const { output } = project(t, { 'a.js': 'module.exports = "disk"' });
  assert.equal(output(['-p', 'fs.readFileSync = () => "module.exports = `patched`"; require("./a")']), 'patched');
});
