// A handler that reads files synchronously. Run it with `eddy --doctor`.
const fs = require('node:fs');

function readTemplates() {
  for (let i = 0; i < 100_000; i++) fs.readFileSync(__filename);
}

setTimeout(readTemplates, 50);
