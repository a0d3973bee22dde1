const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../modules/project.js');

test('under the name node, --version is that of Node', (t) => {
  const { folder, output } = project(t);
  fs.symlinkSync(process.execPath, `${folder}/node`);
  assert.equal(execFileSync(`${folder}/node`, ['--version'], { encoding: 'utf8' }), `${process.version}\n`);
  assert.equal(output(['--version']), `eddy ${process.versions.eddy} (Node.js ${process.version})`);
});

test('--help fits two screens', (t) => {
  const lines = project(t).output(['--help']).split('\n');
  assert.ok(lines.length <= 80, `${lines.length} lines`);
  assert.ok(lines.some((line) => line.includes('-r, --require=MODULE')));
});

test('in --run, node means Eddy', (t) => {
  const { folder, output } = project(t, { 'package.json': { scripts: { which: 'node -p process.versions.eddy' } } });
  assert.equal(output(['--run', 'which'], { env: { XDG_CACHE_HOME: folder } }), process.versions.eddy);
  const noCache = { XDG_CACHE_HOME: `${folder}/package.json`, TMPDIR: folder };
  assert.equal(output(['--run', 'which'], { env: noCache }), process.versions.eddy);
});

test('what Eddy lacks is refused by name', (t) => {
  const { failure, output } = project(t);
  assert.match(failure(['--build-snapshot', 'a.js'], 9), /--build-snapshot \(Eddy does not implement it\)/);
  assert.match(failure(['-e', 'require("node:sqlite")']), /Eddy does not implement node:sqlite/);
  assert.equal(output(['--no-experimental-sqlite', '--experimental-fetch', '-p', '1']), '1');
});

test('a byte order mark is no part of a key or of a hashbang, and UTF-16 is refused', (t) => {
  const { output, failure } = project(t, {
    '.env': '\uFEFFFIRST=1\rSECOND=2\r\n',
    'wide.env': Buffer.from('\uFEFFA=1', 'utf16le'),
    'tool.js': '\uFEFF#!/usr/bin/env node\r\nconsole.log(process.env.FIRST)',
  });
  assert.equal(output(['--env-file=.env', 'tool.js']), '1');
  assert.match(failure(['--env-file=wide.env', 'tool.js'], 9), /wide\.env.*save it as UTF-8/);
});
