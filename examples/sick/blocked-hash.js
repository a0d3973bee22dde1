// A login that hashes on the thread of the loop. Run it with `eddy --doctor`.
const crypto = require('node:crypto');

function checkPassword(password) {
  return crypto.pbkdf2Sync(password, 'salt', 2_000_000, 64, 'sha512');
}

setTimeout(checkPassword, 50, 'secret');
