// A source of bytes, which can fill the views that its reader brings.
import { ERR_INVALID_ARG_VALUE, ERR_INVALID_ARG_VALUE_RANGE, ERR_INVALID_STATE_TYPE } from '../core/errors.ts';
import { Queue } from '../core/queue.ts';
import { isMarkedAsUntransferable } from '../worker/transferable.ts';
import { type ReadRequest, Source } from './source.ts';

export type View = ArrayBufferView<ArrayBuffer>;
type Bytes = Uint8Array<ArrayBuffer>;
type ViewClass = (new (buffer: ArrayBuffer, offset: number, length: number) => View) & { BYTES_PER_ELEMENT?: number };

/** Memory that a read is waiting to have filled. */
interface Target {
  buffer: ArrayBuffer;
  readonly capacity: number;
  readonly offset: number;
  readonly size: number;
  readonly minimum: number;
  readonly View: ViewClass;
  filled: number;
  /** Its reader was released, so what it gathers goes to the queue. */
  isOrphan: boolean;
}

/** The producer's window on the first target. It is emptied once that target changes. */
export class Offer {
  source: ByteSource | undefined;
  view: Bytes | null;
  handle: object | undefined = undefined;

  constructor(source: ByteSource, view: Bytes) {
    this.source = source;
    this.view = view;
  }
}

const typedArrayName = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)
  ?.get as (this: unknown) => string | undefined;
const VIEW_CLASSES = new Map<string | undefined, ViewClass>(
  [
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float16Array,
    Float32Array,
    Float64Array,
    BigInt64Array,
    BigUint64Array,
  ].map((Class) => [Class.name, Class]),
);

/** The built-in class, never a subclass such as Buffer. */
const classOf = (view: View): ViewClass => VIEW_CLASSES.get(typedArrayName.call(view)) ?? DataView;

export const elementSizeOf = (view: View): number => classOf(view).BYTES_PER_ELEMENT ?? 1;

function takeOver(buffer: ArrayBuffer): ArrayBuffer {
  // Detaching the pool of small Buffers would empty all of them.
  if (isMarkedAsUntransferable(buffer)) throw ERR_INVALID_ARG_VALUE('buffer', buffer, 'is not transferable');
  return buffer.transferToFixedLength();
}

const elementSize = (target: Target): number => target.View.BYTES_PER_ELEMENT ?? 1;
const filledView = (target: Target): View =>
  new target.View(target.buffer.transfer(), target.offset, target.filled / elementSize(target));

export class ByteSource extends Source {
  readonly #queue = new Queue<Bytes>();
  readonly #targets = new Queue<Target>();
  readonly #autoAllocate: number | undefined;
  #queued = 0;
  #offer: Offer | undefined = undefined;

  constructor(highWaterMark: number, autoAllocate?: number) {
    super(highWaterMark);
    this.#autoAllocate = autoAllocate;
  }

  get queuedSize(): number {
    return this.#queued;
  }

  get hasTargets(): boolean {
    return this.#targets.length > 0;
  }

  get offer(): Offer | undefined {
    if (this.#offer === undefined && this.hasTargets) {
      const { buffer, offset, size, filled } = this.#targets.at(0);
      this.#offer = new Offer(this, new Uint8Array(buffer, offset + filled, size - filled));
    }
    return this.#offer;
  }

  enqueue(chunk: View): void {
    if (!this.isOpen) return;
    const { byteOffset, byteLength } = chunk;
    this.adopt(new Uint8Array(takeOver(chunk.buffer), byteOffset, byteLength));
  }

