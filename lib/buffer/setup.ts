import { load } from 'eddy:library';
import { defineHidden, defineLazy } from '../core/properties.ts';
import { Buffer } from './buffer.ts';

defineHidden(globalThis, { Buffer });
defineLazy(globalThis, { atob: () => load('buffer/base64').atob, btoa: () => load('buffer/base64').btoa });
defineLazy(
  globalThis,
  {
    Blob: () => load('buffer/blob').Blob,
    File: () => load('buffer/blob').File,
    TextEncoder: () => load('buffer/text-encoder').TextEncoder,
    TextDecoder: () => load('buffer/text-decoder').TextDecoder,
  },
  false,
);
