// The body of a request or a response. It stays in the form it came in until someone asks for a stream.
import { load } from 'eddy:library';
import { kUtf8 } from 'native:buffer';
import type { Blob } from '../buffer/blob.ts';
import type { Content } from '../buffer/blob-content.ts';
import { bytesOf, isUint8Array } from '../buffer/kinds.ts';
import { encodeUtf8 } from '../buffer/memory.ts';
import { readText, textSize } from '../buffer/text.ts';
import { isDisturbed, kIsDisturbed } from '../stream/status.ts';
import type { ReadableStream } from '../webstreams/readable.ts';
import type { FormData } from './form-data.ts';
import type { HeaderList } from './header-list.ts';
import { alone, type Incoming } from './incoming.ts';
import type { Payload } from './wire.ts';

type ByteStream = ReadableStream<Uint8Array>;
/** What can be read again and again, for a clone or a redirect. */
type Stored = string | Uint8Array | Content;

const streams = (): typeof import('./body-streams.ts') => load('fetch/body-streams');

export class Body {
  readonly stored: Stored | undefined;
  /** The Content-Type that goes with it, unless the program gives one. */
  readonly type: string | undefined;
  #incoming: Incoming | undefined;
  #stream: ByteStream | undefined;
  #isTaken = false;

  constructor(stored: Stored | undefined, type?: string, stream?: ByteStream, incoming?: Incoming) {
    this.stored = stored;
    this.type = type;
    this.#stream = stream;
    this.#incoming = incoming;
  }

  get length(): number | undefined {
    const { stored } = this;
    if (typeof stored === 'string') return textSize(stored, kUtf8);
    return isUint8Array(stored) ? stored.length : stored?.size;
  }

