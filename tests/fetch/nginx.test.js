const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { needs, temporaryFolder } = require('../support');
const { listen } = require('./support');

test('fetch follows a redirect of nginx to a compressed file, and asks for a range', needs('nginx'), async (t) => {
  const page = '<p>some text</p>\n'.repeat(50_000);
  const root = temporaryFolder(t, { 'site/index.html': page });
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${root}/${name};`,
  );
  const settings = `daemon off; master_process off; pid ${root}/pid; error_log stderr notice; events {}
    http { access_log off; gzip on; absolute_redirect off; ${temporary.join(' ')} server { listen unix:${root}/socket; root ${root}; } }`;
  fs.writeFileSync(`${root}/nginx.conf`, settings);
  const nginx = spawn('nginx', ['-e', 'stderr', '-c', `${root}/nginx.conf`]);
  t.after(() => nginx.kill());
  await once(nginx.stderr, 'data'); // It listens before it logs.
  // nginx cannot choose a free port, so one is relayed to its socket.
  const origin = await listen(
    t,
    net.createServer((socket) => socket.pipe(net.connect(`${root}/socket`).on('error', () => {})).pipe(socket)),
  );

  const response = await fetch(`${origin}/site`);
  assert.deepEqual(
    [response.url, response.redirected, response.headers.get('content-encoding')],
    [`${origin}/site/`, true, 'gzip'],
  );
  assert.ok((await response.text()) === page);
  assert.equal(await (await fetch(response.url, { headers: { range: 'bytes=3-6' } })).text(), 'some');
});
