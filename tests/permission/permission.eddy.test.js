const assert = require('node:assert/strict');
const { execFile, execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { needs, run, temporaryFolder } = require('../support');

const DENIED = 'ERR_ACCESS_DENIED';

/** A folder "in" to grant, beside one "out" that its links lead to. */
function layOut(t) {
  const cwd = temporaryFolder(t, {
    'in/file': 'inside',
    'in/sub/deep': 'deep',
    'out/secret': 'secret',
    'inner/file': '',
  });
  fs.symlinkSync(`${cwd}/out/secret`, `${cwd}/in/to-secret`);
  fs.symlinkSync('../out', `${cwd}/in/to-out`);
  fs.symlinkSync('../out/new', `${cwd}/in/dangling`);
  fs.symlinkSync(`${cwd}/in/sub`, `${cwd}/in/to-sub`);
  return cwd;
}

/** Runs each expression in turn under the flags, and gives its value or its error's code. */
async function outcomes(cwd, flags, expressions, under = []) {
  const code = `(async () => {
    const sh = (command) => child_process.spawnSync('sh', ['-c', command], { encoding: 'utf8' }).stdout;
    const reach = (...args) => events.once(net.connect(...args), 'connect').then(() => 'connected');
    const results = [];
    for (const each of ${JSON.stringify(expressions)}) results.push(await (async () => eval(each))().catch((error) => error.code ?? error.message));
    console.log(JSON.stringify(results));
    process.exit();
  })()`;
  const [file, ...args] = [...under, process.execPath, '--permission', ...flags, '-e', code];
  return JSON.parse((await promisify(execFile)(file, args, { cwd, timeout: 60_000 })).stdout);
}

async function expectOutcomes(cwd, flags, expected, under) {
  const results = await outcomes(cwd, flags, Object.keys(expected), under);
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((each, i) => [each, results[i]])), expected);
}

const FOLDER_FLAGS = ['--allow-read=in', '--allow-write=in'];
const FOLDER_CASES = {
  'fs.readFileSync("in/file", "utf8")': 'inside',
  'fs.promises.readFile("in/to-sub/deep", "utf8")': 'deep',
  'fs.readFileSync("in/missing")': 'ENOENT',
  'fs.statSync("in/file/")': 'ENOTDIR',
  'fs.mkdirSync("in/a/b", { recursive: true })': 'in/a',
  'fs.renameSync("in/sub/deep", "in/a/b/deep")': null,
  'fs.chmodSync("in/a/b/deep", 0o600)': null,
  'fs.readFileSync("inner/file")': DENIED,
  'fs.readFileSync("in/../out/secret")': DENIED,
  'fs.readFileSync("out/missing")': DENIED,
  'fs.readFileSync("in/to-secret")': DENIED,
  'fs.promises.readFile("in/to-out/secret")': DENIED,
  'fs.readdirSync("in/to-out/..")': DENIED,
  'fs.lstatSync("in/to-out/")': DENIED,
  'fs.writeFileSync("in/dangling", "")': DENIED,
  'fs.chmodSync("in/to-secret", 0)': DENIED,
  'fs.copyFileSync("in/to-secret", "in/copy")': DENIED,
  'fs.linkSync("out/secret", "in/hard")': DENIED,
  'fs.renameSync("out", "in/moved")': DENIED,
  'fs.watch("in/to-out")': DENIED,
  'require("./in/to-secret")': DENIED,
  'fs.lstatSync("in/to-secret").isSymbolicLink()': true,
  'fs.rmSync("in", { recursive: true })': null,
  'fs.mkdirSync("in/again", { recursive: true })': 'in',
};

test('a link or ".." in an allowed folder does not lead out of it', async (t) => {
  const cwd = layOut(t);
  await expectOutcomes(cwd, FOLDER_FLAGS, FOLDER_CASES);
  assert.deepEqual(fs.readdirSync(`${cwd}/out`), ['secret']);
});

