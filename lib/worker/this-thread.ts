// What the running thread was given by its parent.
import type { Briefing } from './control.ts';

export const SHARE_ENV = Symbol.for('nodejs.worker_threads.SHARE_ENV');

export const thisThread = {
  /** Undefined on the main thread. */
  briefing: undefined as Briefing | undefined,
  environmentData: new Map<unknown, unknown>(),
};

export function getEnvironmentData(key: unknown): unknown {
  return thisThread.environmentData.get(key);
}

export function setEnvironmentData(key: unknown, value?: unknown): void {
  if (value === undefined) thisThread.environmentData.delete(key);
  else thisThread.environmentData.set(key, value);
}
