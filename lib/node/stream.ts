import { load } from 'eddy:library';
import { isUint8Array } from '../buffer/kinds.ts';
import { defineLazy } from '../core/properties.ts';
import { asBuffer } from '../stream/chunks.ts';
import { Duplex } from '../stream/duplex.ts';
import { Readable } from '../stream/readable.ts';
import { getDefaultHighWaterMark, setDefaultHighWaterMark } from '../stream/state.ts';
import { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } from '../stream/status.ts';
import { Stream } from '../stream/stream.ts';
import { PassThrough, Transform } from '../stream/transform.ts';
import { Writable } from '../stream/writable.ts';
// Packages reach EventEmitter's statics through Stream, which inherits them.
import './events.ts';

const members = {
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  setDefaultHighWaterMark,
  getDefaultHighWaterMark,
  Stream,
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: isUint8Array,
  _uint8ArrayToBuffer: asBuffer,
};

export default defineLazy(Object.assign(Stream, members), {
  duplexPair: () => load('stream/pair').duplexPair,
  pipeline: () => load('stream/pipeline').pipeline,
  addAbortSignal: () => load('stream/abort').addAbortSignal,
  finished: () => load('stream/finished').finished,
  destroy: () => load('stream/abort').destroyAny,
  compose: () => load('stream/compose').compose,
  promises: () => load('node/stream/promises').default,
});
