import { load } from 'eddy:library';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors.ts';
import { defineLazy } from '../../core/properties.ts';
import { validateBoolean } from '../../core/validate.ts';
import { kCore } from '../../webstreams/brand.ts';
import { classes } from '../../webstreams/classes.ts';
import { isReadableStream, type ReadableStream, readableOver } from '../../webstreams/readable.ts';

function ReadableStreamTee(stream: ReadableStream, cloneForBranch2 = false): ReadableStream[] {
  if (!isReadableStream(stream)) throw ERR_INVALID_ARG_TYPE('stream', 'ReadableStream', stream);
  validateBoolean(cloneForBranch2, 'cloneForBranch2');
  const clone = cloneForBranch2 ? load('worker/clone').structuredClone : undefined;
  return load('webstreams/tee').tee(stream[kCore], clone).map(readableOver);
}

export default defineLazy({ ReadableStreamTee }, classes);
