// `assert`, `assert.strict` and the `Assert` class.
import { load } from 'eddy:library';
import { defineError, ERR_INVALID_ARG_TYPE, ERR_MISSING_ARGS } from '../core/errors.ts';
import { validateOneOf } from '../core/validate.ts';
import { isDeepEqual, isDeepStrictEqual, isLooselyEqual } from '../util/equal.ts';
import { isRegExp } from '../util/types.ts';
import { AssertionError, type DiffStyle } from './assertion-error.ts';
import { type Asserter, assertionError, customMessage, explainedError, isError, kOptions, show } from './failure.ts';
import { doesNotReject, doesNotThrow, rejects, throws } from './throws.ts';

type Assertion = (this: Asserter, actual: unknown, expected: unknown, ...details: unknown[]) => void;

const ERR_CONSTRUCT_CALL_REQUIRED = defineError(
  'ERR_CONSTRUCT_CALL_REQUIRED',
  TypeError,
  (name: string) => `Class constructor ${name} cannot be invoked without \`new\``,
);

const named = <F extends object>(name: string, target: F): F => Object.defineProperty(target, 'name', { value: name });

/** `caller` is the function that the program called, whose call the message quotes. */
export function failFalsy(self: Asserter, caller: object, args: unknown[]): never {
  const [actual, ...details] = args;
  const isPlainValue = details.length === 1 && typeof details[0] === 'symbol';
  const custom = isPlainValue ? String(details[0]) : customMessage(details[0] === null ? [] : details, actual, true);
  let message = custom ?? (args.length === 0 ? 'No value argument passed to `assert.ok()`' : undefined);
  if (message === undefined) {
    const source = load('assert/source').sourceOfCall(caller);
    message = source && `The expression evaluated to a falsy value:\n\n  ${source}\n`;
  }
  const options = { actual, expected: true, operator: '==', message, stackStartFn: caller };
  throw explainedError(self, options, custom === undefined);
}

function truthiness(name: string) {
  function check(this: Asserter, ...args: unknown[]): void {
    if (!args[0]) failFalsy(this, check, args);
  }
  return named(name, check);
}

function comparison(
  name: string,
  operator: string,
  holds: (a: unknown, b: unknown, self: Asserter) => boolean,
): Assertion {
  function compare(this: Asserter, actual: unknown, expected: unknown, ...details: unknown[]): void {
    if (arguments.length < 2) throw ERR_MISSING_ARGS('actual', 'expected');
    if (holds(actual, expected, this)) return;
    const message = customMessage(details, actual, expected);
    throw assertionError(this, { actual, expected, message, operator, stackStartFn: compare });
  }
  return named(name, compare);
}

function matching(name: string, wanted: boolean): Assertion {
  function compare(this: Asserter, actual: unknown, expected: unknown, ...details: unknown[]): void {
    if (!isRegExp(expected)) throw ERR_INVALID_ARG_TYPE('regexp', 'RegExp', expected);
    if (typeof actual === 'string' && (expected.exec(actual) !== null) === wanted) return;
    const custom = customMessage(details, actual, expected);
    const verb = wanted ? 'did not match' : 'was expected to not match';
    const generated =
      typeof actual === 'string'
        ? `The input ${verb} the regular expression ${show(expected)}. Input:\n\n${show(actual)}\n`
        : `The "string" argument must be of type string. Received type ${typeof actual} (${show(actual)})`;
    throw explainedError(
      this,
      { actual, expected, message: custom || generated, operator: name, stackStartFn: compare },
      !custom,
    );
  }
  return named(name, compare);
}

function fail(this: Asserter, message?: unknown): never {
  if (isError(message)) throw message;
  throw explainedError(
    this,
    { message: message ?? 'Failed', operator: 'fail', stackStartFn: fail },
    message === undefined,
  );
}

const framesOf = (stack: string): string[] => stack.slice(stack.indexOf('\n    at') + 1).split('\n');

function ifError(this: Asserter, actual: unknown): void {
  if (actual === null || actual === undefined) return;
  const { message, stack, constructor: Class } = actual as Error;
  const summary =
    typeof actual === 'object' && typeof message === 'string' ? message || (Class?.name ?? '') : show(actual);
  const options = { actual, expected: null, operator: 'ifError', stackStartFn: ifError };
  const error = assertionError(this, { ...options, message: `ifError got unwanted exception: ${summary}` });
  if (typeof stack === 'string' && stack.includes('\n    at')) {
    // The original's frames follow those that the two stacks do not share.
    const original = framesOf(stack);
    const own = String(error.stack).split('\n');
    const firstShared = own.findIndex((line) => original.includes(line));
    error.stack = [...(firstShared < 0 ? own : own.slice(0, firstShared)), ...original].join('\n');
  }
  throw error;
}

const deeplyEqual = (a: unknown, b: unknown, self: Asserter): boolean =>
  isDeepStrictEqual(a, b, self?.[kOptions]?.skipPrototype);

export const assertions = {
  ok: truthiness('ok'),
  fail,
  equal: comparison('equal', '==', isLooselyEqual),
  notEqual: comparison('notEqual', '!=', (a, b) => !isLooselyEqual(a, b)),
  deepEqual: comparison('deepEqual', 'deepEqual', (a, b) => isDeepEqual(a, b, 'loose')),
  notDeepEqual: comparison('notDeepEqual', 'notDeepEqual', (a, b) => !isDeepEqual(a, b, 'loose')),
  deepStrictEqual: comparison('deepStrictEqual', 'deepStrictEqual', deeplyEqual),
  notDeepStrictEqual: comparison('notDeepStrictEqual', 'notDeepStrictEqual', (a, b, self) => !deeplyEqual(a, b, self)),
  strictEqual: comparison('strictEqual', 'strictEqual', (a, b) => Object.is(a, b)),
  notStrictEqual: comparison('notStrictEqual', 'notStrictEqual', (a, b) => !Object.is(a, b)),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', 'partialDeepStrictEqual', (a, b) =>
    isDeepEqual(a, b, 'partial'),
  ),
  match: matching('match', true),
  doesNotMatch: matching('doesNotMatch', false),
  throws,
  rejects,
  doesNotThrow,
  doesNotReject,
  ifError,
};

const STRICT_FORMS = {
  equal: assertions.strictEqual,
  notEqual: assertions.notStrictEqual,
  deepEqual: assertions.deepStrictEqual,
  notDeepEqual: assertions.notDeepStrictEqual,
};

function Assert(this: object, options?: { strict?: boolean; diff?: DiffStyle; skipPrototype?: boolean }): void {
  if (!new.target) throw ERR_CONSTRUCT_CALL_REQUIRED('Assert');
  const settings = { strict: true, ...options };
  if (settings.diff !== undefined) validateOneOf(settings.diff, 'options.diff', ['simple', 'full']);
  Object.defineProperty(this, kOptions, { value: settings });
  Object.assign(this, { AssertionError }, settings.strict ? STRICT_FORMS : {});
}
Object.assign(Assert.prototype, assertions);

export const strict = truthiness('strict');
export const assert = Object.assign(truthiness('ok'), { AssertionError, ...assertions, strict, Assert });
assert.ok = assert;
Object.assign(strict, assert, STRICT_FORMS);
