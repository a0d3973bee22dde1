// For property tests: a seeded generator, so that a failure names the seed that repeats it.

/** `random(n)` gives a whole number below `n`. */
function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };
}

async function forSeeds(count, body) {
  for (let seed = 0; seed < count; seed++) {
    try {
      await body(randomFrom(seed));
    } catch (cause) {
      throw new Error(`Failed with seed ${seed}`, { cause });
    }
  }
}

/** Calls `task` at once, or in a tick, a microtask or an immediate. */
function sometime(random, task) {
  [(now) => now(), process.nextTick, queueMicrotask, setImmediate][random(4)](task);
}

const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

/** Chunks of 1 to 8 bytes, in which every byte tells its position. */
function someChunks(random, count = random(12)) {
  let position = 0;
  return Array.from({ length: count }, () => Buffer.from(Array.from({ length: 1 + random(8) }, () => position++)));
}

module.exports = { forSeeds, sometime, nextTurn, someChunks };
