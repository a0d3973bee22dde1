import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';

export const classLoaders = {
  Performance: () => load('perf/performance').Performance,
  PerformanceEntry: () => load('perf/entry').PerformanceEntry,
  PerformanceMark: () => load('perf/user-timing').PerformanceMark,
  PerformanceMeasure: () => load('perf/user-timing').PerformanceMeasure,
  PerformanceObserver: () => load('perf/observer').PerformanceObserver,
  PerformanceObserverEntryList: () => load('perf/observer').PerformanceObserverEntryList,
  PerformanceResourceTiming: () => load('perf/resource-timing').PerformanceResourceTiming,
};

defineLazy(globalThis, { performance: () => load('perf/performance').performance });
defineLazy(globalThis, classLoaders, false);
