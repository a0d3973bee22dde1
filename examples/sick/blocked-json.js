// A handler that parses a huge document. Run it with `eddy --doctor`.
const text = `[${'{"id":1,"tags":["a","b"],"price":9.5},'.repeat(2_000_000)}0]`;

function importOrders() {
  return JSON.parse(text);
}

setTimeout(importOrders, 50);
