// More slow hashes at once than there are cores. Run it with `eddy --doctor`.
const crypto = require('node:crypto');
const os = require('node:os');

function hashPassword(password) {
  crypto.pbkdf2(password, 'salt', 200_000, 64, 'sha512', () => {});
}

for (let i = 0; i < 12 * os.availableParallelism(); i++) hashPassword(`secret ${i}`);
