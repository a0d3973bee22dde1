const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { temporaryFolder } = require('../support');

const skip = !process.env.CI && 'builds the last commit afresh, so it runs only where CI is set';

test('a fresh clone installs', { skip }, (t) => {
  const cwd = temporaryFolder(t);
  // The caches of the build that is under test: its tools, and what it has compiled.
  const env = { ...process.env, XDG_CACHE_HOME: path.resolve(process.env.EDDY_PREFIX, '../..') };
  execFileSync('git', ['clone', '--quiet', pathToFileURL(path.resolve(__dirname, '../..')).href, 'clone'], { cwd });
  execFileSync('clone/dev', ['install', 'prefix'], { cwd, env, stdio: 'pipe' });
  assert.equal(execFileSync('prefix/bin/eddy', ['-p', '6 * 7'], { cwd, env: {}, encoding: 'utf8' }), '42\n');
});
