// Drives the inspector with a DevTools-protocol client that nobody here wrote.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const { json } = require('node:stream/consumers');
const { test } = require('node:test');
const connect = require('chrome-remote-interface');
const { temporaryFolder } = require('../support/index.js');

async function inspect(t, flag, name, code) {
  const file = `${temporaryFolder(t, { [name]: code })}/${name}`;
  const child = spawn(process.execPath, [`${flag}=0`, file]);
  t.after(() => child.kill('SIGKILL'));
  const url = new URL(/ws:\S+/.exec(await once(child.stderr, 'data'))[0]);
  return { child, file, url };
}

const attach = (url) => connect({ target: url.href, local: true });

for (const name of ['app.cjs', 'app.mjs']) {
  test(`${name}: a client attaches, breaks, steps, evaluates and hears the console`, async (t) => {
    const code = 'const a = 20;\nfunction add(b) {\n  const sum = a + b;\n  return sum;\n}\nconsole.log(add(22));\n';
    const { child, file, url } = await inspect(t, '--inspect-brk', name, code);
    const client = await attach(url);
    const { Debugger, Runtime } = client;
    const after = async (command) =>
      (await Promise.all([once(client, 'Debugger.paused'), command()]))[0][0].callFrames[0];
    await Promise.all([Debugger.enable(), Runtime.enable()]);
    assert.equal((await after(Runtime.runIfWaitingForDebugger)).location.lineNumber, 0);
    await Debugger.setBreakpointByUrl({ url: `file://${file}`, lineNumber: 2 });
    assert.equal((await after(Debugger.resume)).functionName, 'add');
    const { callFrameId, location } = await after(Debugger.stepOver);
    assert.equal(location.lineNumber, 3);
    assert.equal((await Debugger.evaluateOnCallFrame({ callFrameId, expression: 'sum' })).result.value, 42);
    const [[logged]] = await Promise.all([once(client, 'Runtime.consoleAPICalled'), Debugger.resume()]);
    assert.equal(logged.args[0].value, 42);
    const exited = once(child, 'exit');
    await client.close();
    assert.deepEqual(await exited, [0, null]);
  });
}

test('a client profiles a program that never yields', async (t) => {
  const { child, url } = await inspect(
    t,
    '--inspect',
    'app.js',
    "function spin() { console.log('in'); for (;;) globalThis.turns = (globalThis.turns ?? 0) + 1; }\nspin();",
  );
  await once(child.stdout, 'data');
  const client = await attach(url);
  await client.Profiler.enable();
  await client.Profiler.start();
  const expression = 'globalThis.turns';
  const first = (await client.Runtime.evaluate({ expression })).result.value;
  while ((await client.Runtime.evaluate({ expression })).result.value < first + 2e7);
  const { profile } = await client.Profiler.stop();
  assert.ok(profile.nodes.some(({ callFrame }) => callFrame.url.endsWith('/app.js')));
  await client.close();
});

test('it listens on loopback, checks the Host header, and needs the whole path', async (t) => {
  const { url } = await inspect(t, '--inspect', 'app.js', 'setInterval(() => {}, 1000);');
  assert.equal(url.hostname, '127.0.0.1');
  const get = async (headers) => (await once(http.get(`http://${url.host}/json/list`, { headers }), 'response'))[0];
  assert.equal((await json(await get({})))[0].webSocketDebuggerUrl, url.href);
  assert.equal((await get({ host: 'rebound.example' })).resume().statusCode, 400);
  await assert.rejects(attach(new URL(url.href.slice(0, -1))));
});

test('a client that comes late is shown the scripts that ran before it', async (t) => {
  const code = `require('node:vm').runInNewContext('globalThis.kept = () => 1', (globalThis.box = {}), 'boxed.js');
    setInterval(() => require('node:inspector').url() ?? require('node:inspector').open(), 1);`;
  const { file, url } = await inspect(t, '--inspect-port', 'app.js', code);
  const client = await attach(url);
  const ids = new Map();
  client.on('Debugger.scriptParsed', (script) => ids.set(script.url, script.scriptId));
  await client.Debugger.enable();
  assert.ok(ids.has('boxed.js'));
  assert.equal((await client.Debugger.getScriptSource({ scriptId: ids.get(`file://${file}`) })).scriptSource, code);
  await client.close();
});
