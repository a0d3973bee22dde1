const assert = require('node:assert/strict');
const { test } = require('node:test');
const { once } = require('node:events');
const stream = require('node:stream');
const consumers = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { inherits } = require('node:util');
const { nextTurn } = require('./support');

const { Duplex, PassThrough, Readable, Transform, Writable } = stream;

test('old-style subclasses work, and a Duplex is a Writable', async () => {
  function Upper() {
    Transform.call(this);
  }
  inherits(Upper, Transform);
  Upper.prototype._transform = (chunk, _, done) => done(null, `${chunk}`.toUpperCase());
  Upper.prototype._flush = (done) => done(null, '!');
  const upper = new Upper();
  assert.ok(upper instanceof Writable && upper instanceof stream);
  assert.equal(await consumers.text(upper.end('hi')), 'HI!');
  assert.ok(Readable() instanceof Readable);
});

test('an encoding joins characters that are split between chunks', async () => {
  const bytes = [...Buffer.from('é€😀')].map((byte) => Buffer.of(byte));
  assert.deepEqual(
    await Readable.from(bytes, { objectMode: false })
      .setEncoding('utf8')
      .toArray()
      .then((parts) => parts.join('')),
    'é€😀',
  );
});

test('a replaced emit sees every chunk', async () => {
  const source = Readable.from([1, 2]);
  const seen = [];
  source.emit = function (name, value) {
    if (name === 'data') seen.push(value);
    return Readable.prototype.emit.call(this, name, value);
  };
  await finished(source.resume());
  assert.deepEqual(seen, [1, 2]);
});

test('the state fields that packages read follow the stream', async () => {
  const pass = new PassThrough().end('abc');
  assert.deepEqual(
    [pass._writableState.ended, pass._readableState.length, pass._readableState.endEmitted],
    [true, 3, false],
  );
  await once(pass.resume(), 'close');
  assert.deepEqual(
    [pass._writableState.finished, pass._readableState.endEmitted, pass._readableState.dataEmitted],
    [true, true, true],
  );
});

test('construct holds writes and destruction back until it is done', async () => {
  const steps = [];
  const note =
    (name) =>
    (...args) => {
      steps.push(name);
      args.at(-1)();
    };
  const sink = new Writable({
    construct: (done) => setImmediate(note('construct'), done),
    write: note('write'),
    final: note('final'),
    destroy: note('destroy'),
  });
  await finished(sink.end('a'));
  assert.deepEqual(steps, ['construct', 'write', 'final', 'destroy']);
});

test('misuse has its own errors', async () => {
  const sink = new Writable({ write: (_chunk, _, done) => done() });
  assert.throws(() => sink.write(null), { code: 'ERR_STREAM_NULL_VALUES' });
  assert.throws(() => sink.write(1), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => new Readable({ highWaterMark: -1 }), { code: 'ERR_INVALID_ARG_VALUE' });
  sink.end().write('late');
  await assert.rejects(finished(sink), { code: 'ERR_STREAM_WRITE_AFTER_END' });
  await assert.rejects(finished(new PassThrough().destroy()), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
});

test('a pipeline takes generators, gives the last result, and stops on a signal', async () => {
  async function* double(source) {
    for await (const n of source) yield n * 2;
  }
  assert.deepEqual(await pipeline([1, 2], double, (source) => Array.fromAsync(source)), [2, 4]);
  const controller = new AbortController();
  const endless = new PassThrough();
  const running = pipeline(endless, new PassThrough(), { signal: controller.signal });
  controller.abort();
  await assert.rejects(running, { name: 'AbortError' });
  assert.equal(endless.destroyed, true);
});

test('Readable.from closes its iterator when the stream is destroyed', async () => {
  let isClosed = false;
  function* numbers() {
    try {
      for (;;) yield 1;
    } finally {
      isClosed = true;
    }
  }
  const source = Readable.from(numbers());
  await once(source, 'readable');
  await once(source.destroy(), 'close');
  assert.equal(isClosed, true);
});

test('operators keep order and respect their concurrency', async () => {
  let [running, most] = [0, 0];
  async function slowly(n) {
    most = Math.max(most, ++running);
    for (let i = n; i < 8; i++) await nextTurn();
    running--;
    return n;
  }
  const numbers = () => Readable.from([1, 2, 3, 4, 5, 6]);
  assert.deepEqual(
    await numbers()
      .map(slowly, { concurrency: 3 })
      .filter((n) => n !== 2)
      .drop(1)
      .take(3)
      .flatMap((n) => [n, -n])
      .toArray(),
    [3, -3, 4, -4, 5, -5],
  );
  assert.equal(most, 3);
  assert.deepEqual(
    [await numbers().reduce((a, b) => a + b), await numbers().find((n) => n > 4), await numbers().every((n) => n < 6)],
    [21, 5, false],
  );
});

test('compose, Duplex.from and duplexPair join streams', async () => {
  async function* shout(source) {
    for await (const text of source) yield `${text}!`;
  }
  assert.equal(await consumers.text(stream.compose(new PassThrough(), shout, Duplex.from(shout)).end('a')), 'a!!');
  const [near, far] = stream.duplexPair();
  far.pipe(far);
  assert.deepEqual(await consumers.json(near.end('[1]')), [1]);
});
