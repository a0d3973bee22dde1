import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';

defineLazy(globalThis, { crypto: () => load('crypto/web/crypto').crypto });
defineLazy(
  globalThis,
  {
    Crypto: () => load('crypto/web/crypto').Crypto,
    CryptoKey: () => load('crypto/web/crypto-key').CryptoKey,
    SubtleCrypto: () => load('crypto/web/subtle').SubtleCrypto,
  },
  false,
);
