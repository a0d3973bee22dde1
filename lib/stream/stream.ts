// The base of all streams, with the `pipe` of streams that only emit 'data' and 'end'.
import { adoptShape } from '../core/legacy.ts';
import { type EmitterOptions, EventEmitter, type Listener, StreamListeners } from '../events/emitter.ts';

export type Callback = (error?: Error | null) => void;

/** What `pipe` needs of a destination, which may be any package's idea of a stream. */
export interface Destination extends EventEmitter {
  write(chunk: never): boolean | undefined;
  end(): unknown;
  destroy?(error?: Error): unknown;
  readonly writable?: boolean;
  readonly writableNeedDrain?: boolean;
}

interface OldSource extends EventEmitter {
  readable?: boolean;
  pause?(): unknown;
  resume?(): unknown;
}

/** Emitters from old packages have no `prependListener`. */
export function listenFirst(emitter: EventEmitter, name: string, listener: Listener): void {
  if (typeof emitter.prependListener === 'function') {
    emitter.prependListener(name, listener);
    return;
  }
  const others = emitter._events?.[name];
  if (others === undefined) emitter.on(name, listener);
  else emitter._events[name] = [listener, ...[others].flat()];
}

function pipeEvents(source: OldSource, destination: Destination, endsDestination: boolean): void {
  let isOver = !endsDestination;
  const concludeBy = (method: 'end' | 'destroy') => () => {
    if (isOver) return;
    isOver = true;
    destination[method]?.();
  };
  function onError(this: EventEmitter, error: unknown): void {
    detach();
    if (this.listenerCount?.('error') === 0) this.emit('error', error);
  }
  function detach(): void {
    for (const [emitter, name, listener] of links) emitter.removeListener(name, listener);
  }
  const links: [EventEmitter, string, Listener][] = [
    [source, 'data', (chunk: never) => destination.writable && destination.write(chunk) === false && source.pause?.()],
    [destination, 'drain', () => source.readable && source.resume?.()],
    [source, 'error', onError],
    [destination, 'error', onError],
  ];
  if (endsDestination) links.push([source, 'end', concludeBy('end')], [source, 'close', concludeBy('destroy')]);
  links.push([source, 'end', detach], [source, 'close', detach], [destination, 'close', detach]);
  for (const [emitter, name, listener] of links) {
    if (name === 'error') listenFirst(emitter, name, listener);
    else emitter.on(name, listener);
  }
}

class Shape extends EventEmitter {
  declare static construct: (self: never, options?: EmitterOptions) => void;

  pipe<D extends Destination>(destination: D, options?: { end?: boolean }): D {
    pipeEvents(this, destination, !Reflect.get(destination, '_isStdio') && options?.end !== false);
    destination.emit('pipe', this);
    return destination;
  }
}
Object.defineProperty(Shape, 'name', { value: 'Stream' });

export type Stream = Shape;
export const Stream = adoptShape(function (this: Shape, options?: EmitterOptions) {
  EventEmitter.init.call(this, options);
}, Shape);

/** What `Stream.call` does, with a slot ready for each event of a stream. */
export function initStream(stream: Stream, options: EmitterOptions | undefined): void {
  if (stream._events === undefined) {
    stream._events = new StreamListeners();
    stream._eventsCount = 0;
  }
  EventEmitter.init.call(stream, options);
}
