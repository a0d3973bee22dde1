import { errorName, errorText } from 'native:system';
import { defineError } from '../core/errors.ts';

const systemError = defineError(
  'ERR_SYSTEM_ERROR',
  Error,
  (syscall: string, code: string, text: string) => `A system error occurred: ${syscall} returned ${code} (${text})`,
);

export function ERR_SYSTEM_ERROR(errno: number, syscall: string): Error {
  const info = { errno, code: errorName(errno), message: errorText(errno), syscall };
  const error = systemError(syscall, info.code, info.message);
  Object.defineProperty(error, 'name', { value: 'SystemError', writable: true, configurable: true });
  return Object.assign(error, { info, errno, syscall });
}
