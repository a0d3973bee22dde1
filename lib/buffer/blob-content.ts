// What a Blob holds: a list of parts that never change, so that slices and copies share them.
import { allocate } from 'native:buffer';

/** Bytes that are read only when they are wanted, such as those of a file. */
export interface LazyPart {
  readonly byteLength: number;
  subarray(start: number, end: number): LazyPart;
  /** Each chunk has an ArrayBuffer to itself, which the reader may keep. */
  read(): AsyncIterable<Uint8Array>;
}

export type Part = Uint8Array | LazyPart;

export interface Content {
  readonly parts: readonly Part[];
  readonly size: number;
  readonly type: string;
}

/** A stream copies a part in pieces of this size, so that it never doubles a large Blob's memory. */
const CHUNK_SIZE = 64 * 1024;

export const isInMemory = (part: Part): part is Uint8Array => ArrayBuffer.isView(part);

export function contentOf(parts: readonly Part[], type: string): Content {
  const size = parts.reduce((sum, part) => sum + part.byteLength, 0);
  return { parts, size, type: /^[ -~]*$/.test(type) ? type.toLowerCase() : '' };
}

export function sliceParts(parts: readonly Part[], start: number, end: number): Part[] {
  const kept: Part[] = [];
  let offset = 0;
  for (const part of parts) {
    const from = Math.max(start - offset, 0);
    const to = Math.min(end - offset, part.byteLength);
    if (from < to) kept.push(part.subarray(from, to));
    offset += part.byteLength;
  }
  return kept;
}

/** Chunks that the reader may keep. */
export async function* readChunks({ parts }: Content): AsyncGenerator<Uint8Array, void> {
  for (const part of parts) {
    if (!isInMemory(part)) yield* part.read();
    else for (let at = 0; at < part.length; at += CHUNK_SIZE) yield new Uint8Array(part.subarray(at, at + CHUNK_SIZE));
  }
}

export async function readWhole({ parts, size }: Content): Promise<Uint8Array<ArrayBuffer>> {
  const whole = new Uint8Array(allocate(size));
  let filled = 0;
  const append = (chunk: Uint8Array): void => {
    whole.set(chunk, filled);
    filled += chunk.length;
  };
  for (const part of parts) {
    if (isInMemory(part)) append(part);
    else for await (const chunk of part.read()) append(chunk);
  }
  return whole.fill(0, filled);
}