  /** `enqueue` for memory that nobody else holds. */
  adopt(bytes: Bytes): void {
    if (!this.isOpen) return;
    if (this.hasTargets) {
      const first = this.#targets.at(0);
      if (first.buffer.detached) throw ERR_INVALID_STATE_TYPE('Destination ArrayBuffer is detached');
      this.#withdrawOffer();
      first.buffer = first.buffer.transfer();
      if (first.isOrphan) this.#queueOrphan(first);
    }
    const { lock } = this;
    if (lock?.isByob === false) this.#serveQueued();
    if (lock?.isByob === false && lock.requests.length > 0) {
      if (this.hasTargets) this.#targets.shift();
      lock.requests.shift().onChunk(bytes as never);
    } else {
      this.#push(bytes);
      if (lock?.isByob) this.#commitAll(this.#fillTargets());
    }
    this.pullIfNeeded();
  }

  close(): void {
    if (!this.isOpen) return;
    if (this.#queued > 0) {
      this.isClosing = true;
      return;
    }
    if (this.hasTargets && this.#targets.at(0).filled % elementSize(this.#targets.at(0)) !== 0) {
      const error = ERR_INVALID_STATE_TYPE('Partial read');
      this.error(error);
      throw error;
    }
    this.finish();
  }

  /** Closes the stream and answers any read into a view, as the runtime's own producers must. */
  end(): void {
    this.close();
    if (this.state === 'closed' && this.hasTargets) this.respond(0);
  }

  readInto(view: View, minimum: number, request: ReadRequest<View>): void {
    this.isDisturbed = true;
    const { byteOffset: offset, byteLength: size } = view;
    let buffer: ArrayBuffer;
    try {
      if (this.state === 'errored') throw this.failure;
      buffer = takeOver(view.buffer);
    } catch (error) {
      request.onError(error);
      return;
    }
    const View = classOf(view);
    const target = {
      buffer,
      capacity: buffer.byteLength,
      offset,
      size,
      minimum: minimum * elementSizeOf(view),
      View,
      filled: 0,
      isOrphan: false,
    };
    if (this.hasTargets) {
      this.#await(target, request);
    } else if (this.state === 'closed') {
      request.onClose(new View(buffer, offset, 0));
    } else if (this.#fill(target)) {
      this.#onDequeued();
      request.onChunk(filledView(target));
    } else if (this.isClosing) {
      this.error(ERR_INVALID_STATE_TYPE('ReadableStream closed'));
      request.onError(this.failure);
    } else {
      this.#await(target, request);
      this.pullIfNeeded();
    }
  }

  /** The producer wrote `count` bytes into the offer. */
  respond(count: number): void {
    const first = this.#targets.at(0);
    if (this.state === 'closed' ? count !== 0 : count === 0) throw ERR_INVALID_ARG_VALUE('bytesWritten', count);
    if (first.filled + count > first.size) throw ERR_INVALID_ARG_VALUE_RANGE('bytesWritten', count);
    first.buffer = first.buffer.transfer();
    this.#onResponse(first, count);
  }

  respondWith(view: View): void {
    const first = this.#targets.at(0);
    const { byteLength } = view;
    if (this.state === 'closed' && byteLength !== 0) throw ERR_INVALID_STATE_TYPE('View is not zero-length');
    if (this.state !== 'closed' && byteLength === 0) throw ERR_INVALID_STATE_TYPE('View is zero-length');
    const fits = first.offset + first.filled === view.byteOffset && first.filled + byteLength <= first.size;
    if (!fits || first.capacity !== view.buffer.byteLength) throw ERR_INVALID_ARG_VALUE_RANGE('view', view);
    first.buffer = takeOver(view.buffer);
    this.#onResponse(first, byteLength);
  }

  override onRelease(): void {
    if (!this.hasTargets) return;
    const first = this.#targets.shift();
    first.isOrphan = true;
    this.#targets.clear();
    this.#targets.push(first);
  }

