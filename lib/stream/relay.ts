// Lets a Duplex stand in front of other streams: its writes go to one, and its reads come from another.
import type { Duplex } from './duplex.ts';
import type { AnyStream } from './status.ts';
import type { Callback } from './stream.ts';

/** `_final` waits for 'finish' on `last`, which is `target` unless more streams follow it. */
export function relayWrites(front: Duplex, target: AnyStream, last = target): void {
  let onDrain: Callback | undefined;
  let onFinish: Callback | undefined;
  let isFinished = false;
  front._write = (chunk, encoding, callback) => {
    if (target.write?.(chunk as never, encoding as never)) callback();
    else onDrain = callback;
  };
  front._final = (callback) => {
    onFinish = callback;
    target.end?.();
    if (isFinished) callback();
  };
  target.on('drain', () => {
    const callback = onDrain;
    onDrain = undefined;
    callback?.();
  });
  last.on('finish', () => {
    isFinished = onFinish === undefined;
    onFinish?.();
  });
}

export function relayReads(front: Duplex, source: AnyStream): void {
  let isWanted = false;
  function transfer(): void {
    while (isWanted) {
      const chunk = source.read?.();
      if (chunk === null) return;
      isWanted = false;
      if (front.push(chunk)) isWanted = true;
    }
  }
  front._read = () => {
    isWanted = true;
    transfer();
  };
  source.on('readable', transfer);
  source.on('end', () => front.push(null));
}
