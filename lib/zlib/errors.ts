import { defineError } from '../core/errors.ts';

export const ERR_BROTLI_INVALID_PARAM = defineError(
  'ERR_BROTLI_INVALID_PARAM',
  RangeError,
  (key: string) => `${key} is not a valid Brotli parameter`,
);

export const ERR_ZSTD_INVALID_PARAM = defineError(
  'ERR_ZSTD_INVALID_PARAM',
  RangeError,
  (key: string) => `${key} is not a valid zstd parameter`,
);

export const ERR_TRAILING_JUNK_AFTER_STREAM_END = defineError(
  'ERR_TRAILING_JUNK_AFTER_STREAM_END',
  TypeError,
  'Trailing junk found after the end of the compressed stream',
);
