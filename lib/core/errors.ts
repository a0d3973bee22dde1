// The error factory, and the errors that every area raises. An area keeps its own in its errors.ts.
import { load } from 'eddy:library';

export type CodedError<E extends Error = Error> = E & { code: string };

export interface SystemError extends Error {
  code: string;
  errno: number;
  syscall: string;
  path?: string;
  dest?: string;
  address?: string;
  port?: number;
}

/** Marks errors whose stack and string form show their code: `TypeError [ERR_X]: message`. */
export const kShowsCode = Symbol('showsCode');

const codedPrototypes = new Map<object, object>();

function codedPrototype(base: object): object {
  let prototype = codedPrototypes.get(base);
  if (prototype === undefined) {
    function toCodedString(this: CodedError): string {
      return `${this.name} [${this.code}]: ${this.message}`;
    }
    prototype = Object.create(base, {
      toString: { value: toCodedString, writable: true, configurable: true },
      [kShowsCode]: { value: true },
    }) as object;
    codedPrototypes.set(base, prototype);
  }
  return prototype;
}

/** Has a native error with an ERR_ code show it, as those of `defineError` do. */
export function showingCode(error: unknown): unknown {
  if (!(error instanceof Error) || kShowsCode in error || !String(Reflect.get(error, 'code')).startsWith('ERR_'))
    return error;
  return Object.setPrototypeOf(error, codedPrototype(Object.getPrototypeOf(error)));
}

/** Returns a function that makes one kind of error: `throw ERR_X(details)`. */
export function defineError<E extends Error, A extends unknown[] = []>(
  code: string,
  Base: { new (message: string): E; prototype: E },
  message: string | ((...args: A) => string),
): (...args: A) => CodedError<E> {
  return function create(...args: A): CodedError<E> {
    const error = new Base(typeof message === 'string' ? message : message(...args)) as CodedError<E>;
    Object.setPrototypeOf(error, codedPrototype(Base.prototype));
    Error.captureStackTrace(error, create);
    error.code = code;
    return error;
  };
}

function show(value: unknown, options?: object): string {
  return load('util/inspect').inspect(value, options);
}

function shorten(text: string, limit: number, keep = limit): string {
  return text.length > limit ? `${text.slice(0, keep)}...` : text;
}

/** `a`, `a or b`, `a, b, or c`. */
export function listOf(items: readonly string[], word: 'and' | 'or'): string {
  if (items.length < 3) return items.join(` ${word} `);
  return `${items.slice(0, -1).join(', ')}, ${word} ${items.at(-1)}`;
}

/** The words after "Received" in an argument error. */
export function describeValue(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    const maker: unknown = value.constructor;
    return maker && 'name' in Object(maker) ? `an instance of ${Object(maker).name}` : show(value, { depth: -1 });
  }
  if (typeof value !== 'string') return `type ${typeof value} (${show(value)})`;
  const text = shorten(value, 28, 25);
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
}

const PRIMITIVE_TYPE = /^(string|[fF]unction|number|[oO]bject|boolean|bigint|symbol)$/;
const CLASS_NAME = /^[A-Z][a-zA-Z0-9]*$/;

function describeExpected(expected: readonly string[]): string {
  let types = expected.filter((name) => PRIMITIVE_TYPE.test(name)).map((name) => name.toLowerCase());
  const classes = expected.filter((name) => !PRIMITIVE_TYPE.test(name) && CLASS_NAME.test(name));
  const phrases = expected.filter((name) => !PRIMITIVE_TYPE.test(name) && !CLASS_NAME.test(name));
  if (classes.length > 0 && types.includes('object')) {
    types = types.filter((name) => name !== 'object');
    classes.push('Object');
  }
  const parts: string[] = [];
  if (types.length > 0) parts.push(`${types.length > 1 ? 'one ' : ''}of type ${listOf(types, 'or')}`);
  if (classes.length > 0) parts.push(`an instance of ${listOf(classes, 'or')}`);
  if (phrases.length > 1) parts.push(`one of ${listOf(phrases, 'or')}`);
  else if (phrases.length === 1) parts.push(phrases[0].toLowerCase() === phrases[0] ? phrases[0] : `an ${phrases[0]}`);
  return parts.join(' or ');
}

const roleOf = (name: string): string => (name.includes('.') ? 'property' : 'argument');

function describeOutOfRange(value: unknown): string {
  const isHuge = (typeof value === 'bigint' || Number.isInteger(value)) && Math.abs(Number(value)) > 2 ** 32;
  if (!isHuge) return show(value);
  return String(value).replace(/(?<=[^-])(?=(?:.{3})+$)/g, '_') + (typeof value === 'bigint' ? 'n' : '');
}

