import { CollectionLog } from 'native:heap';

type Moment = ReturnType<CollectionLog['stop']>[number];

const KINDS: Record<number, string> = {
  1: 'Scavenge',
  2: 'MinorMarkSweep',
  4: 'MarkSweepCompact',
  8: 'IncrementalMarking',
  16: 'ProcessWeakCallbacks',
};

function inCamelCase(record: object): object {
  const rename = (name: string): string => name.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [rename(name), value]));
}

function describe({ heap, spaces }: Moment): object {
  return { heapStatistics: inCamelCase(heap), heapSpaceStatistics: spaces.map(inCamelCase) };
}

export class GCProfiler {
  #log: CollectionLog | undefined;
  #startTime = 0;

  start(): void {
    if (this.#log !== undefined) return;
    this.#log = new CollectionLog();
    this.#startTime = Date.now();
  }

  stop(): object | undefined {
    const moments = this.#log?.stop();
    this.#log = undefined;
    if (moments === undefined) return undefined;
    const statistics = [];
    for (let i = 0; i + 1 < moments.length; i += 2) {
      const [before, after] = [moments[i], moments[i + 1]];
      const cost = after.microseconds - before.microseconds;
      statistics.push({ gcType: KINDS[before.kind], beforeGC: describe(before), cost, afterGC: describe(after) });
    }
    return { version: 1, startTime: this.#startTime, statistics, endTime: Date.now() };
  }

  [Symbol.dispose](): void {
    this.stop();
  }
}
