// The server, as other people's clients see it.
const assert = require('node:assert/strict');
const { execFile, execFileSync } = require('node:child_process');
const fs = require('node:fs');
const http2 = require('node:http2');
const path = require('node:path');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { needs, temporaryFolder } = require('../support');
const { answer, connect, listen } = require('./support');

const output = async (program, ...args) => (await promisify(execFile)(program, args, { timeout: 60_000 })).stdout;

async function describeRequest(request, response) {
  const size = Buffer.concat(await request.toArray()).length;
  response.end(`${request.httpVersion} ${request.method} ${size}`);
}

function certificate(t) {
  const folder = temporaryFolder(t);
  const words =
    'req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert';
  execFileSync('openssl', words.split(' '), { cwd: folder, stdio: 'pipe' });
  const [key, cert] = ['key', 'cert'].map((name) => fs.readFileSync(path.join(folder, name)));
  return { key, cert, file: path.join(folder, 'cert') };
}

test('nghttp uploads a body, with padding and a small window', needs('nghttp'), async (t) => {
  const paddingStrategy = http2.constants.PADDING_STRATEGY_MAX;
  const url = await listen(t, http2.createServer({ paddingStrategy }, describeRequest));
  const file = path.join(temporaryFolder(t, { body: Buffer.alloc(300_000) }), 'body');
  assert.equal(await output('nghttp', '--padding=50', '--window-bits=10', `--data=${file}`, url), '2.0 POST 300000');
});

test('h2load gets every response', needs('h2load'), async (t) => {
  const url = await listen(t, http2.createServer(describeRequest));
  assert.match(await output('h2load', '-n2000', '-c4', '-m32', url), /2000 succeeded, 0 failed/);
});

test('over TLS, curl gets the version that it asks for', needs('curl', 'openssl'), async (t) => {
  const { key, cert, file } = certificate(t);
  const url = await listen(t, http2.createSecureServer({ key, cert, allowHTTP1: true }, describeRequest), 'https');
  const curl = (version) => output('curl', '-sS', '--noproxy', '*', '--cacert', file, version, '-d', 'abc', url);
  assert.equal(await curl('--http2'), '2.0 POST 3');
  assert.equal(await curl('--http1.1'), '1.1 POST 3');
});

test('the client verifies the certificate', needs('openssl'), async (t) => {
  const { key, cert } = certificate(t);
  const url = await listen(t, http2.createSecureServer({ key, cert }, describeRequest), 'https');
  const client = connect(t, url, { ca: cert });
  assert.equal(`${(await answer(client.request())).body}`, '2.0 GET 0');
  assert.equal(client.alpnProtocol, 'h2');
  await assert.rejects(answer(connect(t, url).request()), ({ cause }) => cause.code === 'DEPTH_ZERO_SELF_SIGNED_CERT');
});
