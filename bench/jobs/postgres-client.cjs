// pg, reading 100 rows a query on 4 connections, from a server on a Unix socket.
const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { Pool } = require('pg');
const { folder } = require('../support/scratch.cjs');
const bin = `/usr/lib/postgresql/${fs.readdirSync('/usr/lib/postgresql').at(-1)}/bin`;
const user = process.getuid() === 0 ? ['setpriv', '--reuid=65534'] : ['env']; // It refuses to run as root.
const run = (program, ...args) =>
  execFileSync(user[0], [...user.slice(1), `${bin}/${program}`, '-D', `${folder}/data`, ...args], {
    cwd: folder,
    stdio: 'ignore',
  });
fs.chmodSync(folder, 0o777);
run('initdb', '--no-sync', '-U', 'bench');
run('pg_ctl', '-o', `-c listen_addresses= -k ${folder}`, 'start');
process.prependListener('exit', () => run('pg_ctl', '-m', 'immediate', 'stop'));
const pool = new Pool({ host: folder, user: 'bench', database: 'postgres', max: 4 }).on('error', () => {});
async function work() {
  for (let i = 0; i < 1000; i++) {
    const { rows } = await pool.query("select n, 'name ' || n as name from generate_series(1, $1::int) n", [100]);
    assert.strictEqual(rows[99].name, 'name 100');
  }
}
require('./measure.cjs')(() => Promise.all(Array.from({ length: 4 }, work)).then(() => 4000)).then(process.exit);
