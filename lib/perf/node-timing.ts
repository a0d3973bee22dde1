import { loopTimes, now } from 'native:timing';
import { INTERNAL, PerformanceEntry } from './entry.ts';

export interface Utilization {
  idle: number;
  active: number;
  utilization: number;
}

export const MILESTONES = [
  'nodeStart',
  'v8Start',
  'environment',
  'loopStart',
  'loopExit',
  'bootstrapComplete',
] as const;

class PerformanceNodeTiming extends PerformanceEntry {
  override get duration(): number {
    return now();
  }
  /** Eddy's clock starts with the process, and V8 is the first thing that it starts. */
  get nodeStart(): number {
    return 0;
  }
  get v8Start(): number {
    return 0;
  }
  get environment(): number {
    return loopTimes().created;
  }
  get bootstrapComplete(): number {
    return loopTimes().programStart;
  }
  get loopStart(): number {
    return loopTimes().loopStart;
  }
  get loopExit(): number {
    return loopTimes().loopExit;
  }
  get idleTime(): number {
    return loopTimes().idleTime;
  }

  get uvMetricsInfo(): object {
    const { loopCount, events, eventsWaiting } = loopTimes();
    return { loopCount, events, eventsWaiting };
  }

  override toJSON(): object {
    return {
      ...super.toJSON(),
      ...Object.fromEntries(MILESTONES.map((name) => [name, this[name]])),
      idleTime: this.idleTime,
    };
  }
}

export const nodeTiming = new PerformanceNodeTiming(INTERNAL, 'node', 'node');

// Own properties, so that a spread takes a copy of the figures.
for (const key of ['name', 'entryType', 'startTime', 'duration', ...MILESTONES, 'idleTime', 'uvMetricsInfo']) {
  const get = (): unknown => Reflect.get(PerformanceNodeTiming.prototype, key, nodeTiming);
  Object.defineProperty(nodeTiming, key, { get, enumerable: true, configurable: true });
}

export function eventLoopUtilization(first?: Utilization, second?: Utilization): Utilization {
  const { loopStart, idleTime } = loopTimes();
  if (loopStart < 0) return { idle: 0, active: 0, utilization: 0 };
  const [later, earlier] =
    first && second ? [first, second] : [{ idle: idleTime, active: now() - loopStart - idleTime }, first];
  const idle = later.idle - (earlier?.idle ?? 0);
  const active = later.active - (earlier?.active ?? 0);
  return { idle, active, utilization: active / (idle + active) };
}
