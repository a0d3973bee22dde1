const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { json, text } = require('node:stream/consumers');
const { test } = require('node:test');
const { run, temporaryFolder } = require('../support/index.js');

const example = (name) => path.join(__dirname, '../../examples', name);

async function start(t, name, ...args) {
  const child = spawn(process.execPath, [example(name), ...args], { env: { ...process.env, PORT: '0' } });
  t.after(() => child.kill());
  const [line] = await once(child.stdout, 'data');
  return { url: /http:\S+/.exec(line)[0], child };
}

test('the hello server answers', async (t) => {
  const { url } = await start(t, 'hello-http.js');
  const [response] = await once(http.get(url), 'response');
  assert.equal(response.headers['content-type'], 'text/plain');
  assert.equal(await text(response), 'Hello from Eddy\n');
});

test('callbacks run in the order of their numbers', () => {
  const { stdout } = run([example('callback-order.js')]);
  assert.deepEqual(stdout.match(/^\d/gm), ['1', '2', '3', '4', '5', '6']);
});

test('an upload arrives whole, and waits for the disk on the way', async (t) => {
  const { url } = await start(t, 'upload.js', temporaryFolder(t));
  const body = Buffer.alloc(32 << 20, 'eddy!');
  const [response] = await once(http.request(url, { method: 'PUT' }).end(body), 'response');
  const { file, bytes, waits } = await json(response);
  assert.equal(bytes, body.length);
  assert.ok(waits > 0);
  assert.ok(fs.readFileSync(file).equals(body));
});

test('an upload that is cut short is reported', async (t) => {
  const { url, child } = await start(t, 'upload.js', temporaryFolder(t));
  const request = http.request(url, { method: 'PUT', headers: { 'Content-Length': 100 } }).on('error', () => {});
  request.write('some', () => request.destroy());
  assert.match(`${await once(child.stderr, 'data')}`, /Upload failed: aborted/);
});