export const ERR_INVALID_ARG_TYPE = defineError(
  'ERR_INVALID_ARG_TYPE',
  TypeError,
  (name: string, expected: string | readonly string[], actual: unknown) => {
    const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
    return `The ${subject} must be ${describeExpected([expected].flat())}. Received ${describeValue(actual)}`;
  },
);

const invalidValue = (name: string, value: unknown, reason = 'is invalid'): string =>
  `The ${roleOf(name)} '${name}' ${reason}. Received ${shorten(show(value), 128)}`;

export const ERR_INVALID_ARG_VALUE = defineError('ERR_INVALID_ARG_VALUE', TypeError, invalidValue);
export const ERR_INVALID_ARG_VALUE_RANGE = defineError('ERR_INVALID_ARG_VALUE', RangeError, invalidValue);

export const ERR_OUT_OF_RANGE = defineError(
  'ERR_OUT_OF_RANGE',
  RangeError,
  (name: string, range: string, value: unknown) =>
    `The value of "${name}" is out of range. It must be ${range}. Received ${describeOutOfRange(value)}`,
);

export const ERR_MISSING_ARGS = defineError('ERR_MISSING_ARGS', TypeError, (...names: (string | string[])[]) => {
  const quoted = names.map((choices) => `"${[choices].flat().join('" or "')}"`);
  return `The ${listOf(quoted, 'and')} argument${names.length > 1 ? 's' : ''} must be specified`;
});

export const ERR_INVALID_RETURN_VALUE = defineError(
  'ERR_INVALID_RETURN_VALUE',
  TypeError,
  (expected: string, name: string, value: unknown) =>
    `Expected ${expected} to be returned from the "${name}" function but got ${describeValue(value)}.`,
);

const invalidState = (reason: string): string => `Invalid state: ${reason}`;

export const ERR_INVALID_STATE = defineError('ERR_INVALID_STATE', Error, invalidState);
export const ERR_INVALID_STATE_TYPE = defineError('ERR_INVALID_STATE', TypeError, invalidState);
export const ERR_INVALID_STATE_RANGE = defineError('ERR_INVALID_STATE', RangeError, invalidState);
export const ERR_ILLEGAL_CONSTRUCTOR = defineError('ERR_ILLEGAL_CONSTRUCTOR', TypeError, 'Illegal constructor');

export const ERR_INVALID_THIS = defineError(
  'ERR_INVALID_THIS',
  TypeError,
  (type: string) => `Value of "this" must be of type ${type}`,
);

export const ERR_METHOD_NOT_IMPLEMENTED = defineError(
  'ERR_METHOD_NOT_IMPLEMENTED',
  Error,
  (method: string) => `The ${method} method is not implemented`,
);

export const ERR_INCOMPATIBLE_OPTION_PAIR = defineError(
  'ERR_INCOMPATIBLE_OPTION_PAIR',
  TypeError,
  (first: string, second: string) => `Option "${first}" cannot be used in combination with option "${second}"`,
);

export const ERR_UNKNOWN_ENCODING = defineError(
  'ERR_UNKNOWN_ENCODING',
  TypeError,
  (encoding: unknown) => `Unknown encoding: ${typeof encoding === 'string' ? encoding : show(encoding)}`,
);

export const ERR_UNKNOWN_SIGNAL = defineError(
  'ERR_UNKNOWN_SIGNAL',
  TypeError,
  (signal: unknown) => `Unknown signal: ${String(signal)}`,
);

export const ERR_SOCKET_BAD_PORT = defineError(
  'ERR_SOCKET_BAD_PORT',
  RangeError,
  (name: string, port: unknown, allowZero: boolean) =>
    `${name} should be ${allowZero ? '>=' : '>'} 0 and < 65536. Received ${describeValue(port)}.`,
);

/** For a feature of Node that Eddy lacks. */
export const ERR_NOT_IMPLEMENTED = defineError(
  'ERR_NOT_IMPLEMENTED',
  Error,
  (feature: string) => `Eddy does not implement ${feature}`,
);

/** Stands where Node has a function that Eddy lacks. */
export const lacking = (feature: string) => (): never => {
  throw ERR_NOT_IMPLEMENTED(feature);
};

export class AbortError extends Error {
  code = 'ABORT_ERR';
  override name = 'AbortError';

  constructor(message = 'The operation was aborted', options?: ErrorOptions) {
    super(message, options);
  }
}
