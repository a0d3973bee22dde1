// Marks and measures.
import { load } from 'eddy:library';
import { now } from 'native:timing';
import { defineError, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { webInterface } from '../core/properties.ts';
import { validateNumber, validateObject, validateString } from '../core/validate.ts';
import { checkKey, INTERNAL, PerformanceEntry } from './entry.ts';
import { MILESTONES, nodeTiming } from './node-timing.ts';
import { required } from './observer.ts';
import { clearEntries, keepEntry } from './timeline.ts';

export interface MarkOptions {
  detail?: unknown;
  startTime?: number;
}

export interface MeasureOptions {
  detail?: unknown;
  start?: string | number;
  end?: string | number;
  duration?: number;
}

const ERR_PERFORMANCE_INVALID_TIMESTAMP = defineError(
  'ERR_PERFORMANCE_INVALID_TIMESTAMP',
  TypeError,
  (time: number) => `${time} is not a valid timestamp`,
);
const ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS = defineError(
  'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS',
  TypeError,
  (text: string) => text,
);

const markTimes = new Map<string, number>();

const milestone = (name: string) => MILESTONES.find((each) => each === name);
const cloneDetail = (detail: unknown): unknown =>
  detail === undefined || detail === null ? null : load('worker/clone').structuredClone(detail);

function checkTime(time: number): number {
  if (time < 0) throw ERR_PERFORMANCE_INVALID_TIMESTAMP(time);
  return time;
}

function timeOf(mark: string | number): number {
  if (typeof mark === 'number') return checkTime(mark);
  const known = milestone(`${mark}`);
  const time = known ? nodeTiming[known] : markTimes.get(`${mark}`);
  if (time !== undefined) return time;
  throw new (load('events/dom-exception').DOMException)(
    `The "${mark}" performance mark has not been set`,
    'SyntaxError',
  );
}

export class PerformanceMark extends PerformanceEntry {
  readonly #detail: unknown;

  constructor(...args: [name: string, options?: MarkOptions | null]) {
    const name = required(args, 'name');
    const options = args[1] ?? {};
    if (milestone(name)) throw ERR_INVALID_ARG_VALUE('name', name);
    validateObject(options, 'options');
    const startTime = options.startTime ?? now();
    validateNumber(startTime, 'startTime');
    super(INTERNAL, name, 'mark', checkTime(startTime), 0);
    this.#detail = cloneDetail(options.detail);
  }

  get detail(): unknown {
    return this.#detail;
  }
}

export class PerformanceMeasure extends PerformanceEntry {
  readonly #detail: unknown;

  constructor(key?: typeof INTERNAL, name = '', startTime = 0, duration = 0, detail?: unknown) {
    checkKey(key);
    super(key, name, 'measure', startTime, duration);
    this.#detail = cloneDetail(detail);
  }

  get detail(): unknown {
    return this.#detail;
  }
}

export function mark(...args: [name: string, options?: MarkOptions]): PerformanceMark {
  const entry = new PerformanceMark(...args);
  markTimes.set(entry.name, entry.startTime);
  keepEntry('mark', entry);
  return entry;
}

export function measure(name: string, from?: string | MeasureOptions | null, endMark?: string): PerformanceMeasure {
  validateString(name, 'name');
  const isOptions = typeof from === 'object' && from !== null;
  const { start, end = endMark, duration, detail }: MeasureOptions = isOptions ? from : { start: from ?? undefined };
  if (isOptions && endMark !== undefined && (start !== undefined || from.end !== undefined)) {
    throw ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS('endMark must not be specified');
  }
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS(
      'Must not have options.start, options.end, and options.duration specified',
    );
  }
  const length = duration === undefined ? undefined : timeOf(duration);
  const first = start === undefined ? undefined : timeOf(start);
  const endTime =
    end !== undefined ? timeOf(end) : first !== undefined && length !== undefined ? first + length : now();
  const startTime = first ?? (length !== undefined && end !== undefined ? endTime - length : 0);
  const entry = new PerformanceMeasure(
    INTERNAL,
    name,
    startTime,
    first !== undefined && length !== undefined ? length : endTime - startTime,
    detail,
  );
  keepEntry('measure', entry);
  return entry;
}

export function clearMarks(name: string | undefined): void {
  if (name === undefined) markTimes.clear();
  else if (milestone(name)) throw ERR_INVALID_ARG_VALUE('name', name);
  else markTimes.delete(name);
  clearEntries('mark', name);
}

webInterface(PerformanceMark);
webInterface(PerformanceMeasure);
