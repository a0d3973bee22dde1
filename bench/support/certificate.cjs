// A throwaway key and certificate for localhost, in one PEM text.
const { execFileSync } = require('node:child_process');
const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=localhost';
module.exports = execFileSync('openssl', [...request.split(' '), '-addext', 'subjectAltName=DNS:localhost'], {
  encoding: 'utf8',
  stdio: ['ignore', 'pipe', 'ignore'],
});
