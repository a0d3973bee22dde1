// ioredis, with 50 commands under way, against a server on a Unix socket.
const assert = require('node:assert');
const { spawn } = require('node:child_process');
const Redis = require('ioredis');
const path = `${require('../support/scratch.cjs').folder}/redis.sock`;
const server = spawn('redis-server', ['--port', '0', '--unixsocket', path, '--save', ''], { stdio: 'ignore' });
process.on('exit', () => server.kill());
const redis = new Redis({ path }).on('error', () => {});
async function work(_, id) {
  for (let i = 0; i < 500; i++) {
    await redis.set(`key${id}`, i);
    assert.strictEqual(await redis.get(`key${id}`), String(i));
  }
}
redis.once('ready', () =>
  require('./measure.cjs')(() => Promise.all(Array.from({ length: 50 }, work)).then(() => 50_000)).then(process.exit),
);
