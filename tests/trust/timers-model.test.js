// Random uses of the timers, checked against a model that holds however the clock falls: a timer fires
// only while it is armed, never early, and after every other that was armed earlier with the same delay.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { seeded } = require('../support/random.js');

const DELAYS = [1, 2, 3, 5, 8];
// The loop's clock counts whole milliseconds, and may be a coarse one.
const CLOCK_ERROR = 2;

function check(seed) {
  const { below, pick } = seeded(seed);
  const { promise, resolve, reject } = Promise.withResolvers();
  const timers = [];
  const armed = new Set(); // In the order of arming.
  let moves = 150;

  function arm(timer) {
    armed.delete(timer);
    armed.add(timer);
    timer.armedAt = performance.now();
  }

  function clear(timer) {
    armed.delete(timer);
    timer.isCleared = true;
    pick([clearTimeout, clearInterval, (handle) => handle.close()])(timer.handle);
  }

  function create() {
    const timer = { delay: pick(DELAYS), repeats: below(4) === 0, isCleared: false };
    timers.push(timer);
    arm(timer);
    timer.handle = (timer.repeats ? setInterval : setTimeout)(() => {
      try {
        fire(timer);
      } catch (error) {
        timers.forEach(clear);
        reject(error);
      }
    }, timer.delay);
  }

  function refresh(timer) {
    if (!timer.isCleared) arm(timer);
    timer.handle.refresh();
  }

  function fire(timer) {
    assert.ok(armed.has(timer), `seed ${seed}: fired while not armed`);
    assert.ok(performance.now() - timer.armedAt > timer.delay - CLOCK_ERROR, `seed ${seed}: fired early`);
    const firstOfItsDelay = [...armed].find(({ delay }) => delay === timer.delay);
    assert.equal(firstOfItsDelay, timer, `seed ${seed}: fired out of turn`);
    armed.delete(timer);
    const firedAt = timer.armedAt + timer.delay;
    move();
    if (timer.repeats && moves <= 0) clear(timer);
    if (timer.repeats && !timer.isCleared) {
      arm(timer);
      timer.armedAt = firedAt - CLOCK_ERROR; // An interval counts from before its callback.
    }
    if (armed.size === 0) resolve();
  }

  function move() {
    for (let count = below(4); count > 0 && moves-- > 0; count--) pick([create, create, clear, refresh])(pick(timers));
  }

  for (let count = 0; count < 10; count++) create();
  return promise;
}

test('timers follow the model', async () => {
  await Promise.all(Array.from({ length: 60 }, (_, seed) => check(seed)));
});
