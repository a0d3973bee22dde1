import { defineError } from '../core/errors.ts';

const verbatim = (message: string): string => message;

export const ERR_CRYPTO_ECDH_INVALID_FORMAT = defineError(
  'ERR_CRYPTO_ECDH_INVALID_FORMAT',
  TypeError,
  (format: unknown) => `Invalid ECDH format: ${String(format)}`,
);
export const ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY = defineError(
  'ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY',
  Error,
  'Public key is not valid for specified curve',
);
export const ERR_CRYPTO_ENGINE_UNKNOWN = defineError(
  'ERR_CRYPTO_ENGINE_UNKNOWN',
  Error,
  (id: string) => `Engine "${id}" was not found`,
);
export const ERR_CRYPTO_HASH_FINALIZED = defineError('ERR_CRYPTO_HASH_FINALIZED', Error, 'Digest already called');
export const ERR_CRYPTO_MAC_FINALIZED = defineError('ERR_CRYPTO_MAC_FINALIZED', Error, 'MAC already finalized');
export const ERR_CRYPTO_INCOMPATIBLE_KEY = defineError(
  'ERR_CRYPTO_INCOMPATIBLE_KEY',
  Error,
  (what: string, detail: string) => `Incompatible ${what}: ${detail}`,
);
export const ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS = defineError(
  'ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS',
  Error,
  (reason = 'is incompatible with the key type') => `The selected key encoding ${reason}`,
);
export const ERR_CRYPTO_INVALID_DIGEST = defineError(
  'ERR_CRYPTO_INVALID_DIGEST',
  TypeError,
  (name?: string, role: string = 'digest') => `Invalid ${role}${name === undefined ? '' : `: ${name}`}`,
);
export const ERR_CRYPTO_INVALID_JWK = defineError('ERR_CRYPTO_INVALID_JWK', TypeError, verbatim);
export const ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE = defineError(
  'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE',
  TypeError,
  (actual: string, expected: string) => `Invalid key object type ${actual}, expected ${expected}.`,
);
export const ERR_CRYPTO_INVALID_KEYLEN = defineError('ERR_CRYPTO_INVALID_KEYLEN', RangeError, 'Invalid key length');
export const ERR_CRYPTO_INVALID_KEYPAIR = defineError('ERR_CRYPTO_INVALID_KEYPAIR', RangeError, 'Invalid key pair');
export const ERR_CRYPTO_INVALID_STATE = defineError('ERR_CRYPTO_INVALID_STATE', Error, verbatim);
export const ERR_CRYPTO_JWK_UNSUPPORTED_CURVE = defineError(
  'ERR_CRYPTO_JWK_UNSUPPORTED_CURVE',
  Error,
  (curve: unknown) => `Unsupported JWK EC curve: ${curve}.`,
);
export const ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE = defineError(
  'ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE',
  Error,
  'Unsupported JWK Key Type.',
);
export const ERR_CRYPTO_OPERATION_FAILED = defineError('ERR_CRYPTO_OPERATION_FAILED', Error, verbatim);
export const ERR_CRYPTO_SIGN_KEY_REQUIRED = defineError(
  'ERR_CRYPTO_SIGN_KEY_REQUIRED',
  Error,
  'No key provided to sign',
);
export const ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH = defineError(
  'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
  RangeError,
  'Input buffers must have the same byte length',
);
export const ERR_CRYPTO_UNKNOWN_CIPHER = defineError('ERR_CRYPTO_UNKNOWN_CIPHER', Error, 'Unknown cipher');
export const ERR_CRYPTO_UNSUPPORTED_OPERATION = defineError(
  'ERR_CRYPTO_UNSUPPORTED_OPERATION',
  Error,
  'Unsupported crypto operation',
);
export const ERR_MISSING_OPTION = defineError('ERR_MISSING_OPTION', TypeError, (what: string) => `${what} is required`);
export const ERR_NOT_EXTENDABLE = defineError(
  'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH',
  Error,
  (name: string, size: number) => `Output length ${size} is invalid for ${name}, which does not support XOF`,
);

export const ERR_OSSL_EVP_INVALID_DIGEST = defineError('ERR_OSSL_EVP_INVALID_DIGEST', Error, 'Invalid digest used');

// The usual codes, with a message in plain words.
export const invalidType = defineError('ERR_INVALID_ARG_TYPE', TypeError, verbatim);
export const invalidValue = defineError('ERR_INVALID_ARG_VALUE', TypeError, verbatim);
export const outOfRange = defineError('ERR_OUT_OF_RANGE', RangeError, verbatim);
