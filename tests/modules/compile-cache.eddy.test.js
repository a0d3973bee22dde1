const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('./project.js');

const large = (value) => `${'function unused() {}\n'.repeat(2000)}module.exports = () => ${value};`;

function cachedProject(t) {
  const { folder, output } = project(t, {
    'main.js': 'console.log(require("./large.js")(), require("./typed.ts").default)',
    'large.js': large(1),
    'typed.ts': 'export default "a" as string',
  });
  const cache = `${folder}/cache/eddy`;
  const start = (env) => output(['main.js'], { env: { XDG_CACHE_HOME: `${folder}/cache`, ...env } });
  return { folder, cache, start, pack: () => `${cache}/${fs.readdirSync(cache)[0]}` };
}

test('the cache is on by default, and private', (t) => {
  const { cache, start, pack } = cachedProject(t);
  assert.equal(start(), '1 a');
  assert.equal(fs.statSync(cache).mode & 0o777, 0o700);
  assert.equal(fs.statSync(pack()).mode & 0o777, 0o600);
  assert.equal(start(), '1 a');
  assert.equal(fs.readdirSync(cache).length, 1);
});

test('an edit that keeps the size and the time still counts', (t) => {
  const { folder, start } = cachedProject(t);
  fs.utimesSync(`${folder}/large.js`, 1, 1);
  start();
  fs.writeFileSync(`${folder}/large.js`, large(2));
  fs.utimesSync(`${folder}/large.js`, 1, 1);
  fs.writeFileSync(`${folder}/typed.ts`, 'export default "b" as string');
  assert.equal(start(), '2 b');
});

test('files with the same text keep their own names', (t) => {
  const source = large('new Error().stack.split("\\n")[1]');
  const { folder, output } = project(t, { 'a.js': source, 'b.js': source });
  const code = '["a", "b"].map((name) => require("./" + name)().match(/\\w+\\.js/)[0]).join()';
  for (let i = 0; i < 2; i++) assert.equal(output(['-p', code], { env: { XDG_CACHE_HOME: folder } }), 'a.js,b.js');
});

test('a damaged cache only costs speed', (t) => {
  const { start, pack } = cachedProject(t);
  start();
  start();
  const whole = fs.readFileSync(pack());
  const scratched = whole.map((byte, i) => (i > whole.length / 8 && i % 50 === 0 ? ~byte : byte));
  for (const damaged of [scratched, whole.subarray(0, whole.length >> 1), Buffer.alloc(64, 0xff), Buffer.alloc(0)]) {
    fs.writeFileSync(pack(), damaged);
    assert.equal(start(), '1 a');
    assert.notDeepEqual(fs.readFileSync(pack()), damaged);
  }
});

test('a pack that others may write is replaced, not used', (t) => {
  const { start, pack } = cachedProject(t);
  start();
  start();
  fs.chmodSync(pack(), 0o666);
  start();
  assert.equal(fs.statSync(pack()).mode & 0o777, 0o600);
});

test('the cache may be impossible to make, or turned off', (t) => {
  const { folder, cache, start } = cachedProject(t);
  assert.equal(start({ XDG_CACHE_HOME: `${folder}/main.js` }), '1 a');
  assert.equal(start({ NODE_DISABLE_COMPILE_CACHE: '1' }), '1 a');
  assert.equal(fs.existsSync(cache), false);
});

test('old packs make way, and other files stay', (t) => {
  const { cache, start } = cachedProject(t);
  fs.mkdirSync(cache, { recursive: true });
  for (const name of ['old.eddy-pack', 'notes.txt']) {
    fs.writeFileSync(`${cache}/${name}`, '');
    fs.truncateSync(`${cache}/${name}`, 300 * 2 ** 20);
    fs.utimesSync(`${cache}/${name}`, 1, 1);
  }
  start();
  assert.deepEqual([fs.existsSync(`${cache}/old.eddy-pack`), fs.existsSync(`${cache}/notes.txt`)], [false, true]);
});

test('coverage counts blocks in code that an earlier run cached', (t) => {
  const { folder, output } = project(t, {
    'large.js': large('(globalThis.absent ? 1 : 2)'),
    'main.js': `
      const session = new (require('inspector').Session)();
      session.connect();
      session.post('Profiler.enable');
      if (process.argv[2]) session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
      require('./large.js')();
      if (process.argv[2]) session.post('Profiler.takePreciseCoverage', (_, { result }) =>
        console.log(result.find(({ url }) => url.endsWith('large.js')).functions.at(-1).ranges.map(({ count }) => count).join()));`,
  });
  const env = { XDG_CACHE_HOME: folder };
  output(['main.js'], { env });
  assert.equal(output(['main.js', 'cover'], { env }), '1,0');
});
