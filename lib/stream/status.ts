// Questions about anything that looks like a stream: ours, HTTP messages, web streams and those of old packages.
import type { EventEmitter } from '../events/emitter.ts';

// Web streams answer through these, and so do copies of the stream library on npm.
export const kIsDestroyed: unique symbol = Symbol.for('nodejs.stream.destroyed');
export const kIsErrored: unique symbol = Symbol.for('nodejs.stream.errored');
export const kIsReadable: unique symbol = Symbol.for('nodejs.stream.readable');
export const kIsWritable: unique symbol = Symbol.for('nodejs.stream.writable');
export const kIsDisturbed: unique symbol = Symbol.for('nodejs.stream.disturbed');
export const kClosedPromise: unique symbol = Symbol.for('nodejs.webstream.isClosedPromise');
export const kErrorStream: unique symbol = Symbol.for('nodejs.webstream.controllerErrorFunction');

interface LooseState {
  readable?: boolean;
  writable?: boolean;
  ended?: boolean;
  endEmitted?: boolean;
  finished?: boolean;
  length?: number;
  pendingcb?: number;
  errored?: Error | boolean | null;
  errorEmitted?: boolean;
  destroyed?: boolean;
  closed?: boolean;
  autoDestroy?: boolean;
  emitClose?: boolean;
}

export interface AnyStream extends EventEmitter {
  _readableState?: LooseState;
  _writableState?: LooseState;
  readable?: boolean;
  writable?: boolean;
  readableEnded?: boolean;
  writableEnded?: boolean;
  writableFinished?: boolean;
  writableNeedDrain?: boolean;
  readableObjectMode?: boolean;
  writableObjectMode?: boolean;
  readableDidRead?: boolean;
  readableAborted?: boolean;
  destroyed?: boolean;
  pipe?(destination: never, options?: { end?: boolean }): unknown;
  read?(): unknown;
  write?(chunk: never, encoding?: never): unknown;
  end?(): unknown;
  pause?(): unknown;
  resume?(): unknown;
  destroy?(error?: Error | null): unknown;
  close?(): unknown;
  // HTTP messages
  _closed?: boolean;
  _defaultKeepAlive?: boolean;
  _sent100?: boolean;
  _consuming?: boolean;
  _dumped?: boolean;
  aborted?: boolean | number;
  req?: AnyStream;
  socket?: unknown;
  setHeader?: unknown;
  abort?(): void;
  [kIsDestroyed]?: boolean;
  [kIsErrored]?: boolean;
  [kIsReadable]?: boolean;
  [kIsWritable]?: boolean;
  [kIsDisturbed]?: boolean;
}

export interface WebStream {
  [kClosedPromise]: { promise: Promise<void> };
  [kErrorStream](error: unknown): void;
}

const loosely = (value: unknown): AnyStream | undefined => value as AnyStream | undefined;
const hasMethod = (value: unknown, name: PropertyKey): boolean =>
  typeof (value as Record<PropertyKey, unknown> | undefined)?.[name] === 'function';

export function isNodeStream(value: unknown): value is AnyStream {
  const stream = loosely(value);
  if (stream?._readableState || stream?._writableState) return true;
  return hasMethod(stream, 'on') && (hasMethod(stream, 'write') || hasMethod(stream, 'pipe'));
}

export function hasReadableSide(value: unknown): boolean {
  const stream = loosely(value);
  if (typeof stream?.pipe !== 'function' || typeof stream.on !== 'function') return false;
  return !stream._writableState || (Boolean(stream._readableState) && stream._readableState?.readable !== false);
}

export function hasWritableSide(value: unknown): boolean {
  const stream = loosely(value);
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function') return false;
  return !stream._readableState || stream._writableState?.writable !== false;
}

export const isWebReadable = (value: unknown): boolean =>
  !isNodeStream(value) && hasMethod(value, 'getReader') && hasMethod(value, 'pipeThrough');

export const isWebWritable = (value: unknown): boolean =>
  !isNodeStream(value) && hasMethod(value, 'getWriter') && hasMethod(value, 'abort');

