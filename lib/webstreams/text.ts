import { encodeUtf8 } from '../buffer/memory.ts';
import { TextDecoder } from '../buffer/text-decoder.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { coreOf, kCore, publish } from './brand.ts';
import type { ReadableStream } from './readable.ts';
import { Bridge } from './transform.ts';
import type { WritableStream } from './writable.ts';

const endsInHighSurrogate = (text: string): boolean => (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;

export class TextEncoderStream {
  declare [kCore]: Bridge;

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
    this[kCore] = bridge.start();
  }

  get encoding(): string {
    coreOf(this, TextEncoderStream);
    return 'utf-8';
  }

  get readable(): ReadableStream {
    return coreOf(this, TextEncoderStream).readable;
  }

  get writable(): WritableStream {
    return coreOf(this, TextEncoderStream).writable;
  }
}

export class TextDecoderStream {
  declare [kCore]: { bridge: Bridge; decoder: TextDecoder };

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
    this[kCore] = { bridge: bridge.start(), decoder };
  }

  get encoding(): string {
    return coreOf(this, TextDecoderStream).decoder.encoding;
  }

  get fatal(): boolean {
    return coreOf(this, TextDecoderStream).decoder.fatal;
  }

  get ignoreBOM(): boolean {
    return coreOf(this, TextDecoderStream).decoder.ignoreBOM;
  }

  get readable(): ReadableStream {
    return coreOf(this, TextDecoderStream).bridge.readable;
  }

  get writable(): WritableStream {
    return coreOf(this, TextDecoderStream).bridge.writable;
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
