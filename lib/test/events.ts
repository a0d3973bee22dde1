// What a run tells its reporters.
import { Readable } from '../stream/readable.ts';
import type { CoverageSummary } from './coverage/summary.ts';
import type { TestFailure } from './failure.ts';

export interface Place {
  line?: number;
  column?: number;
  file?: string;
}

export type Mark = string | boolean | undefined;

export interface Details {
  duration_ms: number;
  type: 'test' | 'suite';
  error?: TestFailure;
  classname?: string;
  passed?: boolean;
  attempt?: number;
  passed_on_attempt?: number;
}

export interface Counts {
  tests: number;
  failed: number;
  passed: number;
  cancelled: number;
  skipped: number;
  todo: number;
  topLevel: number;
  suites: number;
}

/** Each type of event fills in only the fields that concern it. */
export interface EventData extends Place {
  name: string;
  nesting: number;
  type: 'test' | 'suite';
  testNumber: number;
  testId: number;
  parentId: number;
  tags: readonly string[];
  details: Details;
  skip: Mark;
  todo: Mark;
  expectFailure: Mark;
  classname: string;
  entryFile: string;
  message: string;
  level: 'info' | 'warn' | 'error';
  data: unknown;
  count: number;
  success: boolean;
  counts: Counts;
  duration_ms: number;
  summary: CoverageSummary;
  tests: Partial<EventData>[];
}

export interface TestEvent {
  type: string;
  data: EventData;
}

export class TestsStream extends Readable {
  constructor() {
    super({ objectMode: true, highWaterMark: Number.MAX_SAFE_INTEGER });
  }

  override _read(): void {}
}

export function publish(stream: TestsStream, type: string, fields?: Partial<EventData>): void {
  const data = fields && Object.setPrototypeOf(fields, null);
  stream.emit(type, data);
  if (!stream.destroyed) stream.push({ __proto__: null, type, data });
}
