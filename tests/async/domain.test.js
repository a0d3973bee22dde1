// Each in a process of its own, as loading `domain` changes every emitter.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { run } = require('../support/index.js');

const PRELUDE = `const d = require('node:domain').create().on('error', (error) => console.log(error.message));
  const fail = () => { throw new Error('boom'); };`;

for (const [name, code] of Object.entries({
  'a timer': 'd.run(() => setTimeout(fail))',
  'file I/O': "d.run(() => fs.stat('.', fail))",
  'a rejection': 'd.run(async () => fail())',
  'an emitter made inside it': "d.run(() => new events()).emit('error', new Error('boom'))",
  'an emitter added to it': "const e = new events(); d.add(e); e.emit('error', new Error('boom'))",
  'an intercepted callback': "d.intercept(console.log)(new Error('boom'))",
  "an inner domain's handler": "d.run(() => domain.create().on('error', fail).run(() => { throw 1; }))",
})) {
  test(`a domain gets the error of ${name}`, () => {
    const { status, stdout } = run(['-e', PRELUDE + code]);
    assert.deepEqual([status, stdout], [0, 'boom\n']);
  });
}

test('an error outside the domain is still fatal', () => {
  assert.equal(run(['-e', `${PRELUDE} d.run(() => {}); setTimeout(fail)`]).status, 1);
});
