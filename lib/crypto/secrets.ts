// Getting a secret from one key pair to another: encryption with RSA, agreement and encapsulation.
import type { Key } from 'native:crypto_key';
import {
  agree,
  agreeSync,
  applyRsaSync,
  kPrivateDecrypt,
  kPrivateEncrypt,
  kPublicDecrypt,
  kPublicEncrypt,
  seal,
  sealSync,
  unseal,
  unsealSync,
} from 'native:crypto_secrets';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateFunction, validateInt32, validateObject, validateString } from '../core/validate.ts';
import { constants } from './constants.ts';
import { type BinaryLike, type Callback, settle, toBytes } from './data.ts';
import { findDigest } from './digests.ts';
import { ERR_CRYPTO_INCOMPATIBLE_KEY, ERR_OSSL_EVP_INVALID_DIGEST } from './errors.ts';
import { type KeyInput, privateKeyOf, publicKeyOf } from './key-input.ts';
import { kindOf } from './key-kinds.ts';

interface RsaOptions {
  padding?: number;
  oaepHash?: string;
  mgf1Hash?: string;
  oaepLabel?: BinaryLike;
  encoding?: string;
}

const { RSA_PKCS1_PADDING, RSA_PKCS1_OAEP_PADDING } = constants;

function readDigest(name: string | undefined, argument: string): string | undefined {
  if (name === undefined) return undefined;
  validateString(name, argument);
  const digest = findDigest(name);
  if (digest === undefined) throw ERR_OSSL_EVP_INVALID_DIGEST();
  return digest.name;
}

function rsaFunction(operation: number, keyOf: (input: unknown) => Key, usualPadding: number) {
  return (input: KeyInput & RsaOptions, data: BinaryLike): Buffer => {
    const { oaepHash, mgf1Hash, oaepLabel, encoding } = input ?? {};
    const padding = input?.padding || usualPadding;
    validateInt32(padding, 'key.padding');
    const oaep = {
      digest: readDigest(oaepHash, 'key.oaepHash'),
      'mgf1-digest': readDigest(mgf1Hash, 'key.mgf1Hash'),
      'oaep-label': oaepLabel === undefined ? undefined : toBytes(oaepLabel, 'key.oaepLabel', encoding),
    };
    const settings = { 'pad-mode': padding, ...(padding === RSA_PKCS1_OAEP_PADDING && oaep) };
    return bufferOver(applyRsaSync(operation, keyOf(input), settings, toBytes(data, 'buffer', encoding)));
  };
}

export const publicEncrypt = rsaFunction(kPublicEncrypt, publicKeyOf, RSA_PKCS1_OAEP_PADDING);
export const privateDecrypt = rsaFunction(kPrivateDecrypt, privateKeyOf, RSA_PKCS1_OAEP_PADDING);
export const privateEncrypt = rsaFunction(kPrivateEncrypt, privateKeyOf, RSA_PKCS1_PADDING);
export const publicDecrypt = rsaFunction(kPublicDecrypt, publicKeyOf, RSA_PKCS1_PADDING);

export function diffieHellman(options: { privateKey: KeyInput; publicKey: KeyInput }, callback?: Callback<Buffer>) {
  validateObject(options, 'options');
  if (callback !== undefined) validateFunction(callback, 'callback');
  const { privateKey, publicKey } = options;
  if (privateKey === undefined) throw ERR_INVALID_ARG_VALUE('options.privateKey', privateKey);
  if (publicKey === undefined) throw ERR_INVALID_ARG_VALUE('options.publicKey', publicKey);
  const own = privateKeyOf(privateKey, 'options.privateKey');
  const peer = publicKeyOf(publicKey, 'options.publicKey');
  if (kindOf(own) !== kindOf(peer) || !['dh', 'ec', 'x25519', 'x448'].includes(kindOf(own))) {
    throw ERR_CRYPTO_INCOMPATIBLE_KEY('key types for Diffie-Hellman', `${kindOf(own)} and ${kindOf(peer)}`);
  }
  return callback ? agree(own, peer, settle(callback, bufferOver)) : bufferOver(agreeSync(own, peer));
}

const inBuffers = ({ sharedKey, ciphertext }: ReturnType<typeof sealSync>) => ({
  sharedKey: bufferOver(sharedKey),
  ciphertext: bufferOver(ciphertext),
});

export function encapsulate(input: KeyInput, callback?: Callback<ReturnType<typeof inBuffers>>) {
  if (callback !== undefined) validateFunction(callback, 'callback');
  const key = publicKeyOf(input);
  return callback ? seal(key, settle(callback, inBuffers)) : inBuffers(sealSync(key));
}

export function decapsulate(input: KeyInput, ciphertext: BinaryLike, callback?: Callback<Buffer>) {
  if (callback !== undefined) validateFunction(callback, 'callback');
  const key = privateKeyOf(input);
  const sealed = toBytes(ciphertext, 'ciphertext');
  return callback ? unseal(key, sealed, settle(callback, bufferOver)) : bufferOver(unsealSync(key, sealed));
}
