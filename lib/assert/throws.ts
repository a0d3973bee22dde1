// Assertions about what a function throws or a promise rejects with.
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_INVALID_RETURN_VALUE } from '../core/errors.ts';
import { validateFunction } from '../core/validate.ts';
import { isDeepStrictEqual } from '../util/equal.ts';
import { isPromise, isRegExp } from '../util/types.ts';
import { type Asserter, assertionError, ERR_AMBIGUOUS_ARGUMENT, explainedError, isError, show } from './failure.ts';

type Bag = Record<string, unknown>;
/** Undefined if nothing was thrown. */
type Outcome = { thrown: unknown } | undefined;

interface Call {
  self: Asserter;
  assertion: { name: string };
  noun: 'exception' | 'rejection';
}

const EXPECTATIONS = ['function', 'Error', 'RegExp', 'Object'];

const isObject = (value: unknown): value is Bag => typeof value === 'object' && value !== null;
const isErrorClass = (Class: object): boolean => Object.prototype.isPrototypeOf.call(Error, Class);
const isInstance = (value: unknown, Class: { prototype: unknown }): boolean =>
  Class.prototype !== undefined && value instanceof (Class as ErrorConstructor);

function outcomeOf(action: unknown): Outcome {
  validateFunction(action, 'fn');
  try {
    action();
  } catch (thrown) {
    return { thrown };
  }
  return undefined;
}

function isThenable(value: unknown): boolean {
  return isPromise(value) || (isObject(value) && typeof value.then === 'function' && typeof value.catch === 'function');
}

async function eventualOutcomeOf(action: unknown): Promise<Outcome> {
  const promise: unknown = typeof action === 'function' ? action() : action;
  if (!isThenable(promise)) {
    if (typeof action === 'function') throw ERR_INVALID_RETURN_VALUE('instance of Promise', 'promiseFn', promise);
    throw ERR_INVALID_ARG_TYPE('promiseFn', ['Function', 'Promise'], action);
  }
  try {
    await promise;
  } catch (thrown) {
    return { thrown };
  }
  return undefined;
}

class Comparison {}

const fitsPattern = (value: unknown, pattern: unknown): boolean =>
  typeof value === 'string' && isRegExp(pattern) && pattern.exec(value) !== null;

/** If a property differs: the compared properties of both sides, for a diff. */
function differingProperties(actual: Bag, expected: Bag): [object, object] | undefined {
  const keys = Object.keys(expected);
  if (isError(expected)) keys.push('name', 'message');
  else if (keys.length === 0) throw ERR_INVALID_ARG_VALUE('error', expected, 'may not be an empty object');
  const agrees = (key: string): boolean =>
    key in actual && (fitsPattern(actual[key], expected[key]) || isDeepStrictEqual(actual[key], expected[key]));
  if (keys.every(agrees)) return undefined;
  const excerpt = (source: Bag): object => {
    const shown = keys.filter((key) => key in source);
    const entries = shown.map((key) => [key, fitsPattern(actual[key], source[key]) ? actual[key] : source[key]]);
    return Object.assign(new Comparison(), Object.fromEntries(entries));
  };
  return [excerpt(actual), excerpt(expected)];
}

function wrongClassMessage(actual: unknown, Class: { name: string }): string {
  const lead = `The error is expected to be an instance of "${Class.name}". Received `;
  if (!isError(actual)) return `${lead}"${show(actual, { depth: -1 })}"`;
  const name = actual.constructor?.name || actual.name;
  const received = name === Class.name ? 'an error with identical name but a different prototype.' : `"${name}"`;
  return lead + received + (actual.message ? `\n\nError message:\n\n${actual.message}` : '');
}

/** Why `actual` does not satisfy a pattern, class or validation function, if it does not. */
function complaintAbout(actual: unknown, expected: RegExp | ((error: unknown) => unknown)): string | undefined {
  if (typeof expected !== 'function') {
    const text = String(actual);
    if (fitsPattern(text, expected)) return undefined;
    return `The input did not match the regular expression ${show(expected)}. Input:\n\n${show(text)}\n`;
  }
  if (isInstance(actual, expected)) return undefined;
  if (isErrorClass(expected)) return wrongClassMessage(actual, expected);
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  const caught = isError(actual) ? `\n\nCaught error:\n\n${actual}` : '';
  const name = expected.name && `"${expected.name}" `;
  return `The ${name}validation function is expected to return "true". Received ${show(verdict)}${caught}`;
}

