// Most programs only hash, or want random values. The rest loads when it is first used.
import { type Library, load } from 'eddy:library';
import { defineLazy, kPromisifyNames } from '../core/properties.ts';
import * as hash from '../crypto/hash.ts';
import { randomBytes, randomFill, randomFillSync, randomInt, randomUUID, randomUUIDv7 } from '../crypto/random.ts';
import { warnDeprecated, warnPendingDeprecation } from '../process/warnings.ts';

/** Stand-ins rather than getters, since tests replace these functions and mocking libraries want plain properties. */
function from<F extends keyof Library, N extends keyof Library[F] & string>(
  file: F,
  ...names: N[]
): Pick<Library[F], N> {
  const standIns = names.map((name) => {
    let real: ((...args: unknown[]) => unknown) | undefined;
    const standIn = (...args: unknown[]): unknown => {
      real ??= load(file)[name] as (...args: unknown[]) => unknown;
      return real(...args);
    };
    return [name, Object.defineProperty(standIn, 'name', { value: name })];
  });
  return Object.fromEntries(standIns);
}

const crypto = {
  ...hash,
  ...{ randomBytes, randomFill, randomFillSync, randomInt, randomUUID, randomUUIDv7 },
  ...from('crypto/mac', 'createMac'),
  ...from('crypto/kdf', 'argon2', 'argon2Sync', 'hkdf', 'hkdfSync', 'pbkdf2', 'pbkdf2Sync', 'scrypt', 'scryptSync'),
  ...from('crypto/cipher', 'createCipheriv', 'createDecipheriv', 'getCipherInfo'),
  ...from('crypto/key-input', 'createPrivateKey', 'createPublicKey', 'createSecretKey'),
  ...from('crypto/keygen', 'generateKey', 'generateKeySync', 'generateKeyPair', 'generateKeyPairSync'),
  ...from('crypto/signature', 'createSign', 'createVerify', 'sign', 'verify'),
  ...from('crypto/secrets', 'publicEncrypt', 'privateDecrypt', 'privateEncrypt', 'publicDecrypt'),
  ...from('crypto/secrets', 'diffieHellman', 'encapsulate', 'decapsulate'),
  ...from('crypto/diffie-hellman', 'createDiffieHellman', 'createDiffieHellmanGroup', 'getDiffieHellman'),
  ...from('crypto/ecdh', 'createECDH'),
  ...from('crypto/primes', 'checkPrime', 'checkPrimeSync', 'generatePrime', 'generatePrimeSync'),
  ...from('crypto/x509', 'parsePKCS12'),
  ...from('crypto/library', 'getCiphers', 'getCurves', 'getHashes', 'getMacs', 'timingSafeEqual'),
  ...from('crypto/library', 'getFips', 'setFips', 'setEngine', 'secureHeapUsed'),
  getRandomValues: <T extends ArrayBufferView>(array: T): T => load('crypto/web/crypto').crypto.getRandomValues(array),
};
Object.defineProperty(crypto.generateKeyPair, kPromisifyNames, { value: ['publicKey', 'privateKey'] });

defineLazy(crypto, {
  Certificate: () => load('crypto/spkac').Certificate,
  Cipheriv: () => load('crypto/cipher').Cipheriv,
  Decipheriv: () => load('crypto/cipher').Decipheriv,
  DiffieHellman: () => load('crypto/diffie-hellman').DiffieHellman,
  DiffieHellmanGroup: () => load('crypto/diffie-hellman').DiffieHellmanGroup,
  ECDH: () => load('crypto/ecdh').ECDH,
  KeyObject: () => load('crypto/key-object').KeyObject,
  Sign: () => load('crypto/signature').Sign,
  Verify: () => load('crypto/signature').Verify,
  X509Certificate: () => load('crypto/x509').X509Certificate,
  constants: () => load('crypto/constants').constants,
  webcrypto: () => load('crypto/web/crypto').crypto,
  subtle: () => load('crypto/web/crypto').crypto.subtle,
});

for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  const loadAlias = (): typeof randomBytes => {
    warnPendingDeprecation(`crypto.${name} is deprecated.`, 'DEP0115');
    return randomBytes;
  };
  defineLazy(crypto, { [name]: loadAlias }, false);
}

function withFipsWarning<A extends unknown[], R>(action: (...args: A) => R): (...args: A) => R {
  return (...args) => {
    warnDeprecated('crypto.fips is deprecated. Use crypto.getFips() and crypto.setFips() instead.', 'DEP0093');
    return action(...args);
  };
}

Object.defineProperty(crypto, 'fips', { get: withFipsWarning(crypto.getFips), set: withFipsWarning(crypto.setFips) });

export default crypto;
