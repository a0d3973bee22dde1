import { load } from 'eddy:library';
import { kStringMaxLength } from 'native:buffer';
import { isAscii, isLatin1, isUtf8 } from '../buffer/analysis.ts';
import { atob, btoa } from '../buffer/base64.ts';
import { Buffer } from '../buffer/buffer.ts';
import { limits } from '../buffer/limits.ts';
import { MAX_LENGTH } from '../buffer/memory.ts';
import { transcode } from '../buffer/transcode.ts';
import { defineLazy } from '../core/properties.ts';
import { validateNumber } from '../core/validate.ts';

export default defineLazy(
  {
    Buffer,
    transcode,
    isUtf8,
    isAscii,
    isLatin1,
    kMaxLength: MAX_LENGTH,
    kStringMaxLength,
    btoa,
    atob,
    constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH: kStringMaxLength }),
    get INSPECT_MAX_BYTES(): number {
      return limits.inspectedBytes;
    },
    set INSPECT_MAX_BYTES(value: number) {
      validateNumber(value, 'INSPECT_MAX_BYTES', 0);
      limits.inspectedBytes = value;
    },
  },
  {
    Blob: () => load('buffer/blob').Blob,
    resolveObjectURL: () => load('buffer/object-urls').resolveObjectURL,
    File: () => load('buffer/blob').File,
  },
);
