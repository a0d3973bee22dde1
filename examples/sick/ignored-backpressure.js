// An export that writes without waiting for 'drain'. Run it with `eddy --doctor`.
const fs = require('node:fs');
const os = require('node:os');

function exportRows(output) {
  for (let i = 0; i < 10_000; i++) output.write(`${'row,'.repeat(250)}\n`);
  output.end();
}

exportRows(fs.createWriteStream(os.devNull));
