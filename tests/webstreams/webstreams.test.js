const assert = require('node:assert/strict');
const { test } = require('node:test');
const { once } = require('node:events');
const { Duplex, PassThrough, Readable } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { Worker } = require('node:worker_threads');
const zlib = require('node:zlib');

test('a lock is exclusive, and releasing it fails its reads', async () => {
  const stream = new ReadableStream();
  const reader = stream.getReader();
  assert.throws(() => stream.getReader(), { code: 'ERR_INVALID_STATE' });
  const pending = reader.read();
  reader.releaseLock();
  await assert.rejects(pending, TypeError);
  await assert.rejects(reader.closed, TypeError);
  assert.equal(stream.locked, false);
});

test('leaving for await cancels the stream, and so its iterator', async () => {
  let isClosed = false;
  async function* numbers() {
    try {
      for (;;) yield 1;
    } finally {
      isClosed = true;
    }
  }
  for await (const _ of ReadableStream.from(numbers())) break;
  assert.equal(isClosed, true);
});

test('an abort waits for the write in flight, and fails those behind it', async () => {
  const [started, inFlight] = [Promise.withResolvers(), Promise.withResolvers()];
  const write = (_, { signal }) => {
    started.resolve(signal);
    return inFlight.promise;
  };
  const writer = new WritableStream({ write }).getWriter();
  const writes = Promise.allSettled([writer.write(1), writer.write(2)]);
  const signal = await started.promise;
  const aborted = writer.abort('stop');
  assert.equal(signal.reason, 'stop');
  inFlight.resolve();
  await aborted;
  assert.deepEqual(
    (await writes).map(({ status }) => status),
    ['fulfilled', 'rejected'],
  );
});

test('a signal stops a pipe and frees both streams', async () => {
  const [source, sink] = [new ReadableStream(), new WritableStream()];
  const controller = new AbortController();
  const piping = source.pipeTo(sink, { signal: controller.signal, preventCancel: true });
  controller.abort('stop');
  await assert.rejects(piping, (reason) => reason === 'stop');
  assert.deepEqual([source.locked, sink.locked], [false, false]);
});

test('a byte stream refuses to detach the pool of small Buffers', () => {
  const neighbour = Buffer.from('kept');
  assert.throws(
    () => new ReadableStream({ type: 'bytes', start: (controller) => controller.enqueue(Buffer.from('x')) }),
    TypeError,
  );
  assert.equal(neighbour.toString(), 'kept');
});

test('text streams join characters that are split between chunks', async () => {
  const encoded = await buffer(ReadableStream.from(['a\ud83d', '\ude00\ud83d']).pipeThrough(new TextEncoderStream()));
  const bytes = ReadableStream.from([...encoded].map((byte) => Uint8Array.of(byte)));
  assert.equal(await text(bytes.pipeThrough(new TextDecoderStream())), 'a😀\ufffd');
});

for (const [format, compress, decompress] of [
  ['gzip', zlib.gzipSync, zlib.gunzipSync],
  ['deflate', zlib.deflateSync, zlib.inflateSync],
  ['deflate-raw', zlib.deflateRawSync, zlib.inflateRawSync],
  ['brotli', zlib.brotliCompressSync, zlib.brotliDecompressSync],
]) {
  test(`${format} streams agree with zlib, and refuse input that is cut short`, async () => {
    const data = Buffer.alloc(600_000, 'some text ');
    const through = (input, transform) => buffer(ReadableStream.from([input]).pipeThrough(transform));
    assert.ok(decompress(await through(data, new CompressionStream(format))).equals(data));
    assert.ok((await through(compress(data), new DecompressionStream(format))).equals(data));
    await assert.rejects(through(compress(data).subarray(0, -3), new DecompressionStream(format)), TypeError);
  });
}

test('adapters pass data and errors both ways', async () => {
  assert.equal(await text(Duplex.fromWeb(Duplex.toWeb(new PassThrough())).end('echo')), 'echo');
  const node = new PassThrough();
  const reading = text(Readable.toWeb(node));
  node.destroy(new Error('broken'));
  await assert.rejects(reading, { message: 'broken' });
});

test('streams can be transferred to a worker', async () => {
  const source = ReadableStream.from(['a', 'b']);
  const { readable, writable } = new TransformStream();
  const script = `const [source, sink] = require('node:worker_threads').workerData;
    source.pipeThrough(new TransformStream({ transform: (text, out) => out.enqueue(text.toUpperCase()) })).pipeTo(sink);`;
  const exited = once(
    new Worker(script, { eval: true, workerData: [source, writable], transferList: [source, writable] }),
    'exit',
  );
  assert.equal(source.locked, true);
  assert.equal(await text(readable), 'AB');
  await exited;
});
