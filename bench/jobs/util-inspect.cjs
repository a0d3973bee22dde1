// Prints records, class instances, collections and errors.
const assert = require('node:assert');
const { inspect } = require('node:util');

class Order {
  lines = [{ sku: 'A-1', quantity: 2, price: 9.5 }];
  placed = new Date(0);
}
const values = [
  { id: 7, name: 'Ada', tags: ['a', 'b'], address: { city: 'Zürich', zip: 8001 } },
  new Order(),
  new Map([['key', new Set([1, 2, 3])]]),
  Array.from({ length: 40 }, (_, i) => i * i),
  Object.assign(new Error('failed'), { code: 'E_FAILED' }),
];
const count = 50_000;
require('./measure.cjs')(() => {
  for (let i = 0; i < count; i++) assert.ok(inspect(values[i % values.length]).length > 30);
  return count;
});
