import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import { Cipheriv, createCipheriv, createDecipheriv, Decipheriv, getCipherInfo } from '../crypto/cipher.ts';
import { constants } from '../crypto/constants.ts';
import * as diffieHellman from '../crypto/diffie-hellman.ts';
import * as ecdh from '../crypto/ecdh.ts';
import * as hash from '../crypto/hash.ts';
import { argon2, argon2Sync, hkdf, hkdfSync, pbkdf2, pbkdf2Sync, scrypt, scryptSync } from '../crypto/kdf.ts';
import { createPrivateKey, createPublicKey, createSecretKey } from '../crypto/key-input.ts';
import { KeyObject } from '../crypto/key-object.ts';
import * as keygen from '../crypto/keygen.ts';
import * as library from '../crypto/library.ts';
import { createMac } from '../crypto/mac.ts';
import * as primes from '../crypto/primes.ts';
import { randomBytes, randomFill, randomFillSync, randomInt, randomUUID, randomUUIDv7 } from '../crypto/random.ts';
import * as secrets from '../crypto/secrets.ts';
import * as signature from '../crypto/signature.ts';
import { Certificate } from '../crypto/spkac.ts';
import * as x509 from '../crypto/x509.ts';
import { warnDeprecated, warnPendingDeprecation } from '../process/warnings.ts';

const crypto = {
  ...hash,
  createMac,
  ...{ randomBytes, randomFill, randomFillSync, randomInt, randomUUID, randomUUIDv7 },
  ...{ argon2, argon2Sync, hkdf, hkdfSync, pbkdf2, pbkdf2Sync, scrypt, scryptSync },
  ...{ Cipheriv, createCipheriv, Decipheriv, createDecipheriv, getCipherInfo },
  ...{ KeyObject, createPrivateKey, createPublicKey, createSecretKey },
  ...keygen,
  ...signature,
  ...secrets,
  ...diffieHellman,
  getDiffieHellman: diffieHellman.createDiffieHellmanGroup,
  ...ecdh,
  ...primes,
  ...x509,
  Certificate,
  ...library,
  constants,
  getRandomValues: <T extends ArrayBufferView>(array: T): T => load('crypto/web/crypto').crypto.getRandomValues(array),
};

const oldAlias = (name: string) => () => {
  warnPendingDeprecation(`crypto.${name} is deprecated.`, 'DEP0115');
  return randomBytes;
};

defineLazy(crypto, {
  webcrypto: () => load('crypto/web/crypto').crypto,
  subtle: () => load('crypto/web/crypto').crypto.subtle,
});
defineLazy(
  crypto,
  { prng: oldAlias('prng'), pseudoRandomBytes: oldAlias('pseudoRandomBytes'), rng: oldAlias('rng') },
  false,
);

function withFipsWarning<A extends unknown[], R>(action: (...args: A) => R): (...args: A) => R {
  return (...args) => {
    warnDeprecated('crypto.fips is deprecated. Use crypto.getFips() and crypto.setFips() instead.', 'DEP0093');
    return action(...args);
  };
}

Object.defineProperty(crypto, 'fips', { get: withFipsWarning(library.getFips), set: withFipsWarning(library.setFips) });

export default crypto;
