// Digests, and the authentication codes that are built on them.
import { kUtf8 } from 'native:buffer';
import { digest, equalInConstantTime, mac } from 'native:crypto_hash';
import { kangarooTwelve, turboShake } from 'native:crypto_keccak';
import { NO_BYTES } from '../data.ts';
import { requireDigest } from '../digests.ts';
import type { Material } from '../key-kinds.ts';
import {
  type Algorithm,
  atOnce,
  HASH_BITS,
  hash,
  hashOf,
  inLane,
  type KeyMaker,
  LARGEST_AT_ONCE,
  type Operation,
  operation,
  secretIn,
} from './algorithm.ts';
import type { KeyAlgorithm, Slots } from './crypto-key.ts';
import { dataError, notSupported, operationError } from './errors.ts';
import { copiedBytes, dictionary, long, octet } from './idl.ts';
import { bitsIn, randomSecret } from './secret-keys.ts';

/** With a secret, the HMAC. */
function hashNow(name: string, data: Uint8Array, size: number, secret?: Uint8Array): ArrayBuffer {
  const { shared } = requireDigest(name, 'hash');
  const result = new ArrayBuffer(size);
  if (secret === undefined) shared.start();
  else shared.startHmac(secret, kUtf8);
  shared.update(data, kUtf8);
  shared.finishInto(result, size);
  return result;
}

function digestOf(name: string, data: Uint8Array, size: number): Promise<ArrayBuffer> {
  if (data.length + size <= LARGEST_AT_ONCE) return atOnce(() => hashNow(name, data, size));
  return inLane((done) => digest(name, data, size, done));
}

function checkOutput(bits: number, dictionaryName: string, least: number): void {
  if (bits % 8 !== 0 || bits < least) throw notSupported(`Invalid ${dictionaryName} outputLength`);
}

const shakeParameters = dictionary(
  'CShakeParams',
  { outputLength: long },
  { functionName: copiedBytes, customization: copiedBytes },
);
const turboParameters = dictionary('TurboShakeParams', { outputLength: long }, { domainSeparation: octet });
const kangarooParameters = dictionary('KangarooTwelveParams', { outputLength: long }, { customization: copiedBytes });

const extendables = (strength: number): Algorithm[] => [
  {
    name: `cSHAKE${strength}`,
    digest: operation(shakeParameters, ({ outputLength, functionName, customization }) => ({
      check() {
        checkOutput(outputLength, 'CShakeParams', 0);
        if (functionName?.length) throw notSupported('Unsupported CShakeParams functionName');
        if (customization?.length) throw notSupported('Unsupported CShakeParams customization');
      },
      run: (data: Uint8Array) => digestOf(`shake${strength}`, data, outputLength / 8),
    })),
  },
  {
    name: `TurboSHAKE${strength}`,
    digest: operation(turboParameters, ({ outputLength, domainSeparation = 0x1f }) => ({
      check() {
        checkOutput(outputLength, 'TurboShakeParams', 8);
        if (domainSeparation > 0 && domainSeparation < 0x80) return;
        throw operationError('TurboShakeParams.domainSeparation must be in range 0x01-0x7f');
      },
      run: (data: Uint8Array) =>
        inLane<ArrayBuffer>((done) => turboShake(strength === 256, data, domainSeparation, outputLength / 8, done)),
    })),
  },
  {
    name: `KT${strength}`,
    digest: operation(kangarooParameters, ({ outputLength, customization = NO_BYTES }) => ({
      check: () => checkOutput(outputLength, 'KangarooTwelveParams', 8),
      run: (data: Uint8Array) =>
        inLane<ArrayBuffer>((done) => kangarooTwelve(strength === 256, data, customization, outputLength / 8, done)),
    })),
  },
];

const plainDigests = Array.from(HASH_BITS, ([name, bits]): Algorithm => {
  const step = { run: (data: Uint8Array) => digestOf(name, data, bits / 8) };
  return { name, digest: () => step };
});

