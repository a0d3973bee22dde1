import { hasOption } from 'native:engine';
import { cipherLists } from '../crypto/constants.ts';
import type { SecureContext, SecureContextOptions } from './context.ts';
import { checkServerIdentity } from './identity.ts';

function chosenVersion(side: string, usual: string, ...byPriority: string[]): string {
  const version = byPriority.find((each) => hasOption(`--tls-${side}-v${each}`)) ?? usual;
  return version === '1.0' ? 'TLSv1' : `TLSv${version}`;
}

/** This object becomes `node:tls`. Programs assign to it, so it is read each time. */
export const tls = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  DEFAULT_CIPHERS: cipherLists.defaultCipherList,
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: chosenVersion('min', '1.2', '1.0', '1.1', '1.2', '1.3'),
  DEFAULT_MAX_VERSION: chosenVersion('max', '1.3', '1.3', '1.2'),
  checkServerIdentity,
  createSecureContext: undefined as unknown as (options?: SecureContextOptions) => SecureContext,
};
