// Writing an asymmetric key in the format that the caller asks for.
import { describeCipher } from 'native:crypto_cipher';
import { writePrivate, writePublic } from 'native:crypto_key';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateOneOf } from '../core/validate.ts';
import { type BinaryLike, isBinaryLike, present, toBytes } from './data.ts';
import { ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS, ERR_CRYPTO_UNKNOWN_CIPHER } from './errors.ts';
import { type Jwk, writeJwk } from './jwk.ts';
import type { PairMaterial } from './key-kinds.ts';
import { isRawFormat, writeRaw } from './raw-keys.ts';

export interface KeyEncoding {
  format?: string;
  type?: string;
  cipher?: string;
  passphrase?: BinaryLike;
  encoding?: string;
}

export type ExportedKey = string | Buffer | Jwk;
export type KeyWriter = (material: PairMaterial) => ExportedKey;

export const STRUCTURES = { public: ['pkcs1', 'spki'], private: ['pkcs1', 'pkcs8', 'sec1'] };

const incompatible = (name: unknown, reason: string): Error =>
  ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS(`${name} ${reason}.`);

function checkStructure(structure: string, side: PairMaterial['type'], kind: string, path: string): void {
  if (structure === 'pkcs1' && kind !== 'rsa') throw incompatible(structure, 'can only be used for RSA keys');
  if (!STRUCTURES[side].includes(structure)) throw ERR_INVALID_ARG_VALUE(`${path}.type`, structure);
  if (structure === 'sec1' && kind !== 'ec') throw incompatible(structure, 'can only be used for EC keys');
}

function readPassphrase(options: KeyEncoding, path: string): Uint8Array | undefined {
  const { format, type, cipher, passphrase } = options;
  if ((cipher === undefined || cipher === null) && passphrase === undefined) return undefined;
  if (format !== 'pem' && format !== 'der') throw incompatible(format, 'does not support encryption');
  if (typeof cipher !== 'string') throw ERR_INVALID_ARG_VALUE(`${path}.cipher`, cipher);
  if (format === 'der' && type !== 'pkcs8') throw incompatible(type, 'does not support encryption');
  if (!isBinaryLike(passphrase)) throw ERR_INVALID_ARG_VALUE(`${path}.passphrase`, passphrase);
  if (describeCipher(cipher) === undefined) throw ERR_CRYPTO_UNKNOWN_CIPHER();
  return toBytes(passphrase, `${path}.passphrase`, options.encoding);
}

/** Checks the options now, and returns what writes a key by them. `path` names the options in errors. */
export function keyWriter(options: KeyEncoding, side: PairMaterial['type'], kind: string, path: string): KeyWriter {
  const { format, type = undefined as never, cipher } = options;
  const isStructured = format === 'pem' || format === 'der';
  const isRaw = isRawFormat(format) && (format === 'raw-public') === (side === 'public');
  if (!isStructured && !isRaw && format !== 'jwk') throw ERR_INVALID_ARG_VALUE(`${path}.format`, format);
  if (isStructured) checkStructure(type, side, kind, path);
  const passphrase = side === 'private' ? readPassphrase(options, path) : undefined;
  if (format === 'jwk') return writeJwk;
  if (isRawFormat(format)) {
    if (kind === 'ec' && format === 'raw-public' && type !== undefined) {
      validateOneOf(type, `${path}.type`, ['compressed', 'uncompressed']);
    }
    return ({ key }) => bufferOver(writeRaw(key, format, type === 'compressed'));
  }
  const asPem = format === 'pem';
  return ({ key }) => {
    const bytes =
      side === 'public' ? writePublic(key, type, asPem) : writePrivate(key, type, asPem, cipher, passphrase);
    return present(bytes, asPem ? 'latin1' : undefined);
  };
}
