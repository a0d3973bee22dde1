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

/** Only the `ca` command takes dates in every version of openssl. */
function backdate(issuer, files) {
  const settings = '[ca]\ndatabase=issued.txt\nnew_certs_dir=.\nrand_serial=yes\ndefault_md=sha256\npolicy=names\n';
  fs.writeFileSync(path.join(folder, 'ca.cnf'), `${settings}[names]\ncommonName=supplied\n`);
  fs.writeFileSync(path.join(folder, 'issued.txt'), '');
  const signer = `-config ca.cnf -name ca -cert ${issuer.name}.pem -keyfile ${issuer.name}.key`;
  openssl(`ca -batch -notext ${signer} ${files} -startdate 20200101000000Z -enddate 20200102000000Z`);
}

/** Self-signed unless there is an issuer. */
function issue(name, { issuer, altNames = 'DNS:localhost,IP:127.0.0.1', isExpired = false, isAuthority = false } = {}) {
  const extensions = isAuthority ? 'basicConstraints=critical,CA:true' : `subjectAltName=${altNames}`;
  fs.writeFileSync(path.join(folder, `${name}.ext`), extensions);
  openssl(
    `req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key -out ${name}.csr -subj /CN=${name}`,
  );
  const signer = issuer ? `-CA ${issuer.name}.pem -CAkey ${issuer.name}.key` : `-key ${name}.key`;
  const files = `-in ${name}.csr -extfile ${name}.ext -out ${name}.pem`;
  if (isExpired) backdate(issuer, files);
  else openssl(`x509 -req ${files} ${signer} -days 2`);
  const [keyFile, certFile] = ['key', 'pem'].map((ending) => path.join(folder, `${name}.${ending}`));
  return { name, keyFile, certFile, key: fs.readFileSync(keyFile, 'utf8'), cert: fs.readFileSync(certFile, 'utf8') };
}

const authority = issue('authority', { isAuthority: true });
const localhost = issue('server', { issuer: authority });

module.exports = { folder, openssl, issue, authority, localhost };