  get stream(): ByteStream {
    this.#stream ??= this.#isTaken
      ? streams().spentStream()
      : streams().streamOf(this.#incoming ?? (this.stored as Stored));
    return this.#stream;
  }

  get isUsed(): boolean {
    return this.#isTaken || this.#stream?.[kIsDisturbed] === true;
  }

  get isUnusable(): boolean {
    return this.isUsed || this.#stream?.locked === true;
  }

  /** All of it. Bytes that are `stored` must be copied before a program gets them. */
  take(): string | Uint8Array | Promise<Uint8Array> {
    if (this.#stream !== undefined) return streams().collect(this.#stream);
    this.#isTaken = true;
    if (this.#incoming !== undefined) return this.#incoming.collect();
    const stored = this.stored as Stored;
    return typeof stored === 'string' || isUint8Array(stored) ? stored : load('buffer/blob-content').readWhole(stored);
  }

  /** For sending. A stream gives its chunks only once. */
  toPayload(): Payload {
    const { stored } = this;
    if (stored === undefined) return this.stream;
    return typeof stored === 'string' || isUint8Array(stored) ? stored : load('buffer/blob-content').readChunks(stored);
  }

  clone(): Body {
    if (this.#stream === undefined && this.stored !== undefined) return new Body(this.stored, this.type);
    const [kept, given] = this.stream.tee();
    this.#stream = kept;
    return new Body(this.stored, this.type, given);
  }

  /** A new body with the content, which leaves this one used. */
  handOver(): Body {
    const stream = this.stored === undefined ? streams().handOver(this.stream) : undefined;
    this.#isTaken = true;
    return new Body(this.stored, this.type, stream);
  }
}

const tagOf = (value: object): unknown => Reflect.get(value, Symbol.toStringTag);

function bodyOfStream(source: AsyncIterable<unknown>): Body {
  if (isDisturbed(source) || Reflect.get(source, 'locked'))
    throw new TypeError('Response body object should not be disturbed or locked');
  const stream = load('webstreams/readable').isReadableStream(source)
    ? (source as ByteStream)
    : streams().streamOfIterable(source);
  return new Body(undefined, undefined, stream);
}

/** From a `BodyInit`. Anything that is none of its kinds is text. */
export function toBody(init: unknown): Body {
  if (typeof init === 'object' && init !== null) {
    const tag = tagOf(init);
    if (ArrayBuffer.isView(init) || tag === 'ArrayBuffer' || tag === 'SharedArrayBuffer') {
      return new Body(new Uint8Array(bytesOf(init as ArrayBufferView)));
    }
    if (tag === 'URLSearchParams') return new Body(`${init}`, 'application/x-www-form-urlencoded;charset=UTF-8');
    if (Symbol.asyncIterator in init) return bodyOfStream(init as AsyncIterable<unknown>);
    const { isBlob, blobContent } = load('buffer/blob');
    const content =
      tag === 'FormData' ? load('fetch/form-codec').encodeForm(init as never) : isBlob(init) && blobContent(init);
    if (content) return new Body(content, content.type || undefined);
  }
  return new Body(`${init}`.toWellFormed(), 'text/plain;charset=UTF-8');
}

export interface Message {
  body: Body | null;
  readonly headers: HeaderList;
}

/** The members that Request and Response share. */
export interface BodyMixin {
  readonly body: ByteStream | null;
  readonly bodyUsed: boolean;
  arrayBuffer(): Promise<ArrayBuffer>;
  blob(): Promise<Blob>;
  bytes(): Promise<Uint8Array>;
  formData(): Promise<FormData>;
  json(): Promise<unknown>;
  text(): Promise<string>;
}

type Convert<T> = (content: string | Uint8Array, message: Message) => T;

function toText(content: string | Uint8Array): string {
  const text = typeof content === 'string' ? content : readText(content, kUtf8, 0, content.length);
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

const toJson: Convert<unknown> = (content) => JSON.parse(toText(content));
const mediaTypeOf = ({ headers }: Message) => load('fetch/media-type').mediaTypeOf(headers.get('content-type'));

const toBytes: Convert<Uint8Array<ArrayBuffer>> = (content, { body }) => {
  if (typeof content === 'string') return encodeUtf8(content);
  return content === body?.stored ? new Uint8Array(content) : alone(content);
};

const toArrayBuffer: Convert<ArrayBuffer> = (content, message) => toBytes(content, message).buffer;
const toBlob: Convert<Blob> = (content, message) =>
  load('buffer/blob').blobOver([toBytes(content, message)], `${mediaTypeOf(message) ?? ''}`);
const toForm: Convert<FormData> = (content, message) =>
  load('fetch/form-codec').decodeForm(toBytes(content, message), mediaTypeOf(message));

function usableBody({ body }: Message): Body | null {
  if (body?.isUnusable) throw new TypeError('Body is unusable: Body has already been read');
  return body;
}

export function defineBodyMixin<T extends object>(prototype: T, messageOf: (self: T) => Message): void {
  function consume<R>(self: T, convert: Convert<R>): Promise<R> {
    try {
      const message = messageOf(self);
      const content = usableBody(message)?.take() ?? '';
      return content instanceof Promise
        ? content.then((bytes) => convert(bytes, message))
        : Promise.resolve(convert(content, message));
    } catch (error) {
      return Promise.reject(error);
    }
  }
  const members: BodyMixin & ThisType<T> & { textStream(): unknown } = {
    get body() {
      return messageOf(this).body?.stream ?? null;
    },
    get bodyUsed() {
      return messageOf(this).body?.isUsed ?? false;
    },
    arrayBuffer() {
      return consume(this, toArrayBuffer);
    },
    blob() {
      return consume(this, toBlob);
    },
    bytes() {
      return consume(this, toBytes);
    },
    formData() {
      return consume(this, toForm);
    },
    json() {
      return consume(this, toJson);
    },
    text() {
      return consume(this, toText);
    },
    textStream() {
      const { stream } = usableBody(messageOf(this)) ?? new Body('');
      return stream.pipeThrough(new (load('webstreams/text').TextDecoderStream)());
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));
}
