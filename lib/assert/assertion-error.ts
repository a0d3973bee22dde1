import { load } from 'eddy:library';
import { kShowsCode } from '../core/errors.ts';
import { defineHidden, kInspect } from '../core/properties.ts';
import { validateObject } from '../core/validate.ts';
import type { InspectOptions } from '../util/inspect.ts';

export type DiffStyle = 'simple' | 'full';

export interface AssertionErrorOptions {
  message?: unknown;
  actual?: unknown;
  expected?: unknown;
  operator?: string;
  stackStartFn?: object;
  stackStartFunction?: object;
  diff?: DiffStyle;
}

const MOST_SHOWN_LINES = 10;
const LONGEST_SHOWN_STRING = 512;

function messageFor({ message, actual, expected, operator, diff }: AssertionErrorOptions): string {
  const { diffMessage, generateMessage, showsDiff } = load('assert/messages');
  const mismatch = { actual, expected, operator, isFull: diff === 'full' };
  if (message === undefined || message === null) return generateMessage(mismatch);
  return showsDiff(operator) ? diffMessage(mismatch, String(message)) : String(message);
}

function abridged(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', MOST_SHOWN_LINES + 1);
  if (lines.length > MOST_SHOWN_LINES) return `${lines.slice(0, MOST_SHOWN_LINES).join('\n')}\n...`;
  return value.length > LONGEST_SHOWN_STRING ? `${value.slice(LONGEST_SHOWN_STRING)}...` : value;
}

export class AssertionError extends Error {
  declare generatedMessage: boolean;
  declare code: string;
  declare actual: unknown;
  declare expected: unknown;
  declare operator: string | undefined;
  declare diff: DiffStyle;

  constructor(options: AssertionErrorOptions) {
    validateObject(options, 'options');
    super(messageFor(options));
    const { message, actual, expected, operator, diff = 'simple' } = options;
    this.generatedMessage = !message;
    defineHidden(this, { name: 'AssertionError' });
    Object.assign(this, { code: 'ERR_ASSERTION', actual, expected, operator, diff });
    Error.captureStackTrace(this, options.stackStartFn ?? options.stackStartFunction ?? new.target);
  }

  override toString(): string {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** The message already shows the values, so they are cut short. */
  [kInspect](_depth: number, options: InspectOptions): string {
    const { actual, expected } = this;
    Object.assign(this, { actual: abridged(actual), expected: abridged(expected) });
    try {
      return load('util/inspect').inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Object.assign(this, { actual, expected });
    }
  }
}

Object.defineProperty(AssertionError.prototype, kShowsCode, { value: true });