  protected serve(request: ReadRequest): void {
    if (this.#queued > 0) {
      this.#serveOne(request);
      return;
    }
    const size = this.#autoAllocate;
    if (size === undefined) {
      this.lock?.requests.push(request);
    } else {
      try {
        const buffer = new ArrayBuffer(size);
        this.#await(
          { buffer, capacity: size, offset: 0, size, minimum: 1, View: Uint8Array, filled: 0, isOrphan: false },
          request,
        );
      } catch (error) {
        request.onError(error);
        return;
      }
    }
    this.pullIfNeeded();
  }

  protected discardQueue(): void {
    this.#withdrawOffer();
    this.#targets.clear();
    this.#queue.clear();
    this.#queued = 0;
  }

  #await(target: Target, request: ReadRequest<View>): void {
    this.#targets.push(target);
    this.lock?.requests.push(request);
  }

  #push(bytes: Bytes): void {
    this.#queue.push(bytes);
    this.#queued += bytes.length;
  }

  #withdrawOffer(): void {
    if (this.#offer === undefined) return;
    this.#offer.source = undefined;
    this.#offer.view = null;
    this.#offer = undefined;
  }

  #onDequeued(): void {
    if (this.#queued === 0 && this.isClosing) this.finish();
    else this.pullIfNeeded();
  }

  #serveOne(request: ReadRequest<never>): void {
    const bytes = this.#queue.shift();
    this.#queued -= bytes.length;
    this.#onDequeued();
    request.onChunk(bytes as never);
  }

  #serveQueued(): void {
    while (this.#queued > 0 && this.waiting > 0) this.#serveOne(this.lock?.requests.shift() as ReadRequest<never>);
  }

  /** Moves the last `count` filled bytes of a target back to the queue. */
  #requeue(target: Target, count: number): void {
    const end = target.offset + target.filled;
    if (count > 0) this.#push(new Uint8Array(target.buffer.slice(end - count, end)));
    target.filled -= count;
  }

  #queueOrphan(target: Target): void {
    this.#requeue(target, target.filled);
    this.#targets.shift();
  }

  /** Copies from the queue, and returns whether the target now has enough. */
  #fill(target: Target): boolean {
    const reachable = Math.min(target.filled + this.#queued, target.size);
    const whole = reachable - (reachable % elementSize(target));
    const isEnough = whole >= target.minimum;
    const memory = new Uint8Array(target.buffer, target.offset, isEnough ? whole : reachable);
    while (target.filled < memory.length) {
      let bytes = this.#queue.shift();
      const room = memory.length - target.filled;
      if (bytes.length > room) {
        this.#queue.unshift(bytes.subarray(room));
        bytes = bytes.subarray(0, room);
      }
      memory.set(bytes, target.filled);
      target.filled += bytes.length;
      this.#queued -= bytes.length;
    }
    return isEnough;
  }

  /** All are filled before any is handed over, since that runs user code. */
  #fillTargets(full: Target[] = []): Target[] {
    while (this.#queued > 0 && this.hasTargets && this.#fill(this.#targets.at(0))) full.push(this.#targets.shift());
    return full;
  }

  #commitAll(targets: Target[]): void {
    for (const target of targets) {
      if (this.waiting === 0) return;
      const request = this.lock?.requests.shift() as ReadRequest<View>;
      if (this.state === 'closed') request.onClose(filledView(target));
      else request.onChunk(filledView(target));
    }
  }

  #onResponse(first: Target, count: number): void {
    this.#withdrawOffer();
    first.filled += count;
    if (this.state === 'closed') {
      if (first.isOrphan) this.#targets.shift();
      const owed = this.lock?.isByob ? this.waiting : 0;
      this.#commitAll(Array.from({ length: owed }, () => this.#targets.shift()));
    } else if (first.isOrphan) {
      this.#queueOrphan(first);
      if (this.lock?.isByob === false && !this.hasTargets) this.#serveQueued();
      else this.#commitAll(this.#fillTargets());
    } else if (first.filled >= first.minimum) {
      this.#targets.shift();
      this.#requeue(first, first.filled % elementSize(first));
      this.#commitAll(this.#fillTargets([first]));
    }
    this.pullIfNeeded();
  }
}
