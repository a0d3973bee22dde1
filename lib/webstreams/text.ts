import { encodeUtf8 } from '../buffer/memory.ts';
import { TextDecoder } from '../buffer/text-decoder.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { publish } from './brand.ts';
import type { ReadableStream } from './readable.ts';
import { Bridge } from './transform.ts';
import type { WritableStream } from './writable.ts';

const endsInHighSurrogate = (text: string): boolean => (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;

export class TextEncoderStream {
  readonly #bridge: Bridge;

  constructor() {
    const bridge = new Bridge();
    const emit = (text: string): void => void (text !== '' && bridge.enqueue(encodeUtf8(text)));
    // The other half of a pair may come with the next chunk.
    let held = '';
    bridge.steps = {
      transform(chunk: unknown) {
        const text = `${held}${chunk}`;
        held = endsInHighSurrogate(text) ? text.slice(-1) : '';
        emit(text.slice(0, text.length - held.length));
      },
      flush: () => emit(held),
    };
    this.#bridge = bridge.start();
  }

  get encoding(): string {
    void this.#bridge;
    return 'utf-8';
  }

  get readable(): ReadableStream {
    return this.#bridge.readable;
  }

  get writable(): WritableStream {
    return this.#bridge.writable;
  }
}

export class TextDecoderStream {
  readonly #bridge: Bridge;
  readonly #decoder: TextDecoder;

  constructor(encoding = 'utf-8', options: { fatal?: boolean; ignoreBOM?: boolean } = {}) {
    const decoder = new TextDecoder(encoding, options);
    const bridge = new Bridge();
    const emit = (text: string): void => void (text !== '' && bridge.enqueue(text));
    bridge.steps = {
      transform(chunk: Uint8Array) {
        if (chunk === undefined) throw ERR_INVALID_ARG_TYPE('chunk', ['ArrayBuffer', 'ArrayBufferView'], chunk);
        emit(decoder.decode(chunk, { stream: true }));
      },
      flush: () => emit(decoder.decode()),
    };
    this.#bridge = bridge.start();
    this.#decoder = decoder;
  }

  get encoding(): string {
    return this.#decoder.encoding;
  }

  get fatal(): boolean {
    return this.#decoder.fatal;
  }

  get ignoreBOM(): boolean {
    return this.#decoder.ignoreBOM;
  }

  get readable(): ReadableStream {
    return this.#bridge.readable;
  }

  get writable(): WritableStream {
    return this.#bridge.writable;
  }
}

publish(TextEncoderStream, ({ encoding, readable, writable }) => ({ encoding, readable, writable }));
publish(TextDecoderStream, ({ encoding, fatal, ignoreBOM, readable, writable }) => ({
  encoding,
  fatal,
  ignoreBOM,
  readable,
  writable,
}));
