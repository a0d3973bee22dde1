import { load } from 'eddy:library';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } from '../core/errors.ts';
import { webInterface } from '../core/properties.ts';
import { validateFunction, validateObject } from '../core/validate.ts';
import { setImmediate } from '../loop/immediates.ts';
import { checkKey, INTERNAL, type PerformanceEntry, selectEntries } from './entry.ts';
import { addSink, buffers, removeSink } from './timeline.ts';

type ObserverCallback = (list: PerformanceObserverEntryList, observer: PerformanceObserver) => void;

const TYPES = Object.freeze(['dns', 'function', 'gc', 'http', 'http2', 'mark', 'measure', 'net', 'resource']);

export function required<T>(args: T[], name: string): string {
  if (args.length === 0) throw ERR_MISSING_ARGS(name);
  return `${args[0]}`;
}

export class PerformanceObserverEntryList {
  readonly #entries: PerformanceEntry[];

  constructor(key?: typeof INTERNAL, entries: PerformanceEntry[] = []) {
    checkKey(key);
    this.#entries = entries;
  }

  getEntries(): PerformanceEntry[] {
    return selectEntries(this.#entries);
  }

  getEntriesByType(...args: [type: string]): PerformanceEntry[] {
    return selectEntries(this.#entries, undefined, required(args, 'type'));
  }

  getEntriesByName(...args: [name: string, type?: string]): PerformanceEntry[] {
    return selectEntries(this.#entries, required(args, 'name'), args[1] ?? undefined);
  }
}

export class PerformanceObserver {
  readonly #callback: ObserverCallback;
  readonly #types = new Set<string>();
  #mode: 'single' | 'multiple' | undefined;
  #waiting: PerformanceEntry[] = [];

  readonly #sink = (entry: PerformanceEntry): void => {
    if (this.#waiting.push(entry) === 1) setImmediate(() => this.#deliver());
  };

  constructor(callback: ObserverCallback) {
    validateFunction(callback, 'callback');
    this.#callback = callback;
  }

  static get supportedEntryTypes(): readonly string[] {
    return TYPES;
  }

  observe(options: { entryTypes?: string[]; type?: string; buffered?: boolean } = {}): void {
    validateObject(options, 'options');
    const { entryTypes, type, buffered } = options;
    if (entryTypes === undefined && type === undefined) throw ERR_MISSING_ARGS('options.entryTypes', 'options.type');
    if (entryTypes && type) {
      throw ERR_INVALID_ARG_VALUE('options.entryTypes', entryTypes, 'can not set with options.type together');
    }
    const mode = entryTypes === undefined ? 'single' : 'multiple';
    if ((this.#mode ?? mode) !== mode) {
      const { DOMException } = load('events/dom-exception');
      throw new DOMException(
        `PerformanceObserver can not change to ${mode} observation${mode === 'single' ? '' : 's'}`,
        'InvalidModificationError',
      );
    }
    if (entryTypes !== undefined) {
      if (!Array.isArray(entryTypes)) throw ERR_INVALID_ARG_TYPE('options.entryTypes', 'string[]', entryTypes);
      this.#stop();
    }
    this.#mode = mode;
    for (const each of entryTypes ?? [type as string]) {
      if (!TYPES.includes(each)) continue;
      this.#types.add(each);
      if (addSink(each, this.#sink)) load('perf/sources').setRecording(each, true);
      if (buffered && mode === 'single' && each in buffers) buffers[each as keyof typeof buffers].forEach(this.#sink);
    }
  }

  disconnect(): void {
    this.#stop();
    this.#waiting = [];
    this.#mode = undefined;
  }

  takeRecords(): PerformanceEntry[] {
    return this.#waiting.splice(0);
  }

  #stop(): void {
    for (const type of this.#types) if (removeSink(type, this.#sink)) load('perf/sources').setRecording(type, false);
    this.#types.clear();
  }

  #deliver(): void {
    const entries = this.#waiting.splice(0);
    if (entries.length > 0) this.#callback(new PerformanceObserverEntryList(INTERNAL, entries), this);
  }
}

webInterface(PerformanceObserverEntryList);
webInterface(PerformanceObserver);