/** What a kind of MAC makes of the caller's parameters. */
interface MacKey {
  algorithm: KeyAlgorithm;
  length: number | undefined;
  usualLength(): number;
  jwkName: string | undefined;
}

function macKeys(family: string, read: (source: object, purpose: string) => MacKey): Algorithm['keys'] {
  const maker =
    (purpose: string): Operation<KeyMaker> =>
    (source) => {
      const { algorithm, length, usualLength, jwkName } = read(source, purpose);
      return {
        check() {
          const fail = purpose === 'Import' ? dataError : operationError;
          if (length === 0) throw fail(`${family}${purpose}Params.length cannot be 0`);
          if (purpose !== 'Import' && length === undefined) usualLength();
        },
        generate: () => randomSecret(length ?? usualLength()),
        describe(material: Material) {
          const bits = bitsIn(material);
          if (bits === 0) throw dataError('Zero-length key is not supported');
          if (length !== undefined && (length > bits || length <= bits - 8)) throw dataError('Invalid key length');
          return { name: algorithm.name, length: length ?? bits, ...(algorithm.hash && { hash: algorithm.hash }) };
        },
        jwkNames: () => [jwkName],
      };
    };
  return {
    kind: 'secret',
    usages: { secret: ['sign', 'verify'] },
    raw: family === 'Hmac' ? 'raw-secret' : undefined,
    forGenerating: maker('KeyGen'),
    forImporting: maker('Import'),
    length(source) {
      const { length, usualLength } = read(source, 'Import');
      if (length === 0) throw dataError(`${family}ImportParams.length cannot be 0`);
      return length ?? usualLength();
    },
  };
}

const hmacParameters = dictionary('HmacImportParams', { hash }, { length: long });

const readHmacKey = operation(
  hmacParameters,
  ({ hash: name, length }): MacKey => ({
    algorithm: { name: 'HMAC', hash: { name } },
    length,
    usualLength() {
      if (name.startsWith('SHA3-')) throw notSupported('Explicit algorithm length member is required');
      return name === 'SHA-1' || name === 'SHA-256' ? 512 : 1024;
    },
    jwkName: name.startsWith('SHA-') ? `HS${name.slice(4)}` : undefined,
  }),
);

/** A MAC is verified by making it again. */
const byRemaking = (run: (key: Slots, data: Uint8Array) => Promise<ArrayBuffer>) => ({
  run,
  async verify(key: Slots, data: Uint8Array, claim: Uint8Array): Promise<boolean> {
    const kept = new Uint8Array(claim);
    return equalInConstantTime(await run(key, data), kept) && kept.length > 0;
  },
});

const hmacStep = byRemaking((key, data) => {
  const name = hashOf(key);
  if (data.length > LARGEST_AT_ONCE) return inLane((done) => mac('HMAC', secretIn(key), { digest: name }, data, done));
  return atOnce(() => hashNow(name, data, (HASH_BITS.get(name) as number) / 8, secretIn(key)));
});

const kmacParameters = dictionary('KmacParams', { outputLength: long }, { customization: copiedBytes });

function kmac(strength: number): Algorithm {
  const name = `KMAC${strength}`;
  const readKey = operation(dictionary('KmacImportParams', {}, { length: long }), ({ length }) => ({
    algorithm: { name },
    length,
    usualLength: () => strength,
    jwkName: `K${strength}`,
  }));
  return {
    name,
    keys: macKeys('Kmac', readKey),
    signature: operation(kmacParameters, ({ outputLength, customization }) => ({
      check: () => checkOutput(outputLength, 'KmacParams', 0),
      ...byRemaking((key, data) =>
        inLane((done) => mac(name, secretIn(key), { size: outputLength / 8, custom: customization }, data, done)),
      ),
    })),
  };
}

export const hashes: Algorithm[] = [
  ...plainDigests,
  ...[128, 256].flatMap(extendables),
  { name: 'HMAC', keys: macKeys('Hmac', readHmacKey), signature: () => hmacStep },
  ...[128, 256].map(kmac),
];
