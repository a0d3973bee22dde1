const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { answer, connect } = require('./support');

const SERVER = `
  const server = require('node:http2').createServer((request, response) => {
    response.flushHeaders();
    request.pipe(response);
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;

test('with --drain, SIGTERM sends GOAWAY, finishes open streams and exits cleanly', async (t) => {
  const child = spawn(process.execPath, ['--drain', '-e', SERVER], { stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  const client = connect(t, `http://127.0.0.1:${Number(await once(child.stdout, 'data'))}`);
  const request = client.request({ ':method': 'POST' });
  await once(request, 'response');
  child.kill('SIGTERM');
  assert.deepEqual((await once(client, 'goaway')).slice(0, 2), [0, 2 ** 31 - 1]);
  assert.equal(`${(await answer(request.end('late'))).body}`, 'late');
  assert.deepEqual(await exited, [0, null]);
});
