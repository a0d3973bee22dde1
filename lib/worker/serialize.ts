// v8.serialize and its classes. The bytes are the same as Node's, so either can read the other's.
import { load } from 'eddy:library';
import { WireReader, WireWriter } from 'native:serializer';
import { Buffer, bufferOver } from '../buffer/buffer.ts';
import { isArrayBuffer } from '../util/types.ts';
import { invalidArgument } from './errors.ts';

type ViewClass = { new (buffer: ArrayBufferLike, offset: number, length: number): object; BYTES_PER_ELEMENT?: number };

/** A view is written as its position here, its size in bytes and its contents. */
const VIEW_NAMES = [
  'Int8Array',
  'Uint8Array',
  'Uint8ClampedArray',
  'Int16Array',
  'Uint16Array',
  'Int32Array',
  'Uint32Array',
  'Float32Array',
  'Float64Array',
  'DataView',
  'Buffer',
  'BigInt64Array',
  'BigUint64Array',
  'Float16Array',
];
const BUFFER_TYPE = VIEW_NAMES.indexOf('Buffer');

function checkView(value: unknown, name: string): asserts value is ArrayBufferView {
  if (!ArrayBuffer.isView(value)) throw invalidArgument(`${name} must be a TypedArray or a DataView`);
}

export class Serializer {
  readonly #writer = new WireWriter();
  /** Called with or without `new`. */
  declare _getDataCloneError: (message: string) => Error;
  _writeHostObject?(object: object): void;

  constructor() {
    this.#writer.throwCloneError = (message) => {
      throw this._getDataCloneError(message);
    };
    this.#writer.writeHostObject = (object) => {
      if (typeof this._writeHostObject === 'function') this._writeHostObject(object);
      else throw new Error(`#<${object.constructor?.name}> could not be cloned.`);
    };
  }

  writeHeader(): void {
    this.#writer.writeHeader();
  }

  writeValue(value: unknown): boolean {
    return this.#writer.writeValue(value);
  }

  releaseBuffer(): Buffer {
    return bufferOver(this.#writer.release());
  }

  transferArrayBuffer(id: number, arrayBuffer: ArrayBuffer): void {
    if (!isArrayBuffer(arrayBuffer)) throw invalidArgument('arrayBuffer must be an ArrayBuffer');
    this.#writer.transferBuffer(id >>> 0, arrayBuffer);
  }

  writeUint32(value: number): void {
    this.#writer.writeUint32(value >>> 0);
  }

  writeUint64(high: number, low: number): void {
    this.#writer.writeUint64(high >>> 0, low >>> 0);
  }

  writeDouble(value: number): void {
    this.#writer.writeDouble(Number(value));
  }

  writeRawBytes(source: ArrayBufferView): void {
    checkView(source, 'source');
    this.#writer.writeBytes(source);
  }

  _setTreatArrayBufferViewsAsHostObjects(mode: boolean): void {
    this.#writer.treatViewsAsHostObjects(Boolean(mode));
  }
}
Serializer.prototype._getDataCloneError = Error;

export class Deserializer {
  readonly #reader: WireReader;
  buffer: ArrayBufferView;
  _readHostObject?(): object;

  constructor(buffer: ArrayBufferView) {
    checkView(buffer, 'buffer');
    this.buffer = buffer;
    this.#reader = new WireReader(buffer);
    this.#reader.readHostObject = () => {
      if (typeof this._readHostObject === 'function') return this._readHostObject();
      throw new Error('Unable to deserialize cloned data.');
    };
  }

  readHeader(): boolean {
    return this.#reader.readHeader();
  }

  readValue(): unknown {
    return this.#reader.readValue();
  }

  getWireFormatVersion(): number {
    return this.#reader.version();
  }

  transferArrayBuffer(id: number, arrayBuffer: ArrayBufferLike): void {
    this.#reader.transferBuffer(id >>> 0, arrayBuffer);
  }

  readUint32(): number {
    return this.#reader.readUint32();
  }

  readUint64(): [high: number, low: number] {
    return this.#reader.readUint64();
  }

  readDouble(): number {
    return this.#reader.readDouble();
  }

  _readRawBytes(length: number): number {
    return this.#reader.skipBytes(length);
  }

  readRawBytes(length: number): Buffer {
    return bufferOver(this.buffer.buffer, this.buffer.byteOffset + this._readRawBytes(length), length);
  }
}

function viewTypeOf(view: ArrayBufferView): number {
  return view.constructor === Buffer ? BUFFER_TYPE : VIEW_NAMES.indexOf(Reflect.get(view, Symbol.toStringTag));
}

/** Writes only the bytes that a view covers, and keeps a Buffer a Buffer. */
export class DefaultSerializer extends Serializer {
  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  override _writeHostObject(view: object): void {
    if (!ArrayBuffer.isView(view)) throw new Error(`Unserializable host object: ${load('util/inspect').inspect(view)}`);
    this.writeUint32(viewTypeOf(view));
    this.writeUint32(view.byteLength);
    this.writeRawBytes(view);
  }
}

export class DefaultDeserializer extends Deserializer {
  override _readHostObject(): object {
    const type = this.readUint32();
    if (type >= VIEW_NAMES.length) throw new Error('Unable to deserialize cloned data.');
    const bytes = this.readRawBytes(this.readUint32());
    if (type === BUFFER_TYPE) return bytes;
    const View: ViewClass = Reflect.get(globalThis, VIEW_NAMES[type]);
    const width = View.BYTES_PER_ELEMENT ?? 1;
    const aligned = bytes.byteOffset % width === 0 ? bytes : new Uint8Array(bytes);
    return new View(aligned.buffer, aligned.byteOffset, bytes.length / width);
  }
}

export function serialize(value: unknown): Buffer {
  const serializer = new DefaultSerializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

export function deserialize(buffer: ArrayBufferView): unknown {
  const deserializer = new DefaultDeserializer(buffer);
  deserializer.readHeader();
  return deserializer.readValue();
}
