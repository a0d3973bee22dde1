// Diffie-Hellman on elliptic curves, with keys as plain points and scalars.
import { convertPoint, publicPointOf } from 'native:crypto_groups';
import { curveName, type Key, makeKeySync } from 'native:crypto_key';
import { agreeSync } from 'native:crypto_secrets';
import { Buffer, bufferOver } from '../buffer/buffer.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateString } from '../core/validate.ts';
import { warnDeprecated } from '../process/warnings.ts';
import { type Binary, type BinaryLike, present, toBytes } from './data.ts';
import {
  ERR_CRYPTO_ECDH_INVALID_FORMAT,
  ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY,
  ERR_CRYPTO_INVALID_KEYPAIR,
} from './errors.ts';
import { readRaw, writeRaw } from './raw-keys.ts';

interface State {
  curve: string;
  key?: Key;
  point?: ArrayBuffer;
  /** The public key was set to one that is not the private key's. */
  isMismatched?: boolean;
}

const kState = Symbol('state');

function writePoint(curve: string, point: Binary, format?: string): ArrayBuffer {
  if (format && !['compressed', 'uncompressed', 'hybrid'].includes(format))
    throw ERR_CRYPTO_ECDH_INVALID_FORMAT(format);
  return convertPoint(curve, point, format === 'compressed', format === 'hybrid');
}

function readPeer(curve: string, point: Binary): Key {
  try {
    return readRaw('ec', 'raw-public', point, curve);
  } catch {
    throw ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY();
  }
}

export const ECDH = legacyConstructor(
  class ECDH {
    declare [kState]: State;

    static construct(self: ECDH, curve: string): void {
      validateString(curve, 'curve');
      self[kState] = { curve: curveName(curve) };
    }

    static convertKey(key: BinaryLike, curve: string, encoding?: string, outputEncoding?: string, format?: string) {
      validateString(curve, 'curve');
      return present(writePoint(curve, toBytes(key, 'key', encoding), format), outputEncoding);
    }

    generateKeys(encoding?: string, format?: string): Buffer | string {
      const { curve } = this[kState];
      const key = makeKeySync('EC', { group: curve });
      this[kState] = { curve, key, point: key.bytes('pub') };
      return this.getPublicKey(encoding, format);
    }

    computeSecret(peerKey: BinaryLike, encoding?: string, outputEncoding?: string): Buffer | string {
      const { curve, key, isMismatched } = this[kState];
      const point = toBytes(peerKey, 'key', encoding);
      if (key === undefined || isMismatched) throw ERR_CRYPTO_INVALID_KEYPAIR();
      return present(agreeSync(key, readPeer(curve, point)), outputEncoding);
    }

    getPublicKey(encoding?: string, format?: string): Buffer | string {
      const { curve, point } = this[kState];
      if (point === undefined) throw new Error('Failed to get ECDH public key');
      return present(writePoint(curve, point, format), encoding);
    }

    getPrivateKey(encoding?: string): Buffer | string {
      const scalar = this[kState].key?.number('priv');
      if (scalar === undefined) throw new Error('Failed to get ECDH private key');
      return present(scalar, encoding);
    }

    setPrivateKey(key: BinaryLike, encoding?: string): this {
      const { curve } = this[kState];
      const scalar = toBytes(key, 'key', encoding);
      const point = publicPointOf(curve, scalar);
      this[kState] = { curve, point, key: readRaw('ec', 'raw-private', scalar, curve) };
      return this;
    }

    setPublicKey(key: BinaryLike, encoding?: string): this {
      warnDeprecated('ecdh.setPublicKey() is deprecated.', 'DEP0031');
      const state = this[kState];
      state.point = writePoint(state.curve, toBytes(key, 'key', encoding));
      const own = state.key && writeRaw(state.key, 'raw-public');
      state.isMismatched = own !== undefined && Buffer.compare(bufferOver(own), bufferOver(state.point)) !== 0;
      return this;
    }
  },
);

export const createECDH = (curve: string) => new ECDH(curve);
