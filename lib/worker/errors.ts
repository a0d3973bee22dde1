import { load } from 'eddy:library';
import { defineError } from '../core/errors.ts';

export const dataCloneError = (message: string): Error =>
  new (load('events/dom-exception').DOMException)(message, 'DataCloneError');

const asGiven = (message: string): string => message;

export const invalidArgument = defineError('ERR_INVALID_ARG_TYPE', TypeError, asGiven);
export const missingArgument = defineError('ERR_MISSING_ARGS', TypeError, asGiven);
export const ERR_CONSTRUCT_CALL_REQUIRED = defineError('ERR_CONSTRUCT_CALL_REQUIRED', TypeError, asGiven);
export const ERR_CONSTRUCT_CALL_INVALID = defineError(
  'ERR_CONSTRUCT_CALL_INVALID',
  TypeError,
  'Constructor cannot be called',
);
export const ERR_CLOSED_MESSAGE_PORT = defineError(
  'ERR_CLOSED_MESSAGE_PORT',
  Error,
  'Cannot send data on closed MessagePort',
);
export const ERR_WORKER_NOT_RUNNING = defineError('ERR_WORKER_NOT_RUNNING', Error, 'Worker instance not running');
export const ERR_WORKER_UNSERIALIZABLE_ERROR = defineError(
  'ERR_WORKER_UNSERIALIZABLE_ERROR',
  Error,
  'Serializing an uncaught exception failed',
);
export const ERR_WORKER_UNSUPPORTED_OPERATION = defineError(
  'ERR_WORKER_UNSUPPORTED_OPERATION',
  TypeError,
  (operation: string) => `${operation} is not supported in workers`,
);

export const ERR_WORKER_PATH = defineError('ERR_WORKER_PATH', TypeError, (filename: string) => {
  const scheme = /^(file:\/\/|data:(?=text\/javascript))/.exec(filename)?.[0];
  const hint = scheme === undefined ? '' : ` Wrap ${scheme} URLs with \`new URL\`.`;
  const rule = "must be an absolute path or a relative path starting with './' or '../'";
  return `The worker script or module filename ${rule}.${hint} Received "${filename}"`;
});

const messagingError = (code: string, message: string) => defineError(`ERR_WORKER_MESSAGING_${code}`, Error, message);

export const ERR_WORKER_MESSAGING_ERRORED = messagingError(
  'ERRORED',
  'The destination thread threw an error while processing the message',
);
export const ERR_WORKER_MESSAGING_FAILED = messagingError('FAILED', 'Cannot find the destination thread or listener');
export const ERR_WORKER_MESSAGING_SAME_THREAD = messagingError(
  'SAME_THREAD',
  'Cannot sent a message to the same thread',
);
export const ERR_WORKER_MESSAGING_TIMEOUT = messagingError('TIMEOUT', 'Sending a message to another thread timed out');
