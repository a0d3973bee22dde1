// `eddy:metrics`: the doctor's counters, for a program to read or to serve to Prometheus.
import type { Metrics } from 'eddy:metrics';
import { heapFigures } from 'native:heap';
import { listHolders } from '../doctor/examination.ts';
import { type LaneState, readLanes } from '../doctor/lanes.ts';
import { monitorEventLoopDelay } from '../perf/histogram.ts';
import { eventLoopUtilization } from '../perf/node-timing.ts';
import { process } from '../process/process.ts';

type Family = [name: string, type: 'gauge' | 'counter', help: string, samples: [labels: string, value: number][]];

const RESOLUTION_MS = 10;
const delay = monitorEventLoopDelay({ resolution: RESOLUTION_MS });
delay.enable();

const lateness = (nanoseconds: number): number => Math.max(nanoseconds / 1e6 - RESOLUTION_MS, 0);

function snapshot(): Metrics {
  const { active, idle, utilization } = eventLoopUtilization();
  const heap = heapFigures();
  const [p50, p90, p99] = [50, 90, 99].map((rank) => lateness(delay.percentile(rank)));
  const keptAliveBy: Record<string, number> = {};
  for (const { kind, count } of listHolders(false)) keptAliveBy[kind] = (keptAliveBy[kind] ?? 0) + count;
  return {
    loop: { delayMs: { p50, p90, p99, max: lateness(delay.max) }, activeMs: active, idleMs: idle, utilization },
    lanes: readLanes(),
    memory: {
      rss: process.memoryUsage.rss(),
      heapUsed: heap.used_heap_size,
      heapTotal: heap.total_heap_size,
      heapLimit: heap.heap_size_limit,
      external: heap.external_memory,
    },
    keptAliveBy,
  };
}

function families({ loop, lanes, memory, keptAliveBy }: Metrics): Family[] {
  const one = (value: number): Family[3] => [['', value]];
  const eachLane = (read: (lane: LaneState) => number): Family[3] =>
    lanes.map((lane) => [`{lane="${lane.name}"}`, read(lane)]);
  return [
    [
      'loop_delay_seconds',
      'gauge',
      'How late timers have been.',
      Object.entries(loop.delayMs).map(([rank, ms]) => [`{rank="${rank}"}`, ms / 1000]),
    ],
    ['loop_active_seconds_total', 'counter', 'Time that the loop has spent working.', one(loop.activeMs / 1000)],
    ['loop_idle_seconds_total', 'counter', 'Time that the loop has spent waiting.', one(loop.idleMs / 1000)],
    ['pool_queued_jobs', 'gauge', 'Jobs that wait for a thread.', eachLane((lane) => lane.queued)],
    ['pool_running_jobs', 'gauge', 'Jobs that have a thread.', eachLane((lane) => lane.running)],
    ['pool_thread_limit', 'gauge', 'The most threads that a lane may have.', eachLane((lane) => lane.limit)],
    ['pool_started_jobs_total', 'counter', 'Jobs that a thread has taken.', eachLane((lane) => lane.started)],
    [
      'pool_wait_seconds_total',
      'counter',
      'Time that jobs have waited for a thread.',
      eachLane((lane) => lane.totalWaitMs / 1000),
    ],
    ['resident_memory_bytes', 'gauge', 'Resident memory of the process.', one(memory.rss)],
    ['heap_used_bytes', 'gauge', 'JavaScript heap in use.', one(memory.heapUsed)],
    ['heap_limit_bytes', 'gauge', 'The size at which the heap runs out.', one(memory.heapLimit)],
    ['external_memory_bytes', 'gauge', 'Memory of buffers outside the heap.', one(memory.external)],
    [
      'active_resources',
      'gauge',
      'What keeps the process alive.',
      Object.entries(keptAliveBy).map(([kind, count]) => [`{kind="${kind}"}`, count]),
    ],
  ];
}

function prometheus(): string {
  const lines = families(snapshot()).flatMap(([name, type, help, samples]) => [
    `# HELP eddy_${name} ${help}`,
    `# TYPE eddy_${name} ${type}`,
    ...samples.map(([labels, value]) => `eddy_${name}${labels} ${value}`),
  ]);
  return `${lines.join('\n')}\n`;
}

export default {
  snapshot,
  prometheus,
  resetDelay: (): void => delay.reset(),
  contentType: 'text/plain; version=0.0.4; charset=utf-8',
};
