import { ERR_ILLEGAL_CONSTRUCTOR } from '../core/errors.ts';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect, webInterface } from '../core/properties.ts';

/** Lets Eddy, and not a program, construct these classes. */
export const INTERNAL: unique symbol = Symbol('internal');

export function checkKey(key: unknown): void {
  if (key !== INTERNAL) throw ERR_ILLEGAL_CONSTRUCTOR();
}

export class PerformanceEntry {
  readonly #name: string;
  readonly #type: string;
  readonly #startTime: number;
  readonly #duration: number;

  constructor(key?: typeof INTERNAL, name = '', type = '', startTime = 0, duration = 0) {
    checkKey(key);
    this.#name = name;
    this.#type = type;
    this.#startTime = startTime;
    this.#duration = duration;
  }

  get name(): string {
    return this.#name;
  }
  get entryType(): string {
    return this.#type;
  }
  get startTime(): number {
    return this.#startTime;
  }
  get duration(): number {
    return this.#duration;
  }

  toJSON(): object {
    const { name, entryType, startTime, duration } = this;
    return { name, entryType, startTime, duration, ...('detail' in this && { detail: this.detail }) };
  }

  [kInspect](depth: number, options: InspectDepth): unknown {
    return depth < 0 ? this : inspectFields(this.constructor.name, this.toJSON(), depth, options);
  }
}

/** An entry of a type that only Node has: gc, function, http and so on. */
export class PerformanceNodeEntry extends PerformanceEntry {
  readonly #detail: unknown;

  constructor(name: string, type: string, startTime: number, duration: number, detail: unknown) {
    super(INTERNAL, name, type, startTime, duration);
    this.#detail = detail;
  }

  get detail(): unknown {
    return this.#detail;
  }
}

export const byStartTime = (a: PerformanceEntry, b: PerformanceEntry): number => a.startTime - b.startTime;

export function selectEntries(entries: PerformanceEntry[], name?: string, type?: string): PerformanceEntry[] {
  const isWanted = (entry: PerformanceEntry): boolean =>
    (name === undefined || entry.name === name) && (type === undefined || entry.entryType === type);
  return entries.filter(isWanted).sort(byStartTime);
}

webInterface(PerformanceEntry);
