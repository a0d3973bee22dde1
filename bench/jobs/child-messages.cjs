// JSON messages to a forked child and back, with 100 in flight.
const { fork } = require('node:child_process');
const { once } = require('node:events');

const count = 40_000;

async function exchange(child) {
  const send = (id) => child.send({ id, method: 'add', params: [1, 2] });
  for (let id = 1; id <= 100; id++) send(id);
  await new Promise((done) =>
    child.on('message', ({ id }) => (id === count ? done() : id + 100 <= count && send(id + 100))),
  );
  child.disconnect();
  return count;
}

if (process.send) {
  process.on('message', (message) => process.send(message)).send('ready');
} else {
  const child = fork(__filename);
  once(child, 'message').then(() => require('./measure.cjs')(() => exchange(child)));
}
