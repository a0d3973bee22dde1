// Random operations on web streams, checked against simple models of what they must do.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Readable, Writable } = require('node:stream');
const { forSeeds, nextTurn, someChunks, sometime } = require('../stream/support');

const perhapsLater = (random) => (random(2) ? undefined : new Promise((resolve) => sometime(random, resolve)));

function byteStreamOf(random, chunks) {
  const left = [...Buffer.concat(chunks)];
  return new ReadableStream({
    type: 'bytes',
    autoAllocateChunkSize: random(2) ? 4 : undefined,
    async pull(controller) {
      await perhapsLater(random);
      const request = controller.byobRequest;
      if (left.length === 0) {
        controller.close();
        request?.respond(0);
      } else if (request && random(2)) {
        const bytes = left.splice(0, 1 + random(request.view.length));
        request.view.set(bytes);
        request.respond(bytes.length);
      } else {
        controller.enqueue(Uint8Array.from(left.splice(0, 1 + random(8))));
      }
    },
  });
}

/** Reads to the end, choosing a kind of reader afresh for every read. */
async function readMixed(random, stream) {
  const received = [];
  for (;;) {
    const reader = stream.getReader({ mode: random(2) ? 'byob' : undefined });
    const size = 1 + random(10);
    const min = 1 + random(size);
    const isByob = reader instanceof ReadableStreamBYOBReader;
    const { done, value = [] } = await (isByob ? reader.read(new Uint8Array(size), { min }) : reader.read());
    if (isByob && !done) assert.ok(value.length >= min && value.length <= size);
    received.push(...value);
    if (done) return received;
    reader.releaseLock();
  }
}

test('desiredSize is the high-water mark less what is queued', () =>
  forSeeds(100, async (random) => {
    let controller;
    const start = (given) => {
      controller = given;
    };
    const reader = new ReadableStream({ start }, new ByteLengthQueuingStrategy({ highWaterMark: 20 })).getReader();
    const model = [];
    for (const chunk of someChunks(random, 20)) {
      if (model.length > 0 && random(2)) assert.equal((await reader.read()).value, model.shift());
      controller.enqueue(chunk);
      model.push(chunk);
      assert.equal(controller.desiredSize, 20 - Buffer.concat(model).length);
    }
  }));

test('a byte stream gives the same bytes to any mix of readers', () =>
  forSeeds(300, async (random) => {
    const chunks = someChunks(random);
    assert.deepEqual(await readMixed(random, byteStreamOf(random, chunks)), [...Buffer.concat(chunks)]);
  }));

test('both branches of a tee get every byte', () =>
  forSeeds(200, async (random) => {
    const chunks = someChunks(random);
    const branches = byteStreamOf(random, chunks).tee();
    const received = await Promise.all([
      readMixed(random, branches[0]),
      Array.fromAsync(branches[1], (part) => [...part]),
    ]);
    assert.deepEqual([received[0], received[1].flat()], [[...Buffer.concat(chunks)], [...Buffer.concat(chunks)]]);
  }));

test('backpressure and order hold across transforms and adapters', () =>
  forSeeds(60, async (random) => {
    const strategy = { highWaterMark: 1 + random(3) };
    const options = { ...strategy, objectMode: true };
    let [produced, consumed] = [0, 0];
    let stream = new ReadableStream(
      { pull: (controller) => (produced < 100 ? controller.enqueue(produced++) : controller.close()) },
      strategy,
    );
    const stages = 1 + random(3);
    for (let i = 0; i < stages; i++) {
      const transform = async (n, controller) => {
        await perhapsLater(random);
        controller.enqueue(n);
      };
      stream = random(2)
        ? stream.pipeThrough(new TransformStream({ transform }, strategy))
        : Readable.toWeb(Readable.fromWeb(stream, options));
    }
    function write(n) {
      assert.equal(n, consumed++);
      assert.ok(produced - consumed <= (strategy.highWaterMark + 1) * (2 * stages + 3));
      return nextTurn();
    }
    const nodeSink = new Writable({ ...options, write: (n, _, done) => write(n).then(done) });
    await stream.pipeTo(random(2) ? new WritableStream({ write }, strategy) : Writable.toWeb(nodeSink));
    assert.equal(consumed, 100);
  }));

test('a failure anywhere in a chain reaches both of its ends', () =>
  forSeeds(200, async (random) => {
    const error = new Error('broken');
    const [culprit, failsAt] = [random(3), random(6)];
    const [canceled, aborted] = [Promise.withResolvers(), Promise.withResolvers()];
    const step = async (stage, n) => {
      await perhapsLater(random);
      if (stage === culprit && n === failsAt) throw error;
    };
    let produced = 0;
    const source = new ReadableStream({
      pull: (controller) => step(0, produced).then(() => controller.enqueue(produced++)),
      cancel: canceled.resolve,
    });
    const middle = new TransformStream({ transform: (n, controller) => step(1, n).then(() => controller.enqueue(n)) });
    const sink = new WritableStream({ write: (n) => step(2, n), abort: aborted.resolve });
    await assert.rejects(source.pipeThrough(middle).pipeTo(sink), (reported) => reported === error);
    if (culprit !== 0) assert.ok((await canceled.promise) instanceof Error);
    if (culprit !== 2) assert.equal(await aborted.promise, error);
  }));
