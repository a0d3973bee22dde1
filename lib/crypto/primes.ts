import { checkNumberSize, isPrime, isPrimeSync, makePrime, makePrimeSync } from 'native:crypto_random';
import { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { validateBoolean, validateFunction, validateInt32, validateObject } from '../core/validate.ts';
import { type Binary, type Callback, fromBigInt, isBinary, settle, toBigInt } from './data.ts';
import { outOfRange } from './errors.ts';

type LargeNumber = Binary | bigint;
type Prime = ArrayBuffer | bigint;

interface PrimeOptions {
  add?: LargeNumber;
  rem?: LargeNumber;
  safe?: boolean;
  bigint?: boolean;
}

interface CheckOptions {
  checks?: number;
}

function readNumber(value: unknown, name: string): Binary {
  if (isBinary(value)) return value;
  if (typeof value !== 'bigint') {
    throw ERR_INVALID_ARG_TYPE(name, ['ArrayBuffer', 'TypedArray', 'Buffer', 'DataView', 'bigint'], value);
  }
  if (value < 0n) throw ERR_OUT_OF_RANGE(name, '>= 0', value);
  return fromBigInt(value);
}

function readRequest(bits: number, options: PrimeOptions) {
  validateObject(options, 'options');
  const { safe = false, bigint = false } = options;
  validateBoolean(safe, 'options.safe');
  validateBoolean(bigint, 'options.bigint');
  const add = options.add === undefined ? undefined : readNumber(options.add, 'options.add');
  const rem = options.rem === undefined ? undefined : readNumber(options.rem, 'options.rem');
  // With these, OpenSSL would search for ever.
  if (add && toBigInt(add).toString(2).length > bits) throw outOfRange('invalid options.add');
  if (add && rem && toBigInt(add) <= toBigInt(rem)) throw outOfRange('invalid options.rem');
  return { safe, add, rem, convert: (prime: ArrayBuffer): Prime => (bigint ? toBigInt(prime) : prime) };
}

export function generatePrime(bits: number, options: PrimeOptions | Callback<Prime>, callback?: Callback<Prime>): void {
  validateInt32(bits, 'size', 1);
  const done = typeof options === 'function' ? options : callback;
  validateFunction(done, 'callback');
  const { safe, add, rem, convert } = readRequest(bits, typeof options === 'function' ? {} : options);
  makePrime(bits, safe, add, rem, settle(done, convert));
}

export function generatePrimeSync(bits: number, options: PrimeOptions = {}): Prime {
  validateInt32(bits, 'size', 1);
  const { safe, add, rem, convert } = readRequest(bits, options);
  return convert(makePrimeSync(bits, safe, add, rem));
}

// OpenSSL picks a number of rounds that is safe for the size, whatever is asked.
function validateChecks(options: CheckOptions): void {
  validateObject(options, 'options');
  if (options.checks !== undefined) validateInt32(options.checks, 'options.checks', 0);
}

export function checkPrime(
  candidate: LargeNumber,
  options: CheckOptions | Callback<boolean> = {},
  callback?: Callback<boolean>,
): void {
  const number = readNumber(candidate, 'candidate');
  const done = typeof options === 'function' ? options : callback;
  validateFunction(done, 'callback');
  if (typeof options !== 'function') validateChecks(options);
  checkNumberSize(number);
  isPrime(number, done);
}

export function checkPrimeSync(candidate: LargeNumber, options: CheckOptions = {}): boolean {
  const number = readNumber(candidate, 'candidate');
  validateChecks(options);
  return isPrimeSync(number);
}
