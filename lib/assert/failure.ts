// How an assertion fails.
import { load } from 'eddy:library';
import { defineError, ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { formatList } from '../util/format.ts';
import { isNativeError } from '../util/types.ts';
import { AssertionError, type AssertionErrorOptions, type DiffStyle } from './assertion-error.ts';

export const kOptions = Symbol('options');

/** The `this` of an assertion: an `Assert`, or anything else when it is called as a plain function. */
export type Asserter = { [kOptions]?: { diff?: DiffStyle; skipPrototype?: boolean } } | undefined;

export const ERR_AMBIGUOUS_ARGUMENT = defineError(
  'ERR_AMBIGUOUS_ARGUMENT',
  TypeError,
  (name: string, reason: string) => `The "${name}" argument is ambiguous. ${reason}`,
);

export const isError = (value: unknown): value is Error => value instanceof Error || isNativeError(value);
export const show = (value: unknown, options?: object): string => load('util/inspect').inspect(value, options);

export function assertionError(self: Asserter, options: AssertionErrorOptions): AssertionError {
  return new AssertionError({ ...options, diff: self?.[kOptions]?.diff });
}

/** A failure whose message Eddy wrote, although it is passed in as if it were the program's. */
export function explainedError(
  self: Asserter,
  options: AssertionErrorOptions,
  generatedMessage = true,
): AssertionError {
  return Object.assign(assertionError(self, options), { generatedMessage });
}

/** Turns the trailing arguments of an assertion into its message. An error among them is thrown as it is. */
export function customMessage(details: unknown[], actual: unknown, expected: unknown): string | undefined {
  const [message] = details;
  if (message === undefined) return undefined;
  if (typeof message === 'string') return formatList(details);
  if (details.length > 1 && (isError(message) || typeof message === 'function')) {
    const what = isError(message)
      ? `was passed as error object "${message}"`
      : `with function "${message.name || 'anonymous'}"`;
    throw ERR_AMBIGUOUS_ARGUMENT('message', `The error message ${what} has trailing arguments that would be ignored.`);
  }
  if (isError(message)) throw message;
  if (typeof message !== 'function') throw ERR_INVALID_ARG_TYPE('message', ['string', 'function'], message);
  try {
    const text: unknown = message(actual, expected);
    return typeof text === 'string' ? text : undefined;
  } catch {
    return undefined;
  }
}
