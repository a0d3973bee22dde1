import { load } from 'eddy:library';

/** How to load each class that is both a global and a member of `node:stream/web`. */
export const classes = {
  ReadableStream: () => load('webstreams/readable').ReadableStream,
  ReadableStreamDefaultReader: () => load('webstreams/readers').ReadableStreamDefaultReader,
  ReadableStreamBYOBReader: () => load('webstreams/readers').ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest: () => load('webstreams/read-controllers').ReadableStreamBYOBRequest,
  ReadableByteStreamController: () => load('webstreams/read-controllers').ReadableByteStreamController,
  ReadableStreamDefaultController: () => load('webstreams/read-controllers').ReadableStreamDefaultController,
  TransformStream: () => load('webstreams/transform').TransformStream,
  TransformStreamDefaultController: () => load('webstreams/transform').TransformStreamDefaultController,
  WritableStream: () => load('webstreams/writable').WritableStream,
  WritableStreamDefaultWriter: () => load('webstreams/writable').WritableStreamDefaultWriter,
  WritableStreamDefaultController: () => load('webstreams/writable').WritableStreamDefaultController,
  ByteLengthQueuingStrategy: () => load('webstreams/strategies').ByteLengthQueuingStrategy,
  CountQueuingStrategy: () => load('webstreams/strategies').CountQueuingStrategy,
  TextEncoderStream: () => load('webstreams/text').TextEncoderStream,
  TextDecoderStream: () => load('webstreams/text').TextDecoderStream,
  CompressionStream: () => load('webstreams/compression').CompressionStream,
  DecompressionStream: () => load('webstreams/compression').DecompressionStream,
};
