// Moving an iterable's chunks into a stream. Each pump resolves to the error that stopped it, if any.
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { combineErrors } from './errors.ts';
import { finished } from './finished.ts';
import { iterate } from './iterate.ts';
import type { Readable } from './readable.ts';
import { type AnyStream, hasReadableSide, isIterable } from './status.ts';

export type Feed = Iterable<unknown> | AsyncIterable<unknown>;

export interface WebSink {
  getWriter(): {
    ready: Promise<void>;
    write(chunk: unknown): Promise<void>;
    close(): Promise<void>;
    abort(reason: unknown): Promise<void>;
  };
}

export function toIterable(source: unknown): Feed {
  if (isIterable(source)) return source;
  if (hasReadableSide(source)) return iterate(source as Readable, true);
  throw ERR_INVALID_ARG_TYPE('val', ['Readable', 'Iterable', 'AsyncIterable'], source);
}

export async function pumpToNode(source: Feed, destination: AnyStream, endsIt: boolean): Promise<Error | undefined> {
  let failure: Error | undefined;
  let wake: (() => void) | undefined;
  const onDrain = (): void => wake?.();
  const stopWatching = finished(destination, { readable: false }, (error) => {
    failure = error ?? undefined;
    wake?.();
  });
  async function nextSignal(): Promise<void> {
    if (failure === undefined)
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    if (failure !== undefined) throw failure;
  }
  destination.on('drain', onDrain);
  try {
    if (destination.writableNeedDrain) await nextSignal();
    for await (const chunk of source) if (!destination.write?.(chunk as never)) await nextSignal();
    if (endsIt) {
      destination.end?.();
      await nextSignal();
    }
    return undefined;
  } catch (error) {
    return combineErrors(failure, error) as Error;
  } finally {
    stopWatching();
    destination.removeListener('drain', onDrain);
  }
}

export async function pumpToWeb(source: Feed, destination: WebSink, endsIt: boolean): Promise<Error | undefined> {
  const writer = destination.getWriter();
  // A failed write also rejects `ready` and `close`, which report it.
  const ignore = (): void => {};
  try {
    for await (const chunk of source) {
      await writer.ready;
      writer.write(chunk).catch(ignore);
    }
    await writer.ready;
    if (endsIt) await writer.close();
    return undefined;
  } catch (error) {
    return writer.abort(error).then(
      () => error as Error,
      (failure: Error) => failure,
    );
  }
}
