// The algorithms with key pairs: RSA, elliptic curves and lattices.
import { type Key, makeKey } from 'native:crypto_key';
import { agree, applyRsa, kPrivateDecrypt, kPublicEncrypt } from 'native:crypto_secrets';
import { signMessage, verifyMessage } from 'native:crypto_signature';
import { ERR_OUT_OF_RANGE } from '../../core/errors.ts';
import { constants } from '../constants.ts';
import { toBigInt } from '../data.ts';
import { JWK_CURVES, LATTICES, type Material, type PairMaterial } from '../key-kinds.ts';
import {
  type Algorithm,
  HASH_BITS,
  hash,
  hashOf,
  inLane,
  type KeyMaker,
  type KeyRules,
  NO_PARAMETERS,
  operation,
  pairIn,
} from './algorithm.ts';
import type { Slots } from './crypto-key.ts';
import { dataError, invalidAccess, notSupported, operationError, operationFailed } from './errors.ts';
import { copiedBytes, dictionary, key as keyArgument, long, text } from './idl.ts';
import { truncate } from './secret-keys.ts';

type Settings = Parameters<typeof makeKey>[1];

const SIGNING = { public: ['verify'], private: ['sign'] };
const AGREEING = { public: [], private: ['deriveKey', 'deriveBits'] };
const ENCRYPTING = { public: ['encrypt', 'wrapKey'], private: ['decrypt', 'unwrapKey'] };
const ENCAPSULATING = { public: ['encapsulateKey', 'encapsulateBits'], private: ['decapsulateKey', 'decapsulateBits'] };

async function generatePair(algorithm: string, settings: Settings): Promise<Material> {
  return { type: 'private', key: await inLane<Key>((done) => makeKey(algorithm, settings, undefined, done)) };
}

/** `scheme` gives the digest and OpenSSL's settings. */
function signer(scheme: (key: Slots) => [string | undefined, Settings]) {
  return {
    run(key: Slots, data: Uint8Array): Promise<ArrayBuffer> {
      const chosen = scheme(key);
      return inLane((done) => signMessage(pairIn(key), ...chosen, true, data, done));
    },
    verify(key: Slots, data: Uint8Array, claim: Uint8Array): Promise<boolean> {
      const chosen = scheme(key);
      return inLane((done) => verifyMessage(pairIn(key), ...chosen, true, data, claim, done));
    },
  };
}

function rsaKeys(name: string, usages: KeyRules['usages'], jwkName: (size: string) => string): KeyRules {
  const maker = (hashName: string): KeyMaker => ({
    describe(material) {
      const { key } = material as PairMaterial;
      const publicExponent = new Uint8Array(key.number('e') as ArrayBuffer);
      return { name, modulusLength: key.bits(), publicExponent, hash: { name: hashName } };
    },
    jwkNames: () => [hashName.startsWith('SHA-') ? jwkName(hashName.slice(4)) : undefined],
  });
  const parameters = dictionary('RsaHashedKeyGenParams', { modulusLength: long, publicExponent: copiedBytes, hash });
  return {
    kind: 'rsa',
    usages,
    forImporting: operation(dictionary('RsaHashedImportParams', { hash }), (given) => maker(given.hash)),
    forGenerating: operation(parameters, ({ modulusLength, publicExponent, hash: hashName }) => ({
      ...maker(hashName),
      check() {
        const exponent = toBigInt(publicExponent);
        if (exponent >> 32n) throw operationError('algorithm.publicExponent must fit in an unsigned 32-bit integer');
        if (exponent < 3n) throw operationError('algorithm.publicExponent must be at least 3');
        if (exponent % 2n === 0n) throw operationError('algorithm.publicExponent must be odd');
      },
      generate: () => generatePair('RSA', { bits: modulusLength, e: [publicExponent] }),
    })),
  };
}

const pss = operation(dictionary('RsaPssParams', { saltLength: long }), ({ saltLength }) =>
  signer((key) => {
    const room = Math.ceil((pairIn(key).bits() - 1) / 8) - (HASH_BITS.get(hashOf(key)) as number) / 8 - 2;
    if (saltLength > room)
      throw operationFailed(ERR_OUT_OF_RANGE('algorithm.saltLength', `>= 0 && <= ${room}`, saltLength));
    return [hashOf(key), { 'pad-mode': constants.RSA_PKCS1_PSS_PADDING, saltlen: saltLength }];
  }),
);

const oaep = operation(dictionary('RsaOaepParams', {}, { label: copiedBytes }), ({ label }) => ({
  run(key: Slots, data: Uint8Array, encrypts: boolean): Promise<ArrayBuffer> {
    const settings = { 'pad-mode': constants.RSA_PKCS1_OAEP_PADDING, digest: hashOf(key), 'oaep-label': label };
    return inLane((done) => applyRsa(encrypts ? kPublicEncrypt : kPrivateDecrypt, pairIn(key), settings, data, done));
  },
}));

