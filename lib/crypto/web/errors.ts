import { defineError } from '../../core/errors.ts';
import { DOMException } from '../../events/dom-exception.ts';

const named =
  (name: string) =>
  (message: string, cause?: unknown): DOMException =>
    new DOMException(message, cause === undefined ? name : { name, cause });

export const dataError = named('DataError');
export const invalidAccess = named('InvalidAccessError');
export const notSupported = named('NotSupportedError');
export const operationError = named('OperationError');
export const syntaxError = named('SyntaxError');
export const typeMismatch = named('TypeMismatchError');

export const operationFailed = (cause: unknown): DOMException =>
  operationError('The operation failed for an operation-specific reason', cause);

const idlError = (code: string) => defineError(code, TypeError, (message: string) => message);

export const missingArguments = idlError('ERR_MISSING_ARGS');
export const missingMember = idlError('ERR_MISSING_OPTION');
export const pastRange = idlError('ERR_OUT_OF_RANGE');
