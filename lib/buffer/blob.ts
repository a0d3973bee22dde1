import { load } from 'eddy:library';
import { isAnyArrayBuffer } from 'native:buffer';
import {
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE,
  ERR_INVALID_STATE_TYPE,
  ERR_INVALID_THIS,
  ERR_MISSING_ARGS,
} from '../core/errors.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import type { ReadableStream } from '../webstreams/readable.ts';
import { defineCloneable } from '../worker/transferable.ts';
import { type Content, contentOf, isInMemory, type Part, readWhole, sliceParts } from './blob-content.ts';
import { bytesOf } from './kinds.ts';
import { encodeUtf8 } from './memory.ts';
import { TextDecoder } from './text-decoder.ts';

interface BlobOptions {
  type?: unknown;
  endings?: unknown;
}

/** In place of sources: the second argument is the content. */
const kAdopt: Iterable<never> = [];

let findContent: (value: unknown) => Content | undefined;

export const isBlob = (value: unknown): value is Blob => findContent(value) !== undefined;

export function blobContent(blob: unknown): Content {
  const content = findContent(blob);
  if (content === undefined) throw ERR_INVALID_THIS('Blob');
  return content;
}

/** A Blob of these very parts, which nobody may change from now on. */
export function blobOver(parts: readonly Part[], type = ''): Blob {
  return new Blob(kAdopt, contentOf(parts, type));
}

function gather(sources: Iterable<unknown>, options: BlobOptions | null | undefined): Content {
  if (Object(sources) !== sources || typeof sources[Symbol.iterator] !== 'function') {
    throw ERR_INVALID_ARG_TYPE('sources', 'a sequence', sources);
  }
  if (options !== undefined && options !== null && Object(options) !== options) {
    throw ERR_INVALID_ARG_TYPE('options', 'a dictionary', options);
  }
  const { endings = 'transparent', type = '' } = options ?? {};
  const isNative = `${endings}` === 'native';
  if (!isNative && `${endings}` !== 'transparent') throw ERR_INVALID_ARG_VALUE('options.endings', endings);
  const parts: Part[] = [];
  for (const source of sources) {
    if (isBlob(source)) {
      for (const part of blobContent(source).parts) parts.push(part);
    } else if (typeof source === 'object' && (ArrayBuffer.isView(source) || isAnyArrayBuffer(source))) {
      parts.push(new Uint8Array(bytesOf(source as ArrayBuffer)));
    } else {
      parts.push(encodeUtf8(isNative ? `${source}`.replace(/\r\n?/g, '\n') : `${source}`));
    }
  }
  return contentOf(parts, `${type}`);
}

/** Web IDL rounds a half to the even side here. */
function position(value: number, size: number): number {
  const number = +value || 0;
  const index = Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
  return index < 0 ? Math.max(size + index, 0) : Math.min(index, size);
}

function show(blob: Blob, fields: object, depth: number | null, options: object): string | Blob {
  if (depth !== null && depth < 0) return blob;
  return `${blob[Symbol.toStringTag]} ${load('util/inspect').inspect(fields, options)}`;
}

export class Blob {
  declare readonly [Symbol.toStringTag]: string;
  readonly #content: Content;

  static {
    findContent = (value) =>
      typeof value === 'object' && value !== null && #content in value ? value.#content : undefined;
  }

  constructor(sources: Iterable<unknown> = [], options: BlobOptions | null | undefined = undefined) {
    this.#content = sources === kAdopt ? (options as Content) : gather(sources, options);
  }

  get type(): string {
    return blobContent(this).type;
  }

  get size(): number {
    return blobContent(this).size;
  }

  slice(start = 0, end: number | undefined = undefined, contentType = ''): Blob {
    const { parts, size } = blobContent(this);
    return blobOver(
      sliceParts(parts, position(start, size), end === undefined ? size : position(end, size)),
      `${contentType}`,
    );
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return (await readWhole(blobContent(this))).buffer;
  }

  async text(): Promise<string> {
    const content = blobContent(this);
    const [first] = content.parts;
    return new TextDecoder().decode(content.parts.length === 1 && isInMemory(first) ? first : await readWhole(content));
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return await readWhole(blobContent(this));
  }

  stream(): ReadableStream<Uint8Array> {
    return load('buffer/blob-streams').byteStreamOf(blobContent(this));
  }

  textStream(): ReadableStream<string> {
    return load('buffer/blob-streams').textStreamOf(blobContent(this));
  }

  [kInspect](depth: number | null, options: object): string | Blob {
    return show(this, { size: this.size, type: this.type }, depth, options);
  }
}

export class File extends Blob {
  readonly #name: string;
  readonly #lastModified: number;

  constructor(
    fileBits: Iterable<unknown>,
    fileName: string,
    options: (BlobOptions & { lastModified?: number }) | null = {},
  ) {
    if (arguments.length < 2) throw ERR_MISSING_ARGS('fileBits', 'fileName');
    super(fileBits, options);
    const lastModified = options?.lastModified;
    this.#name = `${fileName}`.toWellFormed();
    this.#lastModified = lastModified === undefined ? Date.now() : +lastModified || 0;
  }

  get name(): string {
    return this.#name;
  }

  get lastModified(): number {
    return this.#lastModified;
  }

  override [kInspect](depth: number | null, options: object): string | Blob {
    const { size, type, name, lastModified } = this;
    return show(this, { size, type, name, lastModified }, depth, options);
  }
}

webInterface(Blob);
webInterface(File);

function pack(blob: Blob): { parts: Uint8Array[]; type: string } {
  const { parts, type } = blobContent(blob);
  if (!parts.every(isInMemory)) throw ERR_INVALID_STATE_TYPE('File-backed Blobs are not cloneable');
  // Cloning a view takes its whole buffer along.
  return { parts: parts.map((part) => (part.length < part.buffer.byteLength ? new Uint8Array(part) : part)), type };
}

defineCloneable(Blob, 'buffer/blob', { pack, unpack: ({ parts, type }) => blobOver(parts, type) });
defineCloneable(File, 'buffer/blob', {
  pack: (file) => ({ ...pack(file), name: file.name, lastModified: file.lastModified }),
  unpack: (data) => new File([blobOver(data.parts)], data.name, data),
});
