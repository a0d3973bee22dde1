// structuredClone of a small flat object and of a list of nested records.
const assert = require('node:assert');

const small = { id: 1, name: 'thumbnail.png', done: false };
const large = Array.from({ length: 500 }, (_, id) => ({ id, tags: ['a', 'b'], owner: { name: `user ${id}` } }));

require('./measure.cjs')(() => {
  const rounds = 200;
  for (let round = 0; round < rounds; round++) {
    for (let i = 0; i < 500; i++) assert.strictEqual(structuredClone(small).name, small.name);
    assert.strictEqual(structuredClone(large)[499].owner.name, 'user 499');
  }
  return rounds;
});
