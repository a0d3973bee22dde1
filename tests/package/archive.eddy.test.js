const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { needs, temporaryFolder } = require('../support');

const root = path.resolve(__dirname, '../..');
const runProgram = (file, args, options) =>
  execFileSync(file, args, { encoding: 'utf8', stdio: 'pipe', ...options }).trim();

async function serveAndFetch() {
  const https = require('node:https');
  const { once } = require('node:events');
  const { readFileSync } = require('node:fs');
  const ask = async (name) => {
    const identity = { key: readFileSync(`${name}.key`), cert: readFileSync(`${name}.pem`) };
    const server = https.createServer(identity, (_, response) => response.end('served')).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const [response] = await once(https.get(`https://127.0.0.1:${server.address().port}`), 'response');
    return `${await response.toArray()}`;
  };
  const untrusted = await ask('stranger').catch((error) => error.code);
  console.log(await ask('trusted'), untrusted, new Intl.NumberFormat('de').format(1234.5));
  process.exit();
}

test(
  'the archive runs anywhere, with nothing of the build, and trusts what the system does',
  needs('unshare', 'openssl', 'patchelf'),
  (t) => {
    const cwd = temporaryFolder(t, { 'main.js': `(${serveAndFetch})()` });
    const archive = runProgram(`${root}/tools/package.sh`, ['archive', cwd]);
    fs.mkdirSync(`${cwd}/some where`);
    runProgram('tar', ['-xf', archive, '-C', 'some where', '--strip-components=1'], { cwd });
    const index = fs.readFileSync(`${cwd}/some where/share/eddy/licenses/INDEX`, 'utf8');
    for (const name of ['nodejs', 'openssl', 'libuv', 'icu', 'amaro']) {
      assert.match(index, new RegExp(`^${name} `, 'm'));
      assert.notDeepEqual(fs.readdirSync(`${cwd}/some where/share/eddy/licenses/${name}`), []);
    }

    for (const name of ['trusted', 'stranger']) {
      const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=${name} -addext subjectAltName=IP:127.0.0.1`;
      runProgram('openssl', [...request.split(' '), '-keyout', `${name}.key`, '-out', `${name}.pem`], { cwd });
    }
    // These mounts exist only in the new namespace.
    const script = `for hidden in "$1" "$2" /etc/ssl; do mount -t tmpfs none "$hidden"; done
    /bin/mkdir /etc/ssl/certs
    /bin/cp trusted.pem /etc/ssl/certs/ca-certificates.crt
    exec /usr/bin/env -i 'some where/bin/eddy' main.js`;
    const args = ['--map-root-user', '--mount', 'sh', '-ec', script, 'sh', root, process.env.EDDY_PREFIX];
    assert.equal(runProgram('unshare', args, { cwd }), 'served DEPTH_ZERO_SELF_SIGNED_CERT 1.234,5');
  },
);

test('installing again replaces Eddy and keeps its neighbours', needs('patchelf'), (t) => {
  const prefix = temporaryFolder(t, { 'bin/other': '', 'bin/eddy': 'old', 'lib/eddy/stale.so': '' });
  assert.equal(runProgram(`${root}/tools/package.sh`, ['install', prefix]), `${prefix}/bin/eddy`);
  assert.deepEqual(fs.readdirSync(`${prefix}/bin`), ['eddy', 'other']);
  assert.ok(!fs.existsSync(`${prefix}/lib/eddy/stale.so`));
  assert.equal(runProgram(`${prefix}/bin/eddy`, ['-p', '6 * 7'], { env: {} }), '42');
});
