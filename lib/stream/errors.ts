import { defineError } from '../core/errors.ts';

export const ERR_MULTIPLE_CALLBACK = defineError('ERR_MULTIPLE_CALLBACK', Error, 'Callback called multiple times');
export const ERR_STREAM_CANNOT_PIPE = defineError('ERR_STREAM_CANNOT_PIPE', Error, 'Cannot pipe, not readable');
export const ERR_STREAM_NULL_VALUES = defineError(
  'ERR_STREAM_NULL_VALUES',
  TypeError,
  'May not write null values to stream',
);
export const ERR_STREAM_PREMATURE_CLOSE = defineError('ERR_STREAM_PREMATURE_CLOSE', Error, 'Premature close');
export const ERR_STREAM_PUSH_AFTER_EOF = defineError('ERR_STREAM_PUSH_AFTER_EOF', Error, 'stream.push() after EOF');
export const ERR_STREAM_WRITE_AFTER_END = defineError('ERR_STREAM_WRITE_AFTER_END', Error, 'write after end');
export const ERR_STREAM_UNABLE_TO_PIPE = defineError(
  'ERR_STREAM_UNABLE_TO_PIPE',
  Error,
  'Cannot pipe to a closed or destroyed stream',
);
export const ERR_STREAM_UNSHIFT_AFTER_END_EVENT = defineError(
  'ERR_STREAM_UNSHIFT_AFTER_END_EVENT',
  Error,
  'stream.unshift() after end event',
);
export const ERR_STREAM_DESTROYED = defineError(
  'ERR_STREAM_DESTROYED',
  Error,
  (method: string) => `Cannot call ${method} after a stream was destroyed`,
);
export const ERR_STREAM_ALREADY_FINISHED = defineError(
  'ERR_STREAM_ALREADY_FINISHED',
  Error,
  (method: string) => `Cannot call ${method} after a stream was finished`,
);

/** One error that tells of both, where a failure was followed by a failure to clean up. */
export function combineErrors(later: unknown, earlier: unknown): unknown {
  if (!later || !earlier || later === earlier) return later || earlier;
  const { errors, message, code } = earlier as AggregateError & { code?: string };
  if (!Array.isArray(errors)) return Object.assign(new AggregateError([earlier, later], message), { code });
  errors.push(later);
  return earlier;
}
