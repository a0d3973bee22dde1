import { defineError, type SystemError } from '../core/errors.ts';
import { callError } from '../io/errors.ts';

export const ERR_IPC_CHANNEL_CLOSED = defineError('ERR_IPC_CHANNEL_CLOSED', Error, 'Channel closed');
export const ERR_IPC_DISCONNECTED = defineError('ERR_IPC_DISCONNECTED', Error, 'IPC channel is already disconnected');
export const ERR_IPC_ONE_PIPE = defineError('ERR_IPC_ONE_PIPE', Error, 'Child process can have only one IPC pipe');
export const ERR_IPC_SYNC_FORK = defineError('ERR_IPC_SYNC_FORK', Error, 'IPC cannot be used with synchronous forks');
export const ERR_CHILD_CLOSED_BEFORE_REPLY = defineError(
  'ERR_CHILD_CLOSED_BEFORE_REPLY',
  Error,
  'Child closed before reply received',
);

export const ERR_CHILD_PROCESS_IPC_REQUIRED = defineError(
  'ERR_CHILD_PROCESS_IPC_REQUIRED',
  Error,
  "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio",
);

export const ERR_CHILD_PROCESS_STDIO_MAXBUFFER = defineError(
  'ERR_CHILD_PROCESS_STDIO_MAXBUFFER',
  RangeError,
  (name: string) => `${name} maxBuffer length exceeded`,
);

export const ERR_INVALID_SYNC_FORK_INPUT = defineError(
  'ERR_INVALID_SYNC_FORK_INPUT',
  TypeError,
  (shown: string) => `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${shown}`,
);

export function spawnError(status: number, call: string, file: string, args: string[]): SystemError {
  return Object.assign(callError(status, `${call} ${file}`), { path: file, spawnargs: args.slice(1) });
}