const CURVES = new Map([
  ['P-256', 'ES256'],
  ['P-384', 'ES384'],
  ['P-521', 'ES512'],
]);

function ecKeys(name: string, usages: KeyRules['usages']): KeyRules {
  const maker = operation(
    dictionary('EcKeyImportParams', { namedCurve: text }),
    ({ namedCurve }): KeyMaker => ({
      curve: namedCurve,
      check() {
        if (!CURVES.has(namedCurve)) throw notSupported('Unrecognized namedCurve');
      },
      generate: () => generatePair('EC', { group: namedCurve }),
      describe(material) {
        const { key, type } = material as PairMaterial;
        if (JWK_CURVES.get(key.text('group') ?? '') !== namedCurve) throw dataError('Named curve mismatch');
        if (!key.isValid(type === 'private')) throw dataError('Invalid keyData');
        return { name, namedCurve };
      },
      jwkNames: () => (name === 'ECDSA' ? [undefined, CURVES.get(namedCurve)] : [undefined]),
    }),
  );
  return { kind: 'ec', usages, raw: 'raw-public', forGenerating: maker, forImporting: maker };
}

/** For a kind of key that has no parameters. */
function plainKeys(name: string, usages: KeyRules['usages'], jwkNames: (string | undefined)[]): KeyRules {
  const maker = { generate: () => generatePair(name, {}), describe: () => ({ name }), jwkNames: () => jwkNames };
  const raw = LATTICES.includes(name) ? undefined : 'raw-public';
  return { kind: name.toLowerCase(), usages, raw, forGenerating: () => maker, forImporting: () => maker };
}

function agreement(name: string): Algorithm['derive'] {
  return operation(dictionary('EcdhKeyDeriveParams', { public: keyArgument }), ({ public: peer }) => ({
    check() {
      if (peer.material.type !== 'public') throw invalidAccess('algorithm.public must be a public key');
      if (peer.algorithm.name !== name) throw invalidAccess('key algorithm mismatch');
    },
    async run(key: Slots, length: number | null) {
      if (peer.algorithm.namedCurve !== key.algorithm.namedCurve) throw invalidAccess('Named curve mismatch');
      const secret = await inLane<ArrayBuffer>((done) => agree(pairIn(key), pairIn(peer), done));
      if (length === null) return secret;
      if (length > secret.byteLength * 8) throw operationError('derived bit length is too small');
      return truncate(new Uint8Array(secret), length).buffer;
    },
  }));
}

const withContext = operation(dictionary('ContextParams', {}, { context: copiedBytes }), ({ context }) => ({
  check() {
    if (context && context.length > 255) throw operationError('ContextParams.context must be at most 255 bytes');
  },
  ...signer(() => [undefined, { 'context-string': context }]),
}));

export const pairs: Algorithm[] = [
  {
    name: 'RSASSA-PKCS1-v1_5',
    keys: rsaKeys('RSASSA-PKCS1-v1_5', SIGNING, (size) => `RS${size}`),
    signature: operation(NO_PARAMETERS, () => signer((key) => [hashOf(key), {}])),
  },
  { name: 'RSA-PSS', keys: rsaKeys('RSA-PSS', SIGNING, (size) => `PS${size}`), signature: pss },
  {
    name: 'RSA-OAEP',
    keys: rsaKeys('RSA-OAEP', ENCRYPTING, (size) => (size === '1' ? 'RSA-OAEP' : `RSA-OAEP-${size}`)),
    cipher: oaep,
  },
  {
    name: 'ECDSA',
    keys: ecKeys('ECDSA', SIGNING),
    signature: operation(dictionary('EcdsaParams', { hash }), (given) => signer(() => [given.hash, {}])),
  },
  { name: 'ECDH', keys: ecKeys('ECDH', AGREEING), derive: agreement('ECDH') },
  {
    name: 'Ed25519',
    keys: plainKeys('Ed25519', SIGNING, ['Ed25519', 'EdDSA']),
    signature: operation(NO_PARAMETERS, () => signer(() => [undefined, {}])),
  },
  { name: 'Ed448', keys: plainKeys('Ed448', SIGNING, ['Ed448', 'EdDSA']), signature: withContext },
  ...['X25519', 'X448'].map((name) => ({
    name,
    keys: plainKeys(name, AGREEING, [undefined]),
    derive: agreement(name),
  })),
  ...LATTICES.map((name) =>
    name.startsWith('ML-DSA')
      ? { name, keys: plainKeys(name, SIGNING, [name]), signature: withContext }
      : { name, keys: plainKeys(name, ENCAPSULATING, [name]), encapsulates: true },
  ),
];
