// Certificates that openssl makes afresh for each run.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'eddy-certificates-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));

function openssl(command, ...more) {
  return execFileSync('openssl', [...command.split(' '), ...more], { cwd: folder, stdio: 'pipe' });
}

/** Self-signed unless there is an issuer. With negative `days` it has already expired. */
function issue(name, { issuer, altNames = 'DNS:localhost,IP:127.0.0.1', days = 2, isAuthority = false } = {}) {
  const extensions = isAuthority ? 'basicConstraints=critical,CA:true' : `subjectAltName=${altNames}`;
  fs.writeFileSync(path.join(folder, `${name}.ext`), extensions);
  openssl(
    `req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key -out ${name}.csr -subj /CN=${name}`,
  );
  const signer = issuer ? `-CA ${issuer.name}.pem -CAkey ${issuer.name}.key` : `-key ${name}.key`;
  openssl(`x509 -req -in ${name}.csr ${signer} -days ${days} -extfile ${name}.ext -out ${name}.pem`);
  const [keyFile, certFile] = ['key', 'pem'].map((ending) => path.join(folder, `${name}.${ending}`));
  return { name, keyFile, certFile, key: fs.readFileSync(keyFile, 'utf8'), cert: fs.readFileSync(certFile, 'utf8') };
}

const authority = issue('authority', { isAuthority: true });
const localhost = issue('server', { issuer: authority });

module.exports = { folder, openssl, issue, authority, localhost };
