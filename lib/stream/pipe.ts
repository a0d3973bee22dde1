import type { EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { errorOrDestroy, type Managed } from './lifecycle.ts';
import type { Readable } from './readable.ts';
import { END_EMITTED, FLOWING, type ReadableState } from './readable-state.ts';
import { type Destination, listenFirst } from './stream.ts';

/** Hands each removal to one pipe only, when a source is piped to the same destination twice. */
interface UnpipeNote {
  hasUnpiped: boolean;
}

function awaitDrain(state: ReadableState, destination: Destination): void {
  if (!state.pipes.includes(destination)) return;
  if (state.awaitDrainWriters instanceof Set) state.awaitDrainWriters.add(destination);
  else state.awaitDrainWriters = destination;
}

/** Whether no destination is awaited any longer. */
function noteDrain(state: ReadableState, destination: Destination): boolean {
  const awaited = state.awaitDrainWriters;
  if (awaited instanceof Set) {
    awaited.delete(destination);
    return awaited.size === 0;
  }
  if (awaited === destination) state.awaitDrainWriters = null;
  return state.awaitDrainWriters === null;
}

/** The pipe's own listener must not count as having handled the error. */
function raiseIfUnheard(destination: EventEmitter, error: Error): void {
  if (destination.listenerCount?.('error') > 0) return;
  const managed = destination as Managed;
  const state = managed._writableState ?? managed._readableState;
  if (state?.flags !== undefined && !state.errorEmitted) errorOrDestroy(managed, error);
  else destination.emit('error', error);
}

export function pipe(source: Readable, destination: Destination, shouldEnd: boolean): void {
  const state = source._readableState;
  if (state.pipes.length === 1 && !(state.awaitDrainWriters instanceof Set)) {
    state.awaitDrainWriters = new Set(state.awaitDrainWriters === null ? [] : [state.awaitDrainWriters]);
  }
  state.pipes = [...state.pipes, destination];
  let isAttached = true;
  let hasPaused = false;

  function pause(): void {
    if (isAttached) {
      awaitDrain(state, destination);
      source.pause();
    }
    if (!hasPaused) destination.on('drain', onDrain);
    hasPaused = true;
  }
  function onData(chunk: never): void {
    try {
      if (destination.write(chunk) === false) pause();
    } catch (error) {
      if (typeof destination.destroy !== 'function') throw error;
      destination.destroy(error as Error);
    }
  }
  function onDrain(): void {
    if (noteDrain(state, destination) && source._events.data !== undefined) source.resume();
  }
  function disconnect(): void {
    source.unpipe(destination);
  }
  function onEnd(): void {
    if (shouldEnd && !Reflect.get(destination, '_isStdio')) destination.end();
    else disconnect();
  }
  function onError(error: Error): void {
    disconnect();
    destination.removeListener('error', onError);
    raiseIfUnheard(destination, error);
  }
  function onUnpipe(from: Readable, note?: UnpipeNote): void {
    if (from !== source || note?.hasUnpiped !== false) return;
    note.hasUnpiped = true;
    isAttached = false;
    destination.removeListener('close', disconnect);
    destination.removeListener('finish', disconnect);
    destination.removeListener('drain', onDrain);
    destination.removeListener('error', onError);
    destination.removeListener('unpipe', onUnpipe);
    source.removeListener('end', onEnd);
    source.removeListener('data', onData);
    // The other destinations must not wait for a 'drain' from this one.
    const isBehind = (destination as { _writableState?: { needDrain: boolean } })._writableState?.needDrain ?? true;
    if (hasPaused && isBehind && state.awaitDrainWriters !== null) onDrain();
  }

  if (state.flags & END_EMITTED) nextTick(onEnd);
  else source.on('end', onEnd);
  destination.on('unpipe', onUnpipe);
  source.on('data', onData);
  listenFirst(destination, 'error', onError);
  destination.on('close', disconnect);
  destination.on('finish', disconnect);
  destination.emit('pipe', source);
  if (destination.writableNeedDrain === true) pause();
  else if ((state.flags & FLOWING) === 0) source.resume();
}

export function unpipe(source: Readable, destination: Destination | undefined): void {
  const state = source._readableState;
  const { pipes } = state;
  const index = destination ? pipes.indexOf(destination) : 0;
  if (index < 0 || pipes.length === 0) return;
  state.pipes = destination ? pipes.toSpliced(index, 1) : [];
  if (state.pipes.length === 0) source.pause();
  for (const removed of destination ? [destination] : pipes) removed.emit('unpipe', source, { hasUnpiped: false });
}
