// AES and ChaCha20-Poly1305.
import { transform, transformSync } from 'native:crypto_cipher';
import { Buffer } from '../../buffer/buffer.ts';
import { copyBytes, toBigInt } from '../data.ts';
import {
  type Algorithm,
  atOnce,
  inLane,
  type KeyMaker,
  type KeyRules,
  LARGEST_AT_ONCE,
  NO_PARAMETERS,
  operation,
  secretIn,
} from './algorithm.ts';
import type { Slots } from './crypto-key.ts';
import { dataError, operationError } from './errors.ts';
import { copiedBytes, dictionary, octet, short } from './idl.ts';
import { bitsIn, randomSecret } from './secret-keys.ts';

const USAGES = ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'];
const AES_BITS = [128, 192, 256];
const WRAPPING_IV = new Uint8Array(8).fill(0xa6);

function run(...request: Parameters<typeof transformSync>): Promise<ArrayBuffer> {
  const [name, encrypts, key, iv, data, tagSize, associated] = request;
  if (data.byteLength <= LARGEST_AT_ONCE) return atOnce(() => transformSync(...request));
  return inLane((done) => transform(name, encrypts, key, iv, data, tagSize, associated, done));
}

const aesName = (key: Slots, mode: string): string => `aes-${key.algorithm.length}-${mode}`;

function checkAesLength(length: number): number {
  if (!AES_BITS.includes(length)) throw operationError('AES key length must be 128, 192, or 256 bits');
  return length;
}

function aesKeys(mode: string): KeyRules {
  const maker: KeyMaker = {
    describe(material) {
      if (!AES_BITS.includes(bitsIn(material))) throw dataError('Invalid key length');
      return { name: `AES-${mode}`, length: bitsIn(material) };
    },
    jwkNames: ({ length }) => [`A${length}${mode}`],
  };
  return {
    kind: 'secret',
    usages: { secret: mode === 'KW' ? USAGES.slice(2) : USAGES },
    raw: mode === 'OCB' ? undefined : 'raw-secret',
    forImporting: () => maker,
    forGenerating: operation(dictionary('AesKeyGenParams', { length: short }), ({ length }) => ({
      ...maker,
      check: () => void checkAesLength(length),
      generate: () => randomSecret(length),
    })),
    length: operation(dictionary('AesDerivedKeyParams', { length: short }), ({ length }) => checkAesLength(length)),
  };
}

function checkBlock(bytes: Uint8Array, name: string): void {
  if (bytes.length !== 16) throw operationError(`algorithm.${name} must contain exactly 16 bytes`);
}

const cbc = operation(dictionary('AesCbcParams', { iv: copiedBytes }), ({ iv }) => ({
  check: () => checkBlock(iv, 'iv'),
  run: (key: Slots, data: Uint8Array, encrypts: boolean) => run(aesName(key, 'cbc'), encrypts, secretIn(key), iv, data),
}));

/** Only the last `bits` bits of the block count up, and wrap round, whereas OpenSSL counts with all 128. */
async function runCounter(key: Slots, counter: Uint8Array, bits: number, data: Uint8Array): Promise<ArrayBuffer> {
  const part = (iv: Uint8Array, bytes: Uint8Array) => run(aesName(key, 'ctr'), true, secretIn(key), iv, bytes);
  const [start, period, blocks] = [toBigInt(counter), 1n << BigInt(bits), BigInt(Math.ceil(data.length / 16))];
  if (blocks > period) throw operationError('The counter would repeat');
  const beforeWrap = period - (start % period);
  if (blocks <= beforeWrap) return part(counter, data);
  const wrapped = Buffer.from((start - (start % period)).toString(16).padStart(32, '0'), 'hex');
  const split = Number(beforeWrap) * 16;
  const parts = await Promise.all([part(counter, data.subarray(0, split)), part(wrapped, data.subarray(split))]);
  return copyBytes(Buffer.concat(parts.map((each) => new Uint8Array(each))));
}

const ctr = operation(dictionary('AesCtrParams', { counter: copiedBytes, length: octet }), ({ counter, length }) => ({
  check() {
    checkBlock(counter, 'counter');
    if (length === 0 || length > 128) throw operationError('AES-CTR algorithm.length must be between 1 and 128');
  },
  run: (key: Slots, data: Uint8Array) => runCounter(key, counter, length, data),
}));

const wrapping = operation(NO_PARAMETERS, () => ({
  run(key: Slots, data: Uint8Array, encrypts: boolean) {
    if (data.length < 16 || data.length % 8 !== 0) throw operationError('The data must be a multiple of 64 bits');
    return run(aesName(key, 'wrap'), encrypts, secretIn(key), WRAPPING_IV, data);
  },
}));

const aeadParameters = dictionary('AeadParams', { iv: copiedBytes }, { additionalData: copiedBytes, tagLength: octet });

function aead(name: string, cipherOf: (key: Slots) => string, tags: number[], [least, most]: number[]) {
  return operation(aeadParameters, ({ iv, additionalData, tagLength = 128 }) => ({
    check() {
      if (!tags.includes(tagLength)) throw operationError(`${tagLength} is not a valid ${name} tag length`);
      if (iv.length >= least && iv.length <= most) return;
      throw operationError(`algorithm.iv must contain ${least === most ? 'exactly' : `${least} to`} ${most} bytes`);
    },
    run(key: Slots, data: Uint8Array, encrypts: boolean) {
      if (!encrypts && data.length < tagLength / 8) throw operationError('The provided data is too small.');
      return run(cipherOf(key), encrypts, secretIn(key), iv, data, tagLength / 8, additionalData);
    },
  }));
}

const CHACHA = 'ChaCha20-Poly1305';

const chachaMaker: KeyMaker = {
  generate: () => randomSecret(256),
  describe(material) {
    if (bitsIn(material) !== 256) throw dataError('Invalid key length');
    return { name: CHACHA };
  },
  jwkNames: () => ['C20P'],
};

const aes = (mode: string, cipher: Algorithm['cipher']): Algorithm => ({
  name: `AES-${mode}`,
  keys: aesKeys(mode),
  cipher,
});

export const ciphers: Algorithm[] = [
  aes('CBC', cbc),
  aes('CTR', ctr),
  aes('KW', wrapping),
  aes(
    'GCM',
    aead('AES-GCM', (key) => aesName(key, 'gcm'), [32, 64, 96, 104, 112, 120, 128], [1, 2 ** 31 - 1]),
  ),
  aes(
    'OCB',
    aead('AES-OCB', (key) => aesName(key, 'ocb'), [64, 96, 128], [1, 15]),
  ),
  {
    name: CHACHA,
    keys: {
      kind: 'secret',
      usages: { secret: USAGES },
      forGenerating: () => chachaMaker,
      forImporting: () => chachaMaker,
      length: () => 256,
    },
    cipher: aead(CHACHA, () => CHACHA, [128], [12, 12]),
  },
];
