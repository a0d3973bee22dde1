// The names and texts of libuv's error numbers.
import { errorTable, signalTable } from 'native:system';
import { ERR_OUT_OF_RANGE, type SystemError } from '../core/errors.ts';
import { validateNumber, validateOneOf } from '../core/validate.ts';

const SIGNAL_EXIT_BASE = 128;

const known = new Map(errorTable().map(([errno, name, text]) => [errno, [name, text]]));

export function getSystemErrorMap(): Map<number, string[]> {
  return new Map([...known].map(([errno, entry]) => [errno, [...entry]]));
}

function entryOf(errno: number): string[] {
  validateNumber(errno, 'err');
  if (errno >= 0 || !Number.isSafeInteger(errno)) throw ERR_OUT_OF_RANGE('err', 'a negative integer', errno);
  return known.get(errno) ?? new Array(2).fill(`Unknown system error ${errno}`);
}

export const getSystemErrorName = (errno: number): string => entryOf(errno)[0];
export const getSystemErrorMessage = (errno: number): string => entryOf(errno)[1];

export function _errnoException(errno: number, syscall: string, detail?: string): SystemError {
  const code = getSystemErrorName(errno);
  const error = new Error(`${syscall} ${code}${detail ? ` ${detail}` : ''}`);
  Error.captureStackTrace(error, _errnoException);
  return Object.assign(error, { errno, code, syscall });
}

export function _exceptionWithHostPort(
  errno: number,
  syscall: string,
  address?: string,
  port?: number,
  local?: string,
): SystemError {
  const place = port && port > 0 ? `${address}:${port}` : address;
  const error = _errnoException(errno, syscall, [place, local && `- Local (${local})`].filter(Boolean).join(' '));
  Error.captureStackTrace(error, _exceptionWithHostPort);
  return Object.assign(error, { address }, port ? { port } : {});
}

export function convertProcessSignalToExitCode(signal: string): number {
  const numbers = new Map(signalTable());
  validateOneOf(signal, 'signalCode', [...numbers.keys()]);
  return SIGNAL_EXIT_BASE + (numbers.get(signal) as number);
}
