// A build tool's work on paths.
const assert = require('node:assert');
const path = require('node:path');
const COUNT = 300_000;
require('./measure.cjs')(() => {
  for (let i = 0; i < COUNT; i++) {
    const file = path.join('/home/user/project', 'src/components', `item${i}.test.js`);
    const imported = path.resolve(path.dirname(file), i % 2 ? '../lib/util.js' : './util.js');
    assert.ok(path.extname(file) === '.js' && path.basename(path.relative('/home/user', imported)) === 'util.js');
  }
  return COUNT;
});
