// The global `crypto`.
import { load } from 'eddy:library';
import { bytesOf, isTypedArray } from '../../buffer/kinds.ts';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } from '../../core/errors.ts';
import { webInterface } from '../../core/properties.ts';
import { QuotaExceededError } from '../../events/dom-exception.ts';
import { fillNow, randomUUID } from '../random.ts';
import { missingArguments, typeMismatch } from './errors.ts';
import type { SubtleCrypto } from './subtle.ts';

const MOST_RANDOM_BYTES = 65536;

function checkReceiver(receiver: unknown): void {
  if (receiver !== crypto) throw ERR_INVALID_THIS('Crypto');
}

export class Crypto {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  get subtle(): SubtleCrypto {
    checkReceiver(this);
    return load('crypto/web/subtle').subtle;
  }

  getRandomValues<T extends ArrayBufferView>(array: T): T {
    checkReceiver(this);
    if (arguments.length === 0) {
      throw missingArguments(
        "Failed to execute 'getRandomValues' on 'Crypto': 1 argument required, but only 0 present.",
      );
    }
    if (!isTypedArray(array) || array[Symbol.toStringTag].startsWith('Float')) {
      throw typeMismatch('The data argument must be an integer-type TypedArray');
    }
    if (array.byteLength > MOST_RANDOM_BYTES) throw new QuotaExceededError('The requested length exceeds 65,536 bytes');
    fillNow(bytesOf(array), 0, array.byteLength);
    return array;
  }

  randomUUID(): string {
    checkReceiver(this);
    return randomUUID();
  }
}
webInterface(Crypto);
// Older code reaches the class through the module.
Object.defineProperty(Crypto.prototype, 'CryptoKey', {
  get: () => load('crypto/web/crypto-key').CryptoKey,
  configurable: true,
});

export const crypto: Crypto = Object.create(Crypto.prototype);
