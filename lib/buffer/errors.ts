import { defineError } from '../core/errors.ts';

export const ERR_BUFFER_OUT_OF_BOUNDS = defineError('ERR_BUFFER_OUT_OF_BOUNDS', RangeError, (name?: string) =>
  name === undefined ? 'Attempt to access memory outside buffer bounds' : `"${name}" is outside of buffer bounds`,
);

export const ERR_BUFFER_TOO_LARGE = defineError(
  'ERR_BUFFER_TOO_LARGE',
  RangeError,
  (limit: number) => `Cannot create a Buffer larger than ${limit} bytes`,
);

export const ERR_INVALID_BUFFER_SIZE = defineError(
  'ERR_INVALID_BUFFER_SIZE',
  RangeError,
  (bits: number) => `Buffer size must be a multiple of ${bits}-bits`,
);

export const ERR_INDEX_OUT_OF_RANGE = defineError('ERR_OUT_OF_RANGE', RangeError, 'Index out of range');
export const ERR_NOT_A_STRING = defineError('ERR_INVALID_ARG_TYPE', TypeError, 'argument must be a string');

export const ERR_ENCODING_NOT_SUPPORTED = defineError(
  'ERR_ENCODING_NOT_SUPPORTED',
  RangeError,
  (label: string) => `The "${label}" encoding is not supported`,
);

export const ERR_ENCODING_INVALID_ENCODED_DATA = defineError(
  'ERR_ENCODING_INVALID_ENCODED_DATA',
  TypeError,
  (encoding: string) => `The encoded data was not valid for encoding ${encoding}`,
);
