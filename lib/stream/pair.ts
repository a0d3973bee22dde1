import { nextTick } from '../loop/ticks.ts';
import { Duplex, type DuplexOptions } from './duplex.ts';
import type { Callback } from './stream.ts';

class DuplexSide extends Duplex {
  #peer: DuplexSide = this;
  /** The peer's write, which is done once this side wants more. */
  #heldWrite: Callback | undefined;

  static pair(options?: DuplexOptions): [Duplex, Duplex] {
    const [first, second] = [new DuplexSide(options), new DuplexSide(options)];
    first.#peer = second;
    second.#peer = first;
    return [first, second];
  }

  override _read(): void {
    const callback = this.#heldWrite;
    this.#heldWrite = undefined;
    callback?.();
  }

  override _write(chunk: unknown, _encoding: string, callback: Callback): void {
    if (!this.writableObjectMode && (chunk as Uint8Array).length === 0) {
      nextTick(callback);
      return;
    }
    this.#peer.push(chunk);
    this.#peer.#heldWrite = callback;
  }

  override _final(callback: Callback): void {
    this.#peer.on('end', callback);
    this.#peer.push(null);
  }

  override _destroy(error: Error | null, callback: Callback): void {
    const peer = this.#peer;
    // The error is this side's to report; the peer only learns that no more will come.
    if (!peer.destroyed) nextTick(() => (error ? peer.destroy() : peer.push(null)));
    callback(error);
  }
}

export function duplexPair(options?: DuplexOptions): [Duplex, Duplex] {
  return DuplexSide.pair(options);
}