function checkThrown({ self, assertion }: Call, actual: unknown, expected: object, message: unknown): void {
  const facts = { actual, expected, operator: assertion.name, stackStartFn: assertion };
  if (typeof expected === 'function' || isRegExp(expected)) {
    const complaint = complaintAbout(actual, expected as RegExp);
    if (complaint !== undefined) throw explainedError(self, { ...facts, message: message || complaint }, !message);
    return;
  }
  const sides = isObject(actual) ? differingProperties(actual, expected as Bag) : [actual, expected];
  if (sides === undefined) return;
  if (message && isError(message)) throw message;
  if (message && isObject(actual)) throw assertionError(self, { ...facts, message });
  const options = { ...facts, actual: sides[0], expected: sides[1], operator: 'deepStrictEqual', message };
  throw Object.assign(assertionError(self, options), { actual, expected, operator: assertion.name });
}

function refuseAmbiguousMessage({ thrown }: { thrown: unknown }, message: string): void {
  const text = isObject(thrown) ? thrown.message : thrown;
  if (text !== message) return;
  const what = isObject(thrown) ? 'error message' : 'error';
  throw ERR_AMBIGUOUS_ARGUMENT('error/message', `The ${what} "${message}" is identical to the message.`);
}

function expectFailure(call: Call, outcome: Outcome, details: unknown[]): void {
  const onlyMessage = typeof details[0] === 'string' && details.length === 1;
  const [expected, message] = onlyMessage ? [undefined, details[0]] : details;
  if (onlyMessage && outcome !== undefined) refuseAmbiguousMessage(outcome, message as string);
  const hasExpectation = expected !== undefined && expected !== null;
  if (hasExpectation && Object(expected) !== expected) throw ERR_INVALID_ARG_TYPE('error', EXPECTATIONS, expected);
  if (outcome !== undefined) {
    if (hasExpectation) checkThrown(call, outcome.thrown, expected, message);
    return;
  }
  const name = (expected as Bag | undefined)?.name;
  const text = `Missing expected ${call.noun}${name ? ` (${name})` : ''}${message ? `: ${message}` : '.'}`;
  throw assertionError(call.self, {
    expected,
    message: text,
    operator: call.assertion.name,
    stackStartFn: call.assertion,
  });
}

function isForeseen(actual: unknown, expected: unknown): boolean {
  if (isRegExp(expected)) return fitsPattern(String(actual), expected);
  if (typeof expected !== 'function') throw ERR_INVALID_ARG_TYPE('expected', ['Function', 'RegExp'], expected);
  return isInstance(actual, expected) || (!isErrorClass(expected) && expected.call({}, actual) === true);
}

function expectSuccess({ self, assertion, noun }: Call, outcome: Outcome, details: unknown[]): void {
  if (outcome === undefined) return;
  const [expected, custom] = typeof details[0] === 'string' ? [undefined, details[0]] : details;
  const actual = outcome.thrown;
  if (expected && !isForeseen(actual, expected)) throw actual;
  const message = `Got unwanted ${noun}${custom ? `: ${custom}` : '.'}\nActual message: "${(actual as Bag)?.message}"`;
  throw assertionError(self, { actual, expected, message, operator: assertion.name, stackStartFn: assertion });
}

export function throws(this: Asserter, action: unknown, ...details: unknown[]): void {
  expectFailure({ self: this, assertion: throws, noun: 'exception' }, outcomeOf(action), details);
}

export async function rejects(this: Asserter, action: unknown, ...details: unknown[]): Promise<void> {
  expectFailure({ self: this, assertion: rejects, noun: 'rejection' }, await eventualOutcomeOf(action), details);
}

export function doesNotThrow(this: Asserter, action: unknown, ...details: unknown[]): void {
  expectSuccess({ self: this, assertion: doesNotThrow, noun: 'exception' }, outcomeOf(action), details);
}

export async function doesNotReject(this: Asserter, action: unknown, ...details: unknown[]): Promise<void> {
  expectSuccess({ self: this, assertion: doesNotReject, noun: 'rejection' }, await eventualOutcomeOf(action), details);
}
