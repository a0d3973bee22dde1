// What loggers and callback adapters call on every use.
const assert = require('node:assert');
const { format, promisify } = require('node:util');

const echo = promisify((value, done) => done(null, value));
const count = 1_000_000;
require('./measure.cjs')(async () => {
  for (let i = 0; i < count; i++)
    assert.ok((await echo(format('%s %s took %dms', 'GET', '/orders', i, 'ok'))).length > 20);
  return count;
});
