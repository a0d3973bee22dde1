// A handler that serializes a huge value at once. Run it with `eddy --doctor`.
const orders = new Array(3_000_000).fill({ id: 1, tags: ['a', 'b'], price: Math.PI });

function exportOrders() {
  return JSON.stringify(orders);
}

setTimeout(exportOrders, 50);
