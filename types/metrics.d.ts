declare module 'eddy:metrics' {
  export interface Lane {
    name: 'files' | 'dns' | 'cpu';
    /** The most threads that it may have. */
    limit: number;
    threads: number;
    running: number;
    queued: number;
    /** Jobs that a thread has ever taken, and how long they had waited in all. */
    started: number;
    totalWaitMs: number;
    oldestWaitMs: number;
    /** What fills it now, the most common first. */
    kinds: { name: string; queued: number; running: number }[];
  }

  export interface Metrics {
    loop: {
      /** How late timers have been, since this module was loaded or `resetDelay` was called. */
      delayMs: { p50: number; p90: number; p99: number; max: number };
      activeMs: number;
      idleMs: number;
      utilization: number;
    };
    lanes: Lane[];
    /** In bytes. */
    memory: { rss: number; heapUsed: number; heapTotal: number; heapLimit: number; external: number };
    /** How many things of each kind keep the process alive. */
    keptAliveBy: Record<string, number>;
  }

  export function snapshot(): Metrics;
  /** The same figures in Prometheus's text format. Serve them with `contentType`. */
  export function prometheus(): string;
  export function resetDelay(): void;
  export const contentType: string;
}
