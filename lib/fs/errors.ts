import { errorName, errorText } from 'native:system';
import { AbortError, defineError, type SystemError } from '../core/errors.ts';
import type { AbortSignal } from '../events/abort.ts';

export const EISDIR = -21;

export const codeOf = (error: unknown): string | undefined => (error as SystemError | undefined)?.code;

export const abortError = (signal: AbortSignal): Error => new AbortError(undefined, { cause: signal.reason });

export interface Refusal {
  code: string;
  message: string;
  path: string;
  syscall: string;
  errno: number;
}

/** For what `fs` itself refuses, in the words of a system error. */
export function refusal(code: string, summary: string, info: Refusal): Error {
  const { syscall, path, errno } = info;
  const error = defineError(code, Error, `${summary}: ${syscall} returned ${info.code} (${info.message}) ${path}`)();
  Object.defineProperty(error, 'name', { value: 'SystemError', writable: true, configurable: true });
  Error.captureStackTrace(error, refusal);
  return Object.assign(error, { info, errno, syscall, path });
}

export function ERR_FS_EISDIR(syscall: string, path: string, message = 'is a directory'): Error {
  const info = { code: errorName(EISDIR), message, path, syscall, errno: -EISDIR };
  return refusal('ERR_FS_EISDIR', 'Path is a directory', info);
}

/** The error that a system call on that path would have raised. */
export function pathError(errno: number, syscall: string, path: string): SystemError {
  const code = errorName(errno);
  const error = new Error(`${code}: ${errorText(errno)}, ${syscall} '${path}'`);
  return Object.assign(error, { errno, code, syscall, path });
}

export const ERR_DIR_CLOSED = defineError('ERR_DIR_CLOSED', Error, 'Directory handle was closed');

export const ERR_DIR_CONCURRENT_OPERATION = defineError(
  'ERR_DIR_CONCURRENT_OPERATION',
  Error,
  'Cannot do synchronous work on directory handle with concurrent asynchronous operations',
);
