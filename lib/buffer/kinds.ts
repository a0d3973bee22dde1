// Telling the kinds of binary data apart, whichever context made them, without a native call.
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';

function getterOf<T>(prototype: object, key: PropertyKey): (target: unknown) => T {
  return Function.prototype.call.bind(Object.getOwnPropertyDescriptor(prototype, key)?.get as () => T);
}

const typedArrayPrototype: object = Object.getPrototypeOf(Uint8Array.prototype);
const typedArrayName = getterOf<string | undefined>(typedArrayPrototype, Symbol.toStringTag);

/** A typed array's real size, whatever its own properties say. */
export const sizeOf = getterOf<number>(typedArrayPrototype, 'byteLength');

export const isTypedArray = (value: unknown): value is Uint8Array => typedArrayName(value) !== undefined;
export const isUint8Array = (value: unknown): value is Uint8Array => typedArrayName(value) === 'Uint8Array';

export function validateBytes(value: unknown, name: string): asserts value is Uint8Array {
  if (!isUint8Array(value)) throw ERR_INVALID_ARG_TYPE(name, ['Buffer', 'Uint8Array'], value);
}

/** The same memory, as bytes. */
export function bytesOf(source: ArrayBufferView | ArrayBufferLike): Uint8Array {
  if (isUint8Array(source)) return source;
  if (source.byteLength === 0) return new Uint8Array(0); // It may be detached.
  if (!ArrayBuffer.isView(source)) return new Uint8Array(source);
  return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
}
