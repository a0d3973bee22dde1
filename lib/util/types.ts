// `util.types`: checks that a changed prototype or another context cannot fool.
import * as engine from 'native:introspect';
import { brands } from './brands.ts';

type Guard<T> = (value: unknown) => value is T;
export type TypedArray =
  | Uint8Array
  | Uint8ClampedArray
  | Uint16Array
  | Uint32Array
  | Int8Array
  | Int16Array
  | Int32Array
  | Float16Array
  | Float32Array
  | Float64Array
  | BigInt64Array
  | BigUint64Array;

const typedArrayName = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)
  ?.get as (this: unknown) => string | undefined;
const nameOf: (value: unknown) => string | undefined = Function.prototype.call.bind(typedArrayName);

export const isArrayBufferView: Guard<ArrayBufferView> = ArrayBuffer.isView;
export const isTypedArray = (value: unknown): value is TypedArray => nameOf(value) !== undefined;
export const isDataView = (value: unknown): value is DataView => isArrayBufferView(value) && !isTypedArray(value);
export const isUint8Array = (value: unknown): value is Uint8Array => nameOf(value) === 'Uint8Array';
export const isUint8ClampedArray = (value: unknown): value is Uint8ClampedArray =>
  nameOf(value) === 'Uint8ClampedArray';
export const isUint16Array = (value: unknown): value is Uint16Array => nameOf(value) === 'Uint16Array';
export const isUint32Array = (value: unknown): value is Uint32Array => nameOf(value) === 'Uint32Array';
export const isInt8Array = (value: unknown): value is Int8Array => nameOf(value) === 'Int8Array';
export const isInt16Array = (value: unknown): value is Int16Array => nameOf(value) === 'Int16Array';
export const isInt32Array = (value: unknown): value is Int32Array => nameOf(value) === 'Int32Array';
export const isFloat16Array = (value: unknown): value is Float16Array => nameOf(value) === 'Float16Array';
export const isFloat32Array = (value: unknown): value is Float32Array => nameOf(value) === 'Float32Array';
export const isFloat64Array = (value: unknown): value is Float64Array => nameOf(value) === 'Float64Array';
export const isBigInt64Array = (value: unknown): value is BigInt64Array => nameOf(value) === 'BigInt64Array';
export const isBigUint64Array = (value: unknown): value is BigUint64Array => nameOf(value) === 'BigUint64Array';

export const isAnyArrayBuffer = engine.isAnyArrayBuffer as Guard<ArrayBufferLike>;
export const isArgumentsObject = engine.isArgumentsObject as Guard<IArguments>;
export const isArrayBuffer = engine.isArrayBuffer as Guard<ArrayBuffer>;
export const isAsyncFunction = engine.isAsyncFunction;
export const isBigIntObject = engine.isBigIntObject;
export const isBooleanObject = engine.isBooleanObject;
export const isBoxedPrimitive = engine.isBoxedPrimitive;
export const isDate = engine.isDate as Guard<Date>;
export const isExternal = engine.isExternal;
export const isGeneratorFunction = engine.isGeneratorFunction;
export const isGeneratorObject = engine.isGeneratorObject as Guard<Generator>;
export const isMap = engine.isMap as Guard<Map<unknown, unknown>>;
export const isMapIterator = engine.isMapIterator;
export const isModuleNamespaceObject = engine.isModuleNamespaceObject;
export const isNativeError = engine.isNativeError as Guard<Error>;
export const isNumberObject = engine.isNumberObject;
export const isPromise = engine.isPromise as Guard<Promise<unknown>>;
export const isProxy = engine.isProxy;
export const isRegExp = engine.isRegExp as Guard<RegExp>;
export const isSet = engine.isSet as Guard<Set<unknown>>;
export const isSetIterator = engine.isSetIterator;
export const isSharedArrayBuffer = engine.isSharedArrayBuffer as Guard<SharedArrayBuffer>;
export const isStringObject = engine.isStringObject;
export const isSymbolObject = engine.isSymbolObject;
export const isWeakMap = engine.isWeakMap as Guard<WeakMap<object, unknown>>;
export const isWeakSet = engine.isWeakSet as Guard<WeakSet<object>>;

export const isKeyObject = (value: unknown): boolean => brands.isKeyObject(value);
export const isCryptoKey = (value: unknown): boolean => brands.isCryptoKey(value);
