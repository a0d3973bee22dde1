// Idle timeouts of many connections: arm, refresh, cancel most, let the rest fire.
require('./measure.cjs')(
  () =>
    new Promise((done) => {
      const count = 1_000_000;
      let left = count / 10;
      const fired = () => {
        if (--left === 0) done(count);
      };
      const timers = Array.from({ length: count }, (_, i) => setTimeout(fired, 1 + (i % 37)));
      for (let i = 0; i < count; i += 3) timers[i].refresh();
      for (let i = 0; i < count; i++) if (i % 10) clearTimeout(timers[i]);
    }),
);
