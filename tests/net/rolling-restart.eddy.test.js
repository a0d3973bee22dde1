const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { needs, temporaryFolder } = require('../support/index.js');
const { readAll, start } = require('./support.js');

const RESTARTS = 20;

// It reports once it has served some of the load, so that each restart falls in the midst of it.
function main() {
  let served = 0;
  const server = require('node:http').createServer((_request, response) => {
    setTimeout(() => response.end('ok'), 2);
    if (++served === 100) console.log('serving');
  });
  server.listen(Number(process.env.PORT), '127.0.0.1');
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  for (const server of servers) server.close();
  return ports;
}

async function untilListening(port) {
  for (;;) {
    const socket = net.connect(port, '127.0.0.1');
    const isUp = await once(socket, 'connect').then(Boolean, () => false);
    socket.destroy();
    if (isUp) return;
  }
}

// nginx does not send a POST twice, so one that an instance took and dropped shows as an error.
const configuration = (front, backs) => `
  daemon off; master_process off; pid pid; error_log stderr emerg;
  events {}
  http {
    access_log off;
    ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`).join(' ')}
    upstream eddy { ${backs.map((port) => `server 127.0.0.1:${port} max_fails=0;`).join(' ')} keepalive 16; }
    server {
      listen 127.0.0.1:${front};
      location / { proxy_pass http://eddy; proxy_http_version 1.1; proxy_set_header Connection ""; }
    }
  }`;

test(`${RESTARTS} rolling restarts of two instances behind nginx fail no request`, needs('nginx', 'wrk'), async (t) => {
  const [front, ...backs] = await freePorts(3);
  const folder = temporaryFolder(t, {
    'nginx.conf': configuration(front, backs),
    'post.lua': 'wrk.method = "POST"\nwrk.body = "x"',
  });
  const startInstance = (PORT) => start(t, main, ['--drain'], { env: { ...process.env, PORT } });
  const instances = backs.map(startInstance);
  const nginx = spawn('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
  t.after(() => nginx.kill('SIGKILL'));
  await Promise.all([front, ...backs].map(untilListening));
  const wrk = spawn('wrk', [
    '-t1',
    '-c8',
    '-d120s',
    '--timeout=30s',
    '-s',
    `${folder}/post.lua`,
    `http://127.0.0.1:${front}/`,
  ]);
  t.after(() => wrk.kill('SIGKILL'));
  await Promise.all(instances.map(({ stdout }) => once(stdout, 'data')));

  for (let restart = 0; restart < RESTARTS; restart++) {
    const i = restart % 2;
    instances[i].kill('SIGTERM');
    assert.deepEqual(await once(instances[i], 'exit'), [0, null]);
    instances[i] = startInstance(backs[i]);
    await once(instances[i].stdout, 'data');
  }

  wrk.kill('SIGINT');
  const report = await readAll(wrk.stdout);
  assert.ok(Number(/(\d+) requests in/.exec(report)[1]) >= RESTARTS * 100, report);
  assert.doesNotMatch(report, /Non-2xx|Socket errors/);
});
