const assert = require('node:assert/strict');
const { once } = require('node:events');
const http2 = require('node:http2');
const net = require('node:net');
const { test } = require('node:test');
const { run } = require('../support/index.js');
const { readAll, start } = require('./support.js');

// It answers only when told to, and has a timer that would keep it alive for ever.
function main() {
  const answer = (target) => {
    process.once('message', () => target.end('answer'));
    process.send('asked');
  };
  const { KIND, CLOSES } = process.env;
  if (CLOSES) process.on('SIGTERM', () => server.close());
  const server = require(KIND).createServer((first, response) =>
    first.url === '/now' ? response.end('now') : answer(response ?? first),
  );
  server.listen(0, '127.0.0.1', () => process.send(server.address().port));
  const watch = setInterval(() => server.listening || process.send('draining', () => clearInterval(watch)), 5);
  setInterval(() => {}, 1000);
}

async function startServer(t, KIND, flag = '--drain', CLOSES = '') {
  const child = start(t, main, [flag], {
    env: { ...process.env, KIND, CLOSES },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const [port] = await once(child, 'message');
  const terminate = async () => {
    child.kill('SIGTERM');
    await once(child, 'message');
  };
  return { child, port, terminate, exit: once(child, 'exit') };
}

test('a TCP server stops accepting, keeps its connections, and then exits 0', async (t) => {
  const { child, port, terminate, exit } = await startServer(t, 'net');
  const answer = readAll(net.connect(port, '127.0.0.1'));
  await once(child, 'message');
  await terminate();
  assert.equal((await once(net.connect(port, '127.0.0.1'), 'error'))[0].code, 'ECONNREFUSED');
  child.send('answer');
  assert.equal(await answer, 'answer');
  assert.deepEqual(await exit, [0, null]);
});

test('HTTP finishes an open request with Connection: close', async (t) => {
  const { child, port, terminate, exit } = await startServer(t, 'http');
  const socket = net.connect(port, '127.0.0.1');
  socket.write('GET / HTTP/1.1\r\nHost: a\r\n\r\n');
  await once(child, 'message');
  await terminate();
  child.send('answer');
  assert.match(await readAll(socket), /^HTTP\/1.1 200 .*Connection: close\r\n.*answer$/s);
  assert.deepEqual(await exit, [0, null]);
});

for (const closes of ['', 'even if the program closes the server']) {
  test(`an idle HTTP connection may still send a request before it is closed ${closes}`, async (t) => {
    const { port, terminate, exit } = await startServer(t, 'http', '--drain', closes);
    const request = 'GET /now HTTP/1.1\r\nHost: a\r\n\r\n';
    const [late, quiet, mute] = [0, 1, 2].map(() => net.connect(port, '127.0.0.1'));
    await Promise.all([late, quiet].map((socket) => socket.write(request) && once(socket, 'data')));
    await terminate();
    late.write(request);
    const answers = await Promise.all([late, quiet, mute].map(readAll));
    assert.match(answers[0], /Connection: close\r\n.*now$/s);
    assert.deepEqual(answers.slice(1), ['', '']);
    assert.deepEqual(await exit, [0, null]);
  });
}

test('HTTP/2 sends GOAWAY and finishes its streams', async (t) => {
  const { child, port, terminate, exit } = await startServer(t, 'http2');
  const session = http2.connect(`http://127.0.0.1:${port}`);
  const answer = readAll(session.request().end());
  await once(child, 'message');
  const [[code]] = await Promise.all([once(session, 'goaway'), terminate()]);
  assert.equal(code, 0);
  child.send('answer');
  assert.equal(await answer, 'answer');
  assert.deepEqual(await exit, [0, null]);
});

test('at the deadline it says what it cut', async (t) => {
  const { child, port, exit } = await startServer(t, 'net', '--drain=0.05');
  net.connect(port, '127.0.0.1').resume();
  await once(child, 'message');
  child.kill('SIGTERM');
  assert.equal(await readAll(child.stderr), `eddy: --drain: cut 1 connection on port ${port} after 0.05 s\n`);
  assert.deepEqual(await exit, [1, null]);
});

test("the program's own handler runs to its end, and may close the server itself", () => {
  function program() {
    const server = require('node:http').createServer();
    server.listen(0, '127.0.0.1', () => process.kill(process.pid));
    process.on('SIGTERM', () => server.close((error) => setTimeout(console.log, 20, 'cleaned up', error)));
  }
  const { status, stdout } = run(['--drain', '-e', `(${program})()`]);
  assert.deepEqual([status, stdout], [0, 'cleaned up undefined\n']);
});

test('a deadline that is no number is refused', () => {
  const { status, stderr } = run(['--drain=soon', '-e', '0']);
  assert.deepEqual([status, stderr], [9, "eddy: --drain takes a number of seconds, not 'soon'\n"]);
});