test('the gate holds on a kernel without Landlock or openat2', needs('strace'), async (t) => {
  const calls = 'landlock_create_ruleset,openat2';
  const under = ['strace', '-f', '-o', '/dev/null', '-e', `trace=${calls}`, '-e', `inject=${calls}:error=ENOSYS`];
  await expectOutcomes(layOut(t), FOLDER_FLAGS, FOLDER_CASES, under);
});

test('a denial names the flag that would grant it', (t) => {
  const { stderr } = run(['--permission', '-e', 'fs.writeFileSync("file", "")'], { cwd: temporaryFolder(t) });
  assert.match(stderr, /Use --allow-fs-write to manage permissions/);
});

test('a descriptor carries the rights it was opened with', (t) =>
  expectOutcomes(layOut(t), ['--allow-read=.', '--allow-write=in'], {
    'fs.fchmodSync(fs.openSync("out/secret"), 0)': DENIED,
    'fs.futimesSync(fs.openSync("out/secret"), 0, 0)': DENIED,
    'fs.fchmodSync(fs.openSync("in/file", "r+"), 0o600)': null,
  }));

test('rights can be asked about and dropped', (t) =>
  expectOutcomes(layOut(t), ['--allow-read=in', '--allow-read=inner', '--allow-worker'], {
    'process.permission.has("fs.read", "in/file")': true,
    'process.permission.has("fs.read", "in/to-secret")': false,
    'process.permission.has("fs.read")': false,
    'process.permission.drop("fs.read", "in")': null,
    'fs.readFileSync("in/file")': DENIED,
    'fs.readdirSync("inner")': ['file'],
    'events.once(new worker_threads.Worker("fs.readFileSync(`in/file`)", { eval: true, execArgv: [] }), "exit")':
      DENIED,
    'process.permission.drop("worker")': null,
    'new worker_threads.Worker("", { eval: true })': DENIED,
    'process.execve("/bin/true")': DENIED,
  }));

test("a script needs no flag for itself, and its package's type still counts", (t) => {
  const files = { 'package.json': '{"type":"module"}', 'src/main.js': 'console.log(typeof require)' };
  assert.equal(run(['--permission', 'src/main.js'], { cwd: temporaryFolder(t, files) }).stdout, 'undefined\n');
});

test('flags that make no sense are refused', () => {
  assert.match(run(['--allow-net', '-e', '']).stderr, /--permission is required/);
  assert.match(run(['--permission', '--allow-net=', '-e', '0']).stderr, /requires an argument/);
  assert.match(run(['--permission', '--allow-net=http://localhost', '-e', '0']).stderr, /takes HOST\[:PORT\]/);
});

test('--allow-net limits where a program connects and listens', async (t) => {
  const cwd = temporaryFolder(t);
  const listen = async (...where) => {
    const server = net.createServer((socket) => socket.resume()).listen(...where);
    t.after(() => server.close());
    await once(server, 'listening');
    return server.address().port;
  };
  const [named, numbered, other] = [
    await listen(0, '127.0.0.1'),
    await listen(0, '127.0.0.1'),
    await listen(0, '127.0.0.1'),
  ];
  await listen(`${cwd}/open.sock`);
  await listen(`${cwd}/shut.sock`);
  await expectOutcomes(cwd, [`--allow-net=localhost:${named},127.0.0.1:${numbered},127.0.0.2,./open.sock`], {
    [`reach(${named}, "127.0.0.1")`]: DENIED,
    [`reach({ port: ${named}, host: "localhost", family: 4 })`]: 'connected',
    [`reach(${numbered}, "127.0.0.1")`]: 'connected',
    [`reach(${other}, "127.0.0.1")`]: DENIED,
    [`reach({ port: ${other}, host: "localhost", family: 4 })`]: DENIED,
    'reach("open.sock")': 'connected',
    'reach("shut.sock")': DENIED,
    'events.once(net.createServer().listen(0, "127.0.0.2"), "listening")': [],
    'events.once(net.createServer().listen(0, "127.0.0.3"), "listening")': DENIED,
    [`new Promise((done) => dgram.createSocket("udp4").send("x", ${other}, "127.0.0.1", (error) => done(error?.code)))`]:
      DENIED,
    [`process.permission.has("net", "127.0.0.1:${numbered}")`]: true,
    'process.permission.has("net")': false,
  });
});

