// The arguments of `test()`, `suite()` and the hooks.
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateAbortSignal, validateNumber, validateStringArray, validateUint32 } from '../core/validate.ts';
import type { AbortSignal } from '../events/abort.ts';
import { TIMEOUT_MAX } from '../loop/timers.ts';
import { warnExperimental } from '../process/warnings.ts';
import type { Mark, Place } from './events.ts';

export type Body = (this: unknown, context: unknown, done?: (error?: unknown) => void) => unknown;

export interface Limits {
  timeout?: number | null;
  signal?: AbortSignal;
}

export interface TestOptions extends Limits {
  name?: string;
  fn?: Body;
  concurrency?: number | boolean | null;
  only?: boolean;
  skip?: Mark;
  todo?: Mark;
  expectFailure?: unknown;
  plan?: number;
  tags?: string[];
}

export interface Declaration extends TestOptions {
  name: string;
  place: Place | undefined;
}

export interface ExpectedFailure {
  label: string | true;
  match: unknown;
}

export function validateLimits({ timeout, signal }: Limits): void {
  if (timeout !== undefined && timeout !== null && timeout !== Number.POSITIVE_INFINITY) {
    validateNumber(timeout, 'options.timeout', 0, TIMEOUT_MAX);
  }
  validateAbortSignal(signal, 'options.signal');
}

/** `unlimited` is what `true` means. */
export function readConcurrency(concurrency: unknown, inherited: number, unlimited: number): number {
  if (concurrency === undefined || concurrency === null) return inherited;
  if (typeof concurrency === 'boolean') return concurrency ? unlimited : 1;
  if (typeof concurrency !== 'number')
    throw ERR_INVALID_ARG_TYPE('options.concurrency', ['boolean', 'number'], concurrency);
  validateUint32(concurrency, 'options.concurrency', 1);
  return concurrency;
}

export function readExpectedFailure(given: unknown): ExpectedFailure | undefined {
  if (given === undefined || given === false) return undefined;
  if (typeof given === 'function' || given instanceof RegExp) return { label: true, match: given };
  if (typeof given !== 'object' || given === null)
    return { label: (typeof given === 'string' && given) || true, match: undefined };
  const keys = Object.keys(given);
  if (keys.length === 0) throw ERR_INVALID_ARG_VALUE('options.expectFailure', given, 'must not be an empty object');
  if (keys.some((key) => key !== 'label' && key !== 'match')) return { label: true, match: given };
  const { label, match } = given as Partial<ExpectedFailure>;
  return { label: label ?? true, match };
}

export function readTags(tags: unknown, inherited: readonly string[]): readonly string[] {
  if (tags === undefined) return inherited;
  validateStringArray(tags, 'options.tags');
  if (tags.includes(''))
    throw ERR_INVALID_ARG_VALUE(`options.tags[${tags.indexOf('')}]`, '', 'must not be an empty string');
  if (tags.length > 0) warnExperimental('Test tags');
  return Object.freeze([...new Set([...inherited, ...tags.map((tag) => tag.toLowerCase())])]);
}

/** The name, the options and the function are each optional. */
export function declare(args: unknown[], overrides: TestOptions | undefined, place: Place | undefined): Declaration {
  const given = args.find((argument) => typeof argument === 'object' && argument !== null) as TestOptions | undefined;
  const fn = args.find((argument) => typeof argument === 'function') as Body | undefined;
  const options = { fn, name: args[0] as string, ...given, ...overrides };
  const name = (typeof options.name === 'string' && options.name) || options.fn?.name || '<anonymous>';
  return { ...options, name, place };
}
