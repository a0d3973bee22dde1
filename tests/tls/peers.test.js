// Against clients and servers that others wrote.
const assert = require('node:assert/strict');
const { execFile, spawn } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const https = require('node:https');
const path = require('node:path');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');
const { promisify } = require('node:util');
const { needs, temporaryFolder } = require('../support/index.js');
const { authority, folder, issue, localhost, openssl } = require('./certificates.js');
const { identity, listen } = require('./support.js');

const alice = issue('alice', { issuer: authority });
const body = randomBytes(3 << 20);

async function output(program, args, input) {
  const running = promisify(execFile)(program, args, { encoding: 'buffer', maxBuffer: 1 << 24 });
  running.child.stdin.on('error', () => {}).end(input);
  return (await running).stdout;
}

const sClient = async (port, ...args) =>
  `${await output('openssl', ['s_client', '-connect', `127.0.0.1:${port}`, '-CAfile', authority.certFile, '-ign_eof', ...args])}`;

for (const version of ['1.2', '1.3']) {
  test(`curl uploads and downloads over TLS ${version}, with a certificate`, needs('curl'), async (t) => {
    const settings = { ...identity(), ca: authority.cert, requestCert: true };
    const server = https.createServer(settings, async (request, response) => response.end(await buffer(request)));
    const { port } = await listen(t, server);
    const credentials = ['--cacert', authority.certFile, '--cert', alice.certFile, '--key', alice.keyFile];
    const args = ['-sS', '--noproxy', '*', '--tls-max', version, ...credentials, '--data-binary', '@-'];
    assert.ok((await output('curl', [...args, `https://127.0.0.1:${port}/`], body)).equals(body));
  });

  test(`s_client negotiates and resumes TLS ${version}`, async (t) => {
    const greet = (socket) => socket.end(`hello ${socket.servername}\n`);
    const { port } = await listen(t, tls.createServer({ ...identity(), ALPNProtocols: ['chat'] }, greet));
    const saved = path.join(temporaryFolder(t), 'session');
    const args = [`-tls${version.replace('.', '_')}`, '-servername', 'localhost', '-alpn', 'smtp,chat'];
    const first = await sClient(port, ...args, '-sess_out', saved);
    for (const line of [/^New, /m, /ALPN protocol: chat/, /return code: 0/, /hello localhost/])
      assert.match(first, line);
    assert.match(await sClient(port, ...args, '-sess_in', saved), /^Reused, /m);
  });
}

test('a stapled OCSP response reaches s_client and our own client', async (t) => {
  fs.writeFileSync(path.join(folder, 'index.txt'), '');
  const roles = '-CA authority.pem -rsigner authority.pem -rkey authority.key -issuer authority.pem -cert server.pem';
  openssl(`ocsp -index index.txt ${roles} -no_nonce -ndays 1 -respout status.der`);
  const status = fs.readFileSync(path.join(folder, 'status.der'));
  const server = tls.createServer({ ...identity(), ca: authority.cert }, (socket) => socket.end());
  server.on('OCSPRequest', (_certificate, _issuer, answer) => answer(null, status));
  const options = await listen(t, server);
  assert.match(await sClient(options.port, '-status'), /OCSP Response Status: successful/);
  assert.deepEqual(await once(tls.connect({ ...options, requestOCSP: true }).resume(), 'OCSPResponse'), [status]);
});

test('https fetches from nginx, with a certificate', needs('nginx'), async (t) => {
  const root = temporaryFolder(t, { 'site/file': body });
  const socketPath = path.join(root, 'socket');
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${root}/${name};`,
  );
  const settings = `daemon off; master_process off; pid ${root}/pid; error_log stderr notice; events {}
    http { access_log off; ${temporary.join(' ')}
      server { listen unix:${socketPath} ssl; root ${root}/site; ssl_protocols TLSv1.2 TLSv1.3;
        ssl_certificate ${localhost.certFile}; ssl_certificate_key ${localhost.keyFile};
        ssl_client_certificate ${authority.certFile}; ssl_verify_client on; } }`;
  fs.writeFileSync(path.join(root, 'nginx.conf'), settings);
  const nginx = spawn('nginx', ['-e', 'stderr', '-c', path.join(root, 'nginx.conf')]);
  t.after(() => nginx.kill());
  const [firstWords] = await once(nginx.stderr, 'data'); // It listens before it logs.
  assert.match(`${firstWords}`, /\[notice]/);
  for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
    const options = { socketPath, path: '/file', ca: authority.cert, ...identity(alice), maxVersion, agent: false };
    const [response] = await once(https.get(options), 'response');
    assert.equal(response.socket.getProtocol(), maxVersion);
    assert.ok((await buffer(response)).equals(body));
  }
});
