// Where entries go: to the observers of their type and, for the web's types, into a buffer.
import { emitWarning } from '../process/warnings.ts';
import type { PerformanceEntry } from './entry.ts';

export type Sink = (entry: PerformanceEntry) => void;
type BufferedType = 'mark' | 'measure' | 'resource';

const LEAK_SIZE = 1_000_000;
const sinks = new Map<string, Set<Sink>>();
const warned = new Set<string>();

export const buffers: Record<BufferedType, PerformanceEntry[]> = { mark: [], measure: [], resource: [] };

export const isObserved = (type: string): boolean => sinks.has(type);

/** Returns whether the type has just gained its first observer. */
export function addSink(type: string, sink: Sink): boolean {
  const isFirst = !sinks.has(type);
  sinks.set(type, (sinks.get(type) ?? new Set<Sink>()).add(sink));
  return isFirst;
}

/** Returns whether the type has just lost its last observer. */
export function removeSink(type: string, sink: Sink): boolean {
  const set = sinks.get(type);
  return set?.delete(sink) === true && set.size === 0 && sinks.delete(type);
}

export function publishEntry(entry: PerformanceEntry): void {
  for (const sink of sinks.get(entry.entryType) ?? []) sink(entry);
}

export function keepEntry(type: 'mark' | 'measure', entry: PerformanceEntry): void {
  publishEntry(entry);
  const count = buffers[type].push(entry);
  if (count <= LEAK_SIZE || warned.has(type)) return;
  warned.add(type);
  const remedy = `Use performance.${type === 'mark' ? 'clearMarks' : 'clearMeasures'} to clear the buffer.`;
  emitWarning(
    `Possible perf_hooks memory leak detected. ${count} ${type} entries added to the global performance entry buffer. ${remedy}`,
    'MaxPerformanceEntryBufferExceededWarning',
  );
}

export function clearEntries(type: BufferedType, name: string | undefined): void {
  buffers[type] = name === undefined ? [] : buffers[type].filter((entry) => entry.name !== name);
  warned.delete(type);
}
