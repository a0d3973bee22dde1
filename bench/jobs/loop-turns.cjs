// Whole turns of the loop, each with a tick and a microtask.
require('./measure.cjs')(
  () =>
    new Promise((done) => {
      const count = 300_000;
      let turns = 0;
      const again = () => (++turns === count ? done(count) : setImmediate(turn));
      const turn = () => process.nextTick(() => queueMicrotask(again));
      turn();
    }),
);
