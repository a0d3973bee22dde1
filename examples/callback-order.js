// The order in which the loop runs each kind of callback. docs/architecture.md explains it.
const fs = require('node:fs');

fs.readFile(__filename, () => {
  setTimeout(() => console.log('6. timer: in the next turn of the loop'), 0);
  setImmediate(() => {
    console.log('4. immediate: in the check phase, straight after I/O');
    process.nextTick(() => console.log('5. tick: after every callback, not only after every phase'));
  });
  Promise.resolve().then(() => console.log('3. microtask: once the ticks are done'));
  process.nextTick(() => console.log('2. tick: as soon as this callback returns'));
  console.log('1. I/O callback: in the poll phase');
});
