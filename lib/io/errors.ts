import { errorName, errorText, systemError } from 'native:system';
import { defineError, type SystemError } from '../core/errors.ts';

// Linux's numbers, negated as libuv reports them.
export const ESRCH = -3;
export const EBADF = -9;
export const EAGAIN = -11;
export const EACCES = -13;
export const EINVAL = -22;
export const EPIPE = -32;
export const EADDRINUSE = -98;
export const ENOTCONN = -107;
export const ETIMEDOUT = -110;
export const ECANCELED = -125;

/** "read ECONNRESET" */
export const callError = systemError as (status: number, syscall: string) => SystemError;

/** Throws if `status` is an error, and otherwise returns it. */
export function checked(status: number, syscall: string): number {
  if (status < 0) throw callError(status, syscall);
  return status;
}

function errorAt(words: string, status: number, syscall: string, address?: string | null, port = 0): SystemError {
  const place = port > 0 ? ` ${address}:${port}` : address ? ` ${address}` : '';
  const details = { errno: status, code: errorName(status), syscall, address };
  return Object.assign(new Error(words + place), details, port ? { port } : {}) as SystemError;
}

/** "connect ECONNREFUSED 127.0.0.1:80" */
export function addressError(status: number, syscall: string, address?: string | null, port?: number): SystemError {
  return errorAt(`${syscall} ${errorName(status)}`, status, syscall, address, port);
}

/** "listen EADDRINUSE: address already in use 127.0.0.1:80" */
export function listenError(status: number, address: string | null, port?: number): SystemError {
  return errorAt(`listen ${errorName(status)}: ${errorText(status)}`, status, 'listen', address, port);
}

/** The class of error that Node calls SystemError, whose details are under `info`. */
export function detailedError(code: string, title: string, status: number, syscall: string): Error {
  const info = { errno: status, code: errorName(status), message: errorText(status), syscall };
  const error = defineError(code, Error, `${title}: ${syscall} returned ${info.code} (${info.message})`)();
  Object.defineProperty(error, 'name', { value: 'SystemError', writable: true, configurable: true });
  Error.captureStackTrace(error, detailedError);
  return Object.assign(error, { info, errno: status, syscall });
}
