import { defineError } from '../core/errors.ts';

export const ERR_INSPECTOR_ALREADY_ACTIVATED = defineError(
  'ERR_INSPECTOR_ALREADY_ACTIVATED',
  Error,
  'Inspector is already activated. Close it with inspector.close() before activating it again.',
);
export const ERR_INSPECTOR_ALREADY_CONNECTED = defineError(
  'ERR_INSPECTOR_ALREADY_CONNECTED',
  Error,
  'The inspector session is already connected',
);
export const ERR_INSPECTOR_CLOSED = defineError('ERR_INSPECTOR_CLOSED', Error, 'Session was closed');
export const ERR_INSPECTOR_COMMAND = defineError(
  'ERR_INSPECTOR_COMMAND',
  Error,
  (code: number, message: string) => `Inspector error ${code}: ${message}`,
);
export const ERR_INSPECTOR_NOT_ACTIVE = defineError('ERR_INSPECTOR_NOT_ACTIVE', Error, 'Inspector is not active');
export const ERR_INSPECTOR_NOT_CONNECTED = defineError(
  'ERR_INSPECTOR_NOT_CONNECTED',
  Error,
  'Session is not connected',
);
export const ERR_INSPECTOR_NOT_WORKER = defineError(
  'ERR_INSPECTOR_NOT_WORKER',
  Error,
  'Current thread is not a worker',
);
