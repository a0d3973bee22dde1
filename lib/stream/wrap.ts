// Reading from a stream that only emits 'data' and 'end'.
import type { EventEmitter } from '../events/emitter.ts';
import { destroyAny } from './abort.ts';
import { errorOrDestroy } from './lifecycle.ts';
import { Readable, type ReadableOptions } from './readable.ts';
import type { AnyStream } from './status.ts';

export function wrap(stream: Readable, source: AnyStream): void {
  let isPaused = false;
  source.on('data', (chunk: unknown) => {
    if (stream.push(chunk) || !source.pause) return;
    isPaused = true;
    source.pause();
  });
  source.on('end', () => stream.push(null));
  source.on('error', (error: Error) => errorOrDestroy(stream, error));
  for (const name of ['close', 'destroy']) source.on(name, () => stream.destroy());
  stream._read = () => {
    if (!isPaused || !source.resume) return;
    isPaused = false;
    source.resume();
  };
  for (const [key, member] of Object.entries(source)) {
    if (typeof member === 'function' && Reflect.get(stream, key) === undefined)
      Reflect.set(stream, key, member.bind(source));
  }
}

export function wrapInNew(
  source: EventEmitter & { objectMode?: boolean; readableObjectMode?: boolean },
  options?: ReadableOptions,
): Readable {
  return new Readable({
    objectMode: source.readableObjectMode ?? source.objectMode ?? true,
    ...options,
    destroy(error, callback) {
      destroyAny(source, error);
      callback(error);
    },
  }).wrap(source);
}