const landlockVersion = Number(execFileSync('perl', ['-e', 'print syscall(444, 0, 0, 1)']));
const withLandlock = { skip: landlockVersion < 2 && 'needs Landlock' };

test('an allowed child is held to the file rules', withLandlock, async (t) => {
  const cwd = layOut(t);
  const eddy = (flags, code) =>
    `sh(${JSON.stringify(`${flags} '${process.execPath}' -p '${code}' 2>&1 | grep -m1 -oE 'inside|secret$|EACCES|${DENIED}'`)})`;
  await expectOutcomes(cwd, [...FOLDER_FLAGS, '--allow-write=out/log', '--allow-child-process'], {
    'sh("cat in/file out/secret in/to-secret")': 'inside',
    'sh("touch in/made out/made; ls in/made")': 'in/made\n',
    [eddy('', 'fs.readFileSync("in/file", "utf8")')]: 'inside\n',
    [eddy('', 'fs.readFileSync("out/secret", "utf8")')]: `${DENIED}\n`,
    [eddy('NODE_OPTIONS=', 'fs.readFileSync("out/secret", "utf8")')]: 'EACCES\n',
    'fs.writeFileSync("out/log", "")': null,
    'process.permission.drop("fs.read")': null,
    'sh("cat in/file")': '',
  });
  assert.deepEqual(fs.readdirSync(`${cwd}/out`), ['log', 'secret']);
});

test('a program that replaces the process is held to them too', withLandlock, (t) => {
  const code = 'process.execve("/bin/cat", ["cat", "in/file", "out/secret"])';
  const { stdout, stderr } = run(['--permission', ...FOLDER_FLAGS, '--allow-child-process', '-e', code], {
    cwd: layOut(t),
  });
  assert.equal(stdout, 'inside');
  assert.match(stderr, /out\/secret: Permission denied/);
});

test('so is an allowed addon', { skip: withLandlock.skip || needs('x86_64-conda-linux-gnu-gcc').skip }, async (t) => {
  const cwd = layOut(t);
  fs.writeFileSync(
    `${cwd}/addon.c`,
    `#include <fcntl.h>
    int napi_create_int32(void*, int, void**);
    void* napi_register_module_v1(void* env, void* exports) {
      napi_create_int32(env, (open("in/file", O_RDONLY) >= 0) + 2 * (open("out/secret", O_RDONLY) >= 0), &exports);
      return exports;
    }`,
  );
  await promisify(execFile)('x86_64-conda-linux-gnu-gcc', ['-shared', '-fPIC', 'addon.c', '-o', 'in/addon.node'], {
    cwd,
  });
  await expectOutcomes(cwd, FOLDER_FLAGS, { 'require("./in/addon.node")': DENIED });
  await expectOutcomes(cwd, [...FOLDER_FLAGS, '--allow-addons'], { 'require("./in/addon.node")': 1 });
});

test(
  'the build check refuses a call that goes round the gate',
  needs('node', 'nm', 'x86_64-conda-linux-gnu-gcc'),
  async (t) => {
    const cwd = temporaryFolder(t, {
      'new.c': '#include <stdio.h>\nvoid* f(char* p) { return fopen(p, "r"); }',
      table: '',
    });
    await promisify(execFile)('x86_64-conda-linux-gnu-gcc', ['-c', 'new.c', '-o', 'new.c.o'], { cwd });
    const check = () =>
      promisify(execFile)('node', [require.resolve('../../tools/check-gate.mjs'), 'table', 'new.c.o'], { cwd });
    await assert.rejects(check(), /new\.c goes round the gate with: fopen/);
    fs.writeFileSync(`${cwd}/table`, 'new.c asks fopen');
    await assert.rejects(check(), /no longer asks the gate/);
    fs.writeFileSync(`${cwd}/table`, 'new.c exempt fopen # a reason');
    await check();
  },
);
