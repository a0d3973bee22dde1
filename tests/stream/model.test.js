// Random operations on streams, checked against simple models of what they must do.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { once } = require('node:events');
const { Readable, Transform, Writable } = require('node:stream');
const { finished, pipeline } = require('node:stream/promises');
const { forSeeds, nextTurn, someChunks, sometime } = require('./support');

function sourceOf(random, chunks, options) {
  const left = [...chunks];
  let isReading = false;
  return new Readable({
    ...options,
    read() {
      assert.equal(isReading, false, '_read was called again before its push');
      isReading = true;
      sometime(random, () => {
        isReading = false;
        this.push(left.shift() ?? null);
      });
    },
  });
}

test('push, unshift and read(n) act as a queue of bytes', () =>
  forSeeds(300, (random) => {
    const stream = new Readable({ highWaterMark: 64, read() {} });
    const model = [];
    for (const chunk of someChunks(random, 30)) {
      const size = 1 + random(12);
      if (random(3) === 0) {
        assert.deepEqual([...(stream.read(size) ?? [])], size <= model.length ? model.splice(0, size) : []);
      } else if (random(4) === 0) {
        stream.unshift(chunk);
        model.unshift(...chunk);
      } else {
        model.push(...chunk);
        assert.equal(stream.push(chunk), model.length < 64);
      }
      assert.equal(stream.readableLength, model.length);
    }
  }));

test('any mix of pause, resume and read delivers every byte once, in order, and then ends', () =>
  forSeeds(300, async (random) => {
    const chunks = someChunks(random);
    const stream = sourceOf(random, chunks, { highWaterMark: random(10) });
    const received = [];
    const events = [];
    stream.on('data', (chunk) => {
      assert.deepEqual(events, []);
      received.push(...chunk);
      if (random(4) === 0) stream.pause();
    });
    for (const name of ['end', 'close']) stream.on(name, () => events.push(name));
    const steps = [
      () => stream.pause(),
      () => stream.resume(),
      () => stream.read(),
      () => stream.read(1 + random(5)),
      nextTurn,
    ];
    while (!stream.closed) await steps[random(steps.length)]();
    await nextTurn();
    assert.deepEqual(received, [...Buffer.concat(chunks)]);
    assert.deepEqual(events, ['end', 'close']);
  }));

test('a writable takes one write at a time, counts what it holds, and answers every callback once', () =>
  forSeeds(300, async (random) => {
    const highWaterMark = 1 + random(16);
    const chunks = someChunks(random);
    const [written, answered] = [[], []];
    let held = 0;
    let isWriting = false;
    let owesDrain = false;
    function take(bytes, done) {
      assert.equal(isWriting, false);
      isWriting = true;
      sometime(random, () => {
        isWriting = false;
        written.push(...bytes);
        held -= bytes.length;
        done();
      });
    }
    const stream = new Writable({
      highWaterMark,
      write: (chunk, _, done) => take(chunk, done),
      writev: random(2) ? (writes, done) => take(Buffer.concat(writes.map(({ chunk }) => chunk)), done) : undefined,
    });
    stream.on('drain', () => {
      assert.deepEqual([owesDrain, held], [true, 0]);
      owesDrain = false;
    });
    for (const [index, chunk] of chunks.entries()) {
      await [() => stream.cork(), () => stream.uncork(), nextTurn, () => {}][random(4)]();
      held += chunk.length;
      const hasRoom = stream.write(chunk, () => answered.push(index));
      assert.equal(answered.includes(index), false);
      assert.deepEqual([hasRoom, stream.writableLength], [held < highWaterMark, held]);
      owesDrain ||= !hasRoom;
    }
    await once(stream.end(), 'finish');
    assert.deepEqual(written, [...Buffer.concat(chunks)]);
    assert.deepEqual(
      answered.toSorted((a, b) => a - b),
      [...chunks.keys()],
    );
  }));

test('a pipeline never runs further ahead of its sink than its buffers allow', () =>
  forSeeds(60, async (random) => {
    const options = { objectMode: true, highWaterMark: 1 + random(4) };
    const middle = Array.from(
      { length: random(3) },
      () => new Transform({ ...options, transform: (n, _, done) => sometime(random, () => done(null, n)) }),
    );
    const capacity = (options.highWaterMark + 1) * (2 + 2 * middle.length);
    let [produced, consumed] = [0, 0];
    const source = new Readable({
      ...options,
      read() {
        sometime(random, () => this.push(produced < 80 ? produced++ : null));
      },
    });
    const sink = new Writable({
      ...options,
      write(n, _, done) {
        assert.equal(n, consumed++);
        assert.ok(produced - consumed <= capacity);
        setImmediate(done);
      },
    });
    await pipeline(source, ...middle, sink);
    assert.equal(consumed, 80);
  }));

test('a failure anywhere in a pipeline is the error reported, and closes every stream once', () =>
  forSeeds(200, async (random) => {
    const pass = (chunk, _, done) => sometime(random, () => done(null, chunk));
    const streams = [
      new Readable({
        read() {
          setImmediate(() => this.push('x'));
        },
      }),
      ...Array.from({ length: random(3) }, () => new Transform({ transform: pass })),
      new Writable({ write: (_chunk, _, done) => sometime(random, done) }),
    ];
    const closes = streams.map(() => 0);
    for (const [index, stream] of streams.entries()) stream.on('close', () => closes[index]++);
    const error = new Error('broken');
    const rejected = assert.rejects(pipeline(streams), (reported) => reported === error);
    for (let turns = random(4); turns > 0; turns--) await nextTurn();
    streams[random(streams.length)].destroy(error);
    await rejected;
    await nextTurn();
    assert.deepEqual(
      closes,
      streams.map(() => 1),
    );
  }));

test('for await gives every byte, or destroys the stream if it is left early', () =>
  forSeeds(200, async (random) => {
    const chunks = someChunks(random);
    const whole = [...Buffer.concat(chunks)];
    const stream = sourceOf(random, chunks, { highWaterMark: random(10) });
    const limit = random(100);
    const received = [];
    for await (const chunk of stream) {
      received.push(...chunk);
      if (received.length > limit) break;
      if (random(3) === 0) await nextTurn();
    }
    assert.deepEqual(received, whole.length > limit ? whole.slice(0, received.length) : whole);
    assert.equal(stream.destroyed, true);
    await finished(stream).catch((error) => assert.equal(error.name, 'AbortError'));
  }));
