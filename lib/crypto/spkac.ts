// `crypto.Certificate`, which reads the signed public keys of the old <keygen> element.
import { readSpkac } from 'native:crypto_certificate';
import { writePublic } from 'native:crypto_key';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { type BinaryLike, MAX_INT32, toBytes } from './data.ts';
import { outOfRange } from './errors.ts';

function read(spkac: BinaryLike, encoding?: string): ReturnType<typeof readSpkac> {
  const bytes = toBytes(spkac, 'spkac', encoding);
  if (bytes.length > MAX_INT32) throw outOfRange('spkac is too large');
  return readSpkac(bytes);
}

const methods = {
  exportChallenge(spkac: BinaryLike, encoding?: string): Buffer | '' {
    const signed = read(spkac, encoding);
    return signed ? bufferOver(signed.challenge) : '';
  },
  exportPublicKey(spkac: BinaryLike, encoding?: string): Buffer | '' {
    const signed = read(spkac, encoding);
    return signed ? bufferOver(writePublic(signed.key, 'spki', true)) : '';
  },
  verifySpkac: (spkac: BinaryLike, encoding?: string): boolean => read(spkac, encoding)?.isAuthentic ?? false,
};

export const Certificate = legacyConstructor(
  class Certificate {
    static construct(): void {}
  },
);
Object.assign(Certificate, methods);
Object.assign(Certificate.prototype, methods);
