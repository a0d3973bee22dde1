// Output is made only as it is read, so a small input that expands enormously costs no memory.
import { bytesOf } from '../buffer/kinds.ts';
import { encodeUtf8 } from '../buffer/memory.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { ERR_STREAM_NULL_VALUES } from '../stream/errors.ts';
import { isArrayBuffer } from '../util/types.ts';
import { type Coder, openCoder } from '../zlib/coder.ts';
import { modes } from '../zlib/constants.ts';
import { publish } from './brand.ts';
import { type ReadableStream, readableOver } from './readable.ts';
import { Sink } from './sink.ts';
import { ChunkSource } from './source.ts';
import type { Sides } from './transform.ts';
import { type WritableStream, writableOver } from './writable.ts';

const FORMATS = new Map([
  ['deflate', [modes.DEFLATE, modes.INFLATE]],
  ['deflate-raw', [modes.DEFLATERAW, modes.INFLATERAW]],
  ['gzip', [modes.GZIP, modes.GUNZIP]],
  ['brotli', [modes.BROTLI_ENCODE, modes.BROTLI_DECODE]],
]);

/** How much output may wait for a reader, so that a write can be awaited before reading begins. */
const BUFFERED_BYTES = 64 * 1024;

function modesOf(format: unknown, className: string): number[] {
  const found = FORMATS.get(`${format}`);
  if (found !== undefined) return found;
  const message = `Failed to construct '${className}': 1st argument '${format}' is not a valid enum value of type CompressionFormat.`;
  throw Object.assign(new TypeError(message), { code: 'ERR_INVALID_ARG_VALUE' });
}

function inputOf(chunk: unknown): Uint8Array {
  if (chunk === null) throw ERR_STREAM_NULL_VALUES();
  if (typeof chunk === 'string') return encodeUtf8(chunk);
  if (isArrayBuffer(ArrayBuffer.isView(chunk) ? chunk.buffer : chunk)) return bytesOf(chunk as ArrayBufferView);
  throw ERR_INVALID_ARG_TYPE('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
}

/** The coder's next output, which may be empty. */
function nextOutput(coder: Coder): Promise<Uint8Array<ArrayBuffer>> {
  return new Promise((resolve, reject) => {
    coder.pull((error, output) =>
      error ? reject(error) : resolve(new Uint8Array(output.buffer as ArrayBuffer, output.byteOffset, output.length)),
    );
  });
}

function connect(coder: Coder): Sides {
  const source = new ChunkSource(BUFFERED_BYTES, (chunk: Uint8Array) => chunk.length);
  const sink = new Sink(1);
  let onWanted: (() => void) | undefined;

  function fail(error: unknown): void {
    source.error(error);
    sink.error(error);
    onWanted?.();
    coder.close();
  }
  async function convert(feed: () => void): Promise<void> {
    try {
      feed();
      while (coder.isPending) {
        if (!source.wantsMore)
          await new Promise<void>((resolve) => {
            onWanted = resolve;
          });
        if (!source.isOpen) throw sink.failure;
        const output = await nextOutput(coder).catch((cause) => {
          throw cause instanceof TypeError
            ? cause
            : Object.assign(new TypeError(cause.message, { cause }), { code: cause.code });
        });
        if (output.length > 0) source.enqueue(output);
      }
    } catch (error) {
      fail(error);
      throw error;
    }
  }

  source.producer = { pull: () => onWanted?.(), cancel: fail };
  sink.consumer = {
    write: (chunk) => convert(() => coder.feed(inputOf(chunk))),
    async close() {
      await convert(() => coder.feedEnd());
      coder.close();
      source.close();
    },
    abort: fail,
  };
  return { readable: readableOver(source.start()), writable: writableOver(sink.start()) };
}

export class CompressionStream {
  readonly #sides: Sides;

  constructor(format: string) {
    this.#sides = connect(openCoder(modesOf(format, 'CompressionStream')[0]));
  }

  get readable(): ReadableStream {
    return this.#sides.readable;
  }

  get writable(): WritableStream {
    return this.#sides.writable;
  }
}

export class DecompressionStream {
  readonly #sides: Sides;

  constructor(format: string) {
    this.#sides = connect(openCoder(modesOf(format, 'DecompressionStream')[1], { rejectGarbageAfterEnd: true }));
  }

  get readable(): ReadableStream {
    return this.#sides.readable;
  }

  get writable(): WritableStream {
    return this.#sides.writable;
  }
}

publish(CompressionStream, ({ readable, writable }) => ({ readable, writable }));
publish(DecompressionStream, ({ readable, writable }) => ({ readable, writable }));
