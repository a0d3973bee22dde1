import { opensslConstants } from 'native:crypto_library';
import { optionValue } from 'native:engine';

// Forward secrecy and authenticated encryption come first.
const CIPHERS = [
  'TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256',
  'ECDHE-RSA-AES128-GCM-SHA256:ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-RSA-AES256-GCM-SHA384:ECDHE-ECDSA-AES256-GCM-SHA384',
  'DHE-RSA-AES128-GCM-SHA256:ECDHE-RSA-AES128-SHA256:DHE-RSA-AES128-SHA256:ECDHE-RSA-AES256-SHA384',
  'DHE-RSA-AES256-SHA384:ECDHE-RSA-AES256-SHA256:DHE-RSA-AES256-SHA256',
  'HIGH:!aNULL:!eNULL:!EXPORT:!DES:!RC4:!MD5:!PSK:!SRP:!CAMELLIA',
].join(':');

export const cipherLists = {
  defaultCoreCipherList: CIPHERS,
  defaultCipherList: optionValue('--tls-cipher-list') ?? CIPHERS,
};

export const constants: Readonly<Record<string, number>> = Object.assign(
  Object.create(null),
  Object.fromEntries(opensslConstants()),
  cipherLists,
);
