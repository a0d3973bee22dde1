const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { needs, run, temporaryFolder } = require('../support/index.js');

const MARKUP = '</script><img src=x onerror=document.body.remove()>';

test('the page draws its charts in a browser, and names stay text', needs('chromium'), (t) => {
  const code = `const work = { ${JSON.stringify(MARKUP)}() { let n = 0; for (let i = 0; i < 6e8; i++) n ^= i; return n; } };
    Object.values(work).forEach((each) => setTimeout(each, 100));`;
  const folder = temporaryFolder(t, { 'app.js': code });
  run([`--doctor-report=${folder}/report.html`, '--doctor=30', `${folder}/app.js`]);
  assert.doesNotMatch(fs.readFileSync(`${folder}/report.html`, 'utf8'), /<(script|link)[^>]* (src|href)=/);
  const offline = ['--host-resolver-rules=MAP * ~NOTFOUND', '--disable-background-networking'];
  const flags = ['--headless', '--no-sandbox', '--disable-gpu', `--user-data-dir=${folder}/profile`, ...offline];
  const dom = execFileSync(
    'chromium',
    [...flags, '--virtual-time-budget=2000', '--dump-dom', `file://${folder}/report.html`],
    {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  const drawn = dom.slice(dom.lastIndexOf('<main'));
  assert.equal(drawn.match(/<canvas/g).length, 3);
  assert.match(drawn, /<h3[^>]*>blocked loop: /);
  assert.match(drawn, /<title>&lt;\/script&gt;&lt;img/);
  assert.doesNotMatch(drawn, /<img/);
});

test('SIGINT writes the page too', async (t) => {
  const page = `${temporaryFolder(t)}/report.html`;
  const child = spawn(process.execPath, [
    `--doctor-report=${page}`,
    '-e',
    "console.log('up'); setInterval(() => {}, 1e3)",
  ]);
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
  assert.match(fs.readFileSync(page, 'utf8'), /<title>Eddy doctor/);
});
