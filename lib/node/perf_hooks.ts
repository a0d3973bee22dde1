import { load } from 'eddy:library';
import { lacking } from '../core/errors.ts';
import { defineLazy } from '../core/properties.ts';
import { performance } from '../perf/performance.ts';
import { classLoaders } from '../perf/setup.ts';

// V8's GCType and GCCallbackFlags.
const constants = {
  NODE_PERFORMANCE_GC_MINOR: 1,
  NODE_PERFORMANCE_GC_MINOR_MARK_SWEEP: 2,
  NODE_PERFORMANCE_GC_MAJOR: 4,
  NODE_PERFORMANCE_GC_INCREMENTAL: 8,
  NODE_PERFORMANCE_GC_WEAKCB: 16,
  NODE_PERFORMANCE_GC_FLAGS_NO: 0,
  NODE_PERFORMANCE_GC_FLAGS_CONSTRUCT_RETAINED: 2,
  NODE_PERFORMANCE_GC_FLAGS_FORCED: 4,
  NODE_PERFORMANCE_GC_FLAGS_SYNCHRONOUS_PHANTOM_PROCESSING: 8,
  NODE_PERFORMANCE_GC_FLAGS_ALL_AVAILABLE_GARBAGE: 16,
  NODE_PERFORMANCE_GC_FLAGS_ALL_EXTERNAL_MEMORY: 32,
  NODE_PERFORMANCE_GC_FLAGS_SCHEDULE_IDLE: 64,
};

export default defineLazy(
  {
    performance,
    constants,
    createSlidingWindowHistogram: lacking('sliding-window histograms'),
    importHistogram: lacking('perf_hooks.importHistogram'),
  },
  {
    ...classLoaders,
    monitorEventLoopDelay: () => load('perf/histogram').monitorEventLoopDelay,
    createHistogram: () => load('perf/histogram').createHistogram,
    eventLoopUtilization: () => load('perf/node-timing').eventLoopUtilization,
    timerify: () => load('perf/timerify').timerify,
  },
);