export const isWebPair = (value: unknown): boolean =>
  !isNodeStream(value) && typeof loosely(value)?.readable === 'object' && typeof loosely(value)?.writable === 'object';

export const isWebStream = (value: unknown): value is WebStream =>
  isWebReadable(value) || isWebWritable(value) || isWebPair(value);
export const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> =>
  hasMethod(value, Symbol.asyncIterator);
export const isThenable = (value: unknown): value is PromiseLike<unknown> => hasMethod(value, 'then');

export const isIterable = (value: unknown): value is Iterable<unknown> | AsyncIterable<unknown> =>
  isAsyncIterable(value) || hasMethod(value, Symbol.iterator);

export const isClientRequest = (stream: AnyStream | undefined): boolean =>
  Boolean(stream?.setHeader) && typeof stream?.abort === 'function';

export const isOutgoingMessage = (stream: AnyStream): boolean =>
  typeof stream._closed === 'boolean' && Boolean(stream.setHeader);
export const isServerResponse = (stream: AnyStream): boolean => isOutgoingMessage(stream) && !isClientRequest(stream);

export const isServerRequest = (stream: AnyStream): boolean =>
  typeof stream._consuming === 'boolean' && typeof stream._dumped === 'boolean' && !isClientRequest(stream.req);

export function isDestroyed(stream: unknown): boolean | null {
  if (!isNodeStream(stream)) return null;
  return Boolean(
    stream.destroyed || stream[kIsDestroyed] || (stream._writableState ?? stream._readableState)?.destroyed,
  );
}

/** Whether 'end' was emitted or, if `orDue`, whether nothing is left to read before it. */
export function hasEnded(stream: AnyStream, orDue = false): boolean {
  const state = stream._readableState;
  if (!state || state.errored) return false;
  return Boolean(state.endEmitted || (orDue && state.ended && state.length === 0));
}

/** Whether 'finish' was emitted or, if `orDue`, whether nothing is left to write before it. */
export function hasFinished(stream: AnyStream, orDue = false): boolean {
  if (stream.writableFinished === true) return true;
  const state = stream._writableState;
  if (!state || state.errored || typeof stream.write !== 'function') return false;
  return Boolean(state.finished || (orDue && state.ended && state.length === 0));
}

export function isReadable(value: unknown): boolean | null {
  const stream = loosely(value);
  const answer = stream?.[kIsReadable];
  if (typeof answer === 'boolean') return answer;
  if (typeof stream?.readable !== 'boolean') return null;
  return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasEnded(stream);
}

export function isWritable(value: unknown): boolean | null {
  const stream = loosely(value);
  const answer = stream?.[kIsWritable];
  if (typeof answer === 'boolean') return answer;
  if (typeof stream?.writable !== 'boolean') return null;
  return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && !stream.writableEnded;
}

export function isDisturbed(value: unknown): boolean {
  const stream = loosely(value);
  return Boolean(stream?.[kIsDisturbed] ?? (stream?.readableDidRead || stream?.readableAborted));
}

export function isErrored(value: unknown): boolean {
  const stream = loosely(value);
  return Boolean(stream?.[kIsErrored] ?? (stream?._readableState ?? stream?._writableState)?.errorEmitted);
}

export function errorOf(stream: AnyStream): Error | undefined {
  const error = stream._readableState?.errored || stream._writableState?.errored;
  return error && error !== true ? error : undefined;
}

export function isClosed(stream: AnyStream): boolean {
  const closed: unknown = Reflect.get(stream, 'closed');
  if (typeof closed === 'boolean') return closed;
  return Boolean(
    stream._writableState?.closed || stream._readableState?.closed || (isOutgoingMessage(stream) && stream._closed),
  );
}

/** Whether the stream is sure to emit 'close' by itself once it is done. */
export function willEmitClose(stream: AnyStream): boolean {
  const state = stream._writableState ?? stream._readableState;
  return state ? Boolean(state.autoDestroy && state.emitClose) && state.closed === false : isServerResponse(stream);
}
