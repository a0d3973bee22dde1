// random-programs.js FIRST COUNT: runs that many seeded programs, and prints the order of events in each.
// No order may depend on the clock. So all timers last 1 ms, and each callback that sets some waits until
// they are due, which puts them in the next timers phase.
const { EventEmitter, once } = require('node:events');
const { PassThrough, Readable, Transform, Writable, finished, pipeline } = require('node:stream');
const { seeded } = require('../support/random.js');

const STEPS = 25;
const atOnce = (callback) => callback();

function runProgram(seed, report) {
  const { below, pick } = seeded(seed);
  const log = [];
  const streams = [];
  const cancellers = [];
  let steps = 0;
  let pending = 0;
  let isInTimer = false;

  const note = (name) => () => void log.push(name);
  const step = (name) => () => {
    log.push(name);
    for (let count = 1 + below(3); count > 0 && steps < STEPS; count--) {
      const kind = pick(kinds);
      actions[kind](step(`${kind}${++steps}`), steps);
    }
  };

  /** Work that outlasts this turn of the loop. */
  function track(set, clear, callback) {
    let isDone = false;
    const settle = () => {
      if (!isDone) pending--;
      isDone = true;
    };
    const handle = set(() => {
      settle();
      callback();
    });
    pending++;
    cancellers.push(() => settle(clear(handle)));
  }
  const immediate = (callback) => track(setImmediate, clearImmediate, callback);
  const LATER = [process.nextTick, queueMicrotask, immediate];
  const somePace = () => pick([atOnce, ...LATER]);

  // One that is set among the timers would run in the same phase or the next, as the clock falls.
  function timer(callback) {
    if (isInTimer) return immediate(callback);
    track(setTimeout, clearTimeout, () => {
      isInTimer = true;
      callback();
    });
    for (const due = performance.now() + 2; performance.now() < due; );
  }

  function watch(id, stream) {
    for (const event of ['end', 'finish', 'close', 'error', 'drain', 'pause', 'resume']) {
      stream.on(event, note(`${id}.${event}`));
    }
    streams.push(stream);
    return stream;
  }
  const someOptions = () => ({ highWaterMark: 1 + below(4), objectMode: below(2) === 0 });

  function source(id) {
    let left = below(4);
    const options = { ...someOptions(), encoding: pick([null, null, 'utf8']) };
    if (below(3) === 0) return watch(id, Readable.from(['a', 'b', 'c'].slice(0, left), options));
    const pace = somePace();
    const read = () => pace(() => stream.push(left-- > 0 ? 'ab' : null));
    const stream = new Readable({ ...options, read });
    return watch(id, stream);
  }

  function hook(name, pace = somePace()) {
    // After a write that fails at once, Node goes on to the queued ones, and Eddy does not.
    const fails = below(12) === 0 && !(pace === atOnce && /write|transform/.test(name));
    return (...args) => {
      log.push(name);
      pace(() => args.at(-1)(fails ? new Error(name) : null, args.length === 3 ? args[0] : undefined));
    };
  }
  const someHooks = (id, names) =>
    Object.fromEntries(names.filter(() => below(3) === 0).map((name) => [name, hook(`${id}.${name}()`)]));
  // A piped write that completes at once costs Eddy no tick, which may move 'finish' by one.
  function sink(id, pace = pick(LATER)) {
    const hooks = { write: hook(`${id}.write()`, pace), ...someHooks(id, ['construct', 'final', 'destroy']) };
    return watch(id, new Writable({ ...someOptions(), ...hooks }));
  }
  function middle(id) {
    if (below(2) === 0) return watch(id, new PassThrough(someOptions()));
    const hooks = { transform: hook(`${id}.transform()`), ...someHooks(id, ['flush']) };
    return watch(id, new Transform({ ...someOptions(), ...hooks }));
  }

  async function iterate(id, iterable) {
    for await (const chunk of iterable) log.push(`${id}.got(${chunk})`);
  }

  const actions = {
    timer,
    immediate,
    tick: (next) => process.nextTick(next),
    microtask: (next) => queueMicrotask(next),
    promise: (next) => Promise.resolve().then(next),
    nested: (next) => (async () => Promise.resolve())().finally(next),
    cancel: (next) => next(pick(cancellers)?.()),
    once(next) {
      const emitter = new EventEmitter();
      once(emitter, 'event').then(next);
      somePace()(() => emitter.emit('event'));
    },
    data: (next, id) =>
      source(id)
        .on('data', note(`${id}.data`))
        .on('close', next),
    readable(next, id) {
      const stream = source(id).on('close', next);
      stream.on('readable', () => {
        log.push(`${id}.readable`);
        while (stream.read() !== null) log.push(`${id}.read`);
      });
    },
    iterate: (next, id) => iterate(id, source(id)).then(next, next),
    write(next, id) {
      const stream = sink(id, somePace());
      if (below(3) === 0) stream.cork();
      for (let count = below(4); count > 0; count--) log.push(stream.write('ab', note(`${id}.written`)));
      stream.end(next);
    },
    pipe: (next, id) => finished(source(`${id}a`).pipe(sink(`${id}b`)), next),
    pipeline: (next, id) => pipeline(source(`${id}a`), middle(`${id}b`), sink(`${id}c`), next),
    destroy: (next) => next(pick(streams)?.destroy(pick([undefined, new Error('destroyed')]))),
    pause(next) {
      const stream = pick(streams)?.pause?.();
      somePace()(() => next(stream?.resume()));
    },
  };
  const kinds = Object.keys(actions);

  // This is the first immediate of every turn, so it also marks the end of the timers phase.
  function turn() {
    isInTimer = false;
    if (pending === 0) return report(log);
    log.push('|');
    setImmediate(turn);
  }
  setImmediate(turn);
  step('start')();
}

function runFrom(seed, count) {
  if (count === 0) return;
  setImmediate(runProgram, seed, (log) => {
    console.log(`${seed}: ${log.join(' ')}`);
    runFrom(seed + 1, count - 1);
  });
}

runFrom(Number(process.argv[2]), Number(process.argv[3]));
