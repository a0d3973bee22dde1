// The global `performance`. Most programs only call `now`, so the rest loads on first use.
import { load } from 'eddy:library';
import { now, timeOrigin } from 'native:timing';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_MISSING_ARGS } from '../core/errors.ts';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { defineLazy, kInspect, webInterface } from '../core/properties.ts';
import { defineEventHandler, EventTarget } from '../events/target.ts';
import type { PerformanceEntry } from './entry.ts';
import type { ResourceArguments } from './resource-timing.ts';
import type { MarkOptions, MeasureOptions } from './user-timing.ts';

let isMade = false;

const optionalText = (value: unknown): string | undefined => (value === undefined ? undefined : `${value}`);

function buffered(name?: string, type?: string): PerformanceEntry[] {
  return load('perf/entry').selectEntries(Object.values(load('perf/timeline').buffers).flat(), name, type);
}

export class Performance extends EventTarget {
  constructor() {
    if (isMade) throw ERR_ILLEGAL_CONSTRUCTOR();
    super();
    isMade = true;
  }

  get timeOrigin(): number {
    return timeOrigin();
  }

  now(): number {
    return now();
  }

  mark(...args: [name: string, options?: MarkOptions]): PerformanceEntry {
    return load('perf/user-timing').mark(...args);
  }

  measure(...args: [name: string, from?: string | MeasureOptions, endMark?: string]): PerformanceEntry {
    if ((args as unknown[]).length === 0) throw ERR_MISSING_ARGS('name');
    return load('perf/user-timing').measure(...args);
  }

  clearMarks(name?: string): void {
    load('perf/user-timing').clearMarks(optionalText(name));
  }

  clearMeasures(name?: string): void {
    load('perf/timeline').clearEntries('measure', optionalText(name));
  }

  clearResourceTimings(name?: string): void {
    load('perf/timeline').clearEntries('resource', optionalText(name));
  }

  getEntries(): PerformanceEntry[] {
    return buffered();
  }

  getEntriesByName(...args: [name: string, type?: string]): PerformanceEntry[] {
    return buffered(load('perf/observer').required(args, 'name'), optionalText(args[1]));
  }

  getEntriesByType(...args: [type: string]): PerformanceEntry[] {
    return buffered(undefined, load('perf/observer').required(args, 'type'));
  }

  setResourceTimingBufferSize(...args: [maxSize: number]): void {
    if ((args as unknown[]).length === 0) throw ERR_MISSING_ARGS('maxSize');
    load('perf/resource-timing').resourceBuffer.size = args[0] >>> 0;
  }

  markResourceTiming(...args: ResourceArguments): PerformanceEntry {
    return load('perf/resource-timing').markResourceTiming(performance, ...args);
  }

  toJSON(): object {
    const { nodeTiming, eventLoopUtilization } = load('perf/node-timing');
    return { nodeTiming, timeOrigin: timeOrigin(), eventLoopUtilization: eventLoopUtilization() };
  }

  override [kInspect](depth: number, options: InspectDepth): string {
    return inspectFields(
      'Performance',
      { nodeTiming: load('perf/node-timing').nodeTiming, timeOrigin: timeOrigin() },
      depth,
      options,
    );
  }
}

webInterface(Performance);
defineEventHandler(Performance.prototype, 'resourcetimingbufferfull');
defineLazy(
  Performance.prototype,
  {
    eventLoopUtilization: () => load('perf/node-timing').eventLoopUtilization,
    nodeTiming: () => load('perf/node-timing').nodeTiming,
    timerify: () => load('perf/timerify').timerify,
  },
  false,
);

export const performance: Performance = new Performance();
