// A child writes lines into a pipe, by console.log and then by process.stdout.write.
const assert = require('node:assert');
const { spawn } = require('node:child_process');

const lines = 100_000;

if (process.argv[2] === 'child') {
  for (let i = 0; i < lines; i++) console.log('GET /orders/12345', 200);
  for (let i = 0; i < lines; i++) process.stdout.write('GET /orders/12345 200\n');
} else {
  require('./measure.cjs')(async () => {
    let size = 0;
    for await (const chunk of spawn(process.execPath, [__filename, 'child']).stdout) size += chunk.length;
    assert.strictEqual(size, lines * 44);
    return lines * 2;
  });
}
