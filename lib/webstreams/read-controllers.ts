import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_INVALID_STATE_TYPE } from '../core/errors.ts';
import { validateBuffer } from '../core/validate.ts';
import { adopted, coreOf, kAdopt, kCore, publish } from './brand.ts';
import type { ByteSource, Offer, View } from './byte-source.ts';
import type { ChunkSource } from './source.ts';

/** Refuses shared memory, which cannot be handed over. */
export function validateView(view: unknown, name: string): asserts view is View {
  validateBuffer(view, name);
  if (view.buffer instanceof SharedArrayBuffer)
    throw ERR_INVALID_ARG_VALUE(name, view, 'must not be backed by a SharedArrayBuffer');
}

function openSource(source: ChunkSource): ChunkSource {
  if (!source.isOpen) throw ERR_INVALID_STATE_TYPE('Controller is already closed');
  return source;
}

function openByteSource(source: ByteSource): ByteSource {
  if (source.isOpen) return source;
  throw ERR_INVALID_STATE_TYPE(`${source.isClosing ? 'Controller' : 'ReadableStream'} is already closed`);
}

export class ReadableStreamDefaultController<R = unknown> {
  declare [kCore]: ChunkSource;

  constructor(permit: unknown = null, source?: ChunkSource) {
    this[kCore] = adopted(permit, source);
  }

  get desiredSize(): number | null {
    return coreOf(this, ReadableStreamDefaultController).desiredSize;
  }

  close(): void {
    openSource(coreOf(this, ReadableStreamDefaultController)).close();
  }

  enqueue(chunk: R | undefined = undefined): void {
    openSource(coreOf(this, ReadableStreamDefaultController)).enqueue(chunk);
  }

  error(error: unknown = undefined): void {
    coreOf(this, ReadableStreamDefaultController).error(error);
  }
}

function sourceOf(offer: Offer): ByteSource {
  if (offer.source === undefined) throw ERR_INVALID_STATE_TYPE('This BYOB request has been invalidated');
  return offer.source;
}

export class ReadableStreamBYOBRequest {
  declare [kCore]: Offer;

  constructor(permit: unknown = null, offer?: Offer) {
    this[kCore] = adopted(permit, offer);
  }

  get view(): Uint8Array | null {
    return coreOf(this, ReadableStreamBYOBRequest).view;
  }

  respond(bytesWritten: number): void {
    const offer = coreOf(this, ReadableStreamBYOBRequest);
    const count = Math.trunc(+bytesWritten);
    if (!(count >= 0 && count <= Number.MAX_SAFE_INTEGER))
      throw ERR_INVALID_ARG_TYPE('bytesWritten', 'number', bytesWritten);
    const source = sourceOf(offer);
    if (offer.view?.buffer.detached) throw ERR_INVALID_STATE_TYPE('Viewed ArrayBuffer is detached');
    source.respond(count);
  }

  respondWithNewView(view: ArrayBufferView): void {
    const source = sourceOf(coreOf(this, ReadableStreamBYOBRequest));
    validateView(view, 'view');
    if (view.buffer.detached) throw ERR_INVALID_STATE_TYPE('Viewed ArrayBuffer is detached');
    source.respondWith(view);
  }
}

export class ReadableByteStreamController {
  declare [kCore]: ByteSource;

  constructor(permit: unknown = null, source?: ByteSource) {
    this[kCore] = adopted(permit, source);
  }

  get byobRequest(): ReadableStreamBYOBRequest | null {
    const { offer } = coreOf(this, ReadableByteStreamController);
    if (offer === undefined) return null;
    offer.handle ??= new ReadableStreamBYOBRequest(kAdopt, offer);
    return offer.handle as ReadableStreamBYOBRequest;
  }

  get desiredSize(): number | null {
    return coreOf(this, ReadableByteStreamController).desiredSize;
  }

  close(): void {
    openByteSource(coreOf(this, ReadableByteStreamController)).close();
  }

  enqueue(chunk: ArrayBufferView): void {
    const source = coreOf(this, ReadableByteStreamController);
    validateView(chunk, 'buffer');
    if (chunk.byteLength === 0) throw ERR_INVALID_STATE_TYPE('chunk ArrayBuffer is zero-length or detached');
    openByteSource(source).enqueue(chunk);
  }

  error(error: unknown = undefined): void {
    coreOf(this, ReadableByteStreamController).error(error);
  }
}

publish(ReadableStreamDefaultController, () => ({}));
publish(ReadableByteStreamController, () => ({}));
publish(ReadableStreamBYOBRequest, ({ view }) => ({ view }));
