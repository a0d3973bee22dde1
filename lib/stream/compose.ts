import { load } from 'eddy:library';
import { AbortError, ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } from '../core/errors.ts';
import { destroyAny } from './abort.ts';
import { Duplex } from './duplex.ts';
import { duplexFrom } from './duplex-from.ts';
import { runPipeline } from './pipeline.ts';
import { relayReads, relayWrites } from './relay.ts';
import { type AnyStream, isNodeStream, isReadable, isWebPair, isWebStream, isWritable } from './status.ts';
import type { Callback } from './stream.ts';

/** The two ends must be Node streams, for the composed stream to relay to. */
function toEnd(stage: unknown, name: string): unknown {
  if (isWebPair(stage)) return load('webstreams/to-node').duplexFromWeb(stage, { objectMode: true });
  return typeof stage === 'function' || isWebStream(stage) ? duplexFrom(stage, name) : stage;
}

export function compose(...given: unknown[]): Duplex {
  if (given.length === 0) throw ERR_MISSING_ARGS('streams');
  if (given.length === 1) return Duplex.from(given[0]);
  const last = given.length - 1;
  const stages = given.map((stage, index) =>
    index === 0 || index === last ? toEnd(stage, `streams[${index}]`) : stage,
  );
  for (const [index, stage] of stages.entries()) {
    if ((!isNodeStream(stage) && !isWebStream(stage)) || isWebPair(stage)) continue;
    const name = `streams[${index}]`;
    if (index < last && !isReadable(stage)) throw ERR_INVALID_ARG_VALUE(name, given[index], 'must be readable');
    if (index > 0 && !isWritable(stage)) throw ERR_INVALID_ARG_VALUE(name, given[index], 'must be writable');
  }

  let isRunning = true;
  let onClosed: Callback | undefined;
  const head = stages[0] as AnyStream;
  const tail = runPipeline(stages, (error) => {
    isRunning = false;
    if (onClosed !== undefined) onClosed(error);
    else if (error) front.destroy(error);
    else if (!readable && !writable) front.destroy();
  }) as AnyStream;

  const writable = Boolean(isWritable(head));
  const readable = Boolean(isReadable(tail));
  const front = new Duplex({
    readable,
    writable,
    writableObjectMode: head?.writableObjectMode,
    readableObjectMode: tail.readableObjectMode,
  });
  if (writable) relayWrites(front, head, tail);
  if (readable) relayReads(front, tail);
  // The pipeline stops listening once the tail has finished, though its output may still fail.
  tail.on('error', (error: Error) => isRunning || front.destroy(error));
  front._destroy = (cause, callback) => {
    const isComplete = front.readableEnded && front.writableFinished;
    const error = cause ?? (isRunning && !isComplete ? new AbortError() : null);
    destroyAny(tail, error);
    if (isRunning) onClosed = callback;
    else callback(error);
  };
  return front;
}
