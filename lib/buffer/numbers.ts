// Buffer's methods that read and write numbers.
import { ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { validateNumber } from '../core/validate.ts';
import { ERR_BUFFER_OUT_OF_BOUNDS } from './errors.ts';

type Bytes = Uint8Array;

function outOfRange(name: string, value: number, min: number, max: number): Error {
  validateNumber(value, name);
  if (Math.floor(value) !== value) return ERR_OUT_OF_RANGE(name, 'an integer', value);
  return max < 0 ? ERR_BUFFER_OUT_OF_BOUNDS() : ERR_OUT_OF_RANGE(name, `>= ${min} and <= ${max}`, value);
}

function checkOffset(bytes: Bytes, offset: number, size: number): void {
  if (typeof offset !== 'number' || bytes[offset] === undefined || bytes[offset + size - 1] === undefined) {
    throw outOfRange('offset', offset, 0, bytes.length - size);
  }
}

function checkWidth(offset: number | undefined, size: number): asserts offset is number {
  if (offset === undefined) validateNumber(offset, 'offset');
  if (size !== (size & 7) || size === 0 || size === 7) throw outOfRange('byteLength', size, 1, 6);
}

function badValue(value: number | bigint, min: number | bigint, max: number | bigint): Error {
  const n = typeof max === 'bigint' ? 'n' : '';
  const power = `2${n} ** ${max.toString(2).length}`;
  if (max <= 0xffffffff) return ERR_OUT_OF_RANGE('value', `>= ${min} and <= ${max}`, value);
  return ERR_OUT_OF_RANGE(
    'value',
    min < 0 ? `>= -(${power}${n}) and < ${power}${n}` : `>= 0${n} and < ${power}${n}`,
    value,
  );
}

function checked(input: number, min: number, max: number): number {
  const value = +input;
  if (value < min || value > max) throw badValue(value, min, max);
  return value;
}

function get8(bytes: Bytes, at: number): number {
  checkOffset(bytes, at, 1);
  return bytes[at];
}

function get16(bytes: Bytes, at: number, little: boolean): number {
  checkOffset(bytes, at, 2);
  return little ? bytes[at] | (bytes[at + 1] << 8) : (bytes[at] << 8) | bytes[at + 1];
}

function load32(bytes: Bytes, at: number, little: boolean): number {
  return little
    ? bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)
    : (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
}

function get32(bytes: Bytes, at: number, little: boolean): number {
  checkOffset(bytes, at, 4);
  return load32(bytes, at, little);
}

function getWide(bytes: Bytes, at: number | undefined, size: number, little: boolean, signed: boolean): number {
  checkWidth(at, size);
  checkOffset(bytes, at, size);
  const step = little ? -1 : 1;
  const first = little ? at + size - 1 : at;
  let value = signed ? (bytes[first] << 24) >> 24 : bytes[first];
  for (let i = 1; i < size; i++) value = value * 256 + bytes[first + i * step];
  return value;
}

function put8(bytes: Bytes, input: number, at: number, min: number, max: number): number {
  if (typeof at !== 'number') validateNumber(at, 'offset');
  const value = checked(input, min, max);
  checkOffset(bytes, at, 1);
  bytes[at] = value;
  return at + 1;
}

function put16(bytes: Bytes, value: number, at: number, little: boolean): number {
  checkOffset(bytes, at, 2);
  bytes[at] = little ? value : value >> 8;
  bytes[at + 1] = little ? value >> 8 : value;
  return at + 2;
}

function store32(bytes: Bytes, value: number, at: number, little: boolean): void {
  bytes[at] = little ? value : value >> 24;
  bytes[at + 1] = little ? value >> 8 : value >> 16;
  bytes[at + 2] = little ? value >> 16 : value >> 8;
  bytes[at + 3] = little ? value >> 24 : value;
}

function put32(bytes: Bytes, value: number, at: number, little: boolean): number {
  checkOffset(bytes, at, 4);
  store32(bytes, value, at, little);
  return at + 4;
}

const VALUES_OF_WIDTH = [1, 2 ** 8, 2 ** 16, 2 ** 24, 2 ** 32, 2 ** 40, 2 ** 48];

function putWide(bytes: Bytes, input: number, at: number, size: number, little: boolean, signed: boolean): number {
  checkWidth(at, size);
  const count = VALUES_OF_WIDTH[size];
  const value = signed ? checked(input, -count / 2, count / 2 - 1) : checked(input, 0, count - 1);
  checkOffset(bytes, at, size);
  const high = Math.floor(value / 2 ** 32);
  for (let i = 0; i < size; i++) bytes[little ? at + i : at + size - 1 - i] = (i < 4 ? value : high) >> ((i & 3) * 8);
  return at + size;
}

// Floats and 64-bit integers pass through these views of one little-endian word.
const halves = new Int32Array(2);
const float32 = new Float32Array(halves.buffer);
const float64 = new Float64Array(halves.buffer);
const int64 = new BigInt64Array(halves.buffer);
const uint64 = new BigUint64Array(halves.buffer);

function getFloat(bytes: Bytes, at: number, little: boolean): number {
  halves[0] = get32(bytes, at, little);
  return float32[0];
}

function putFloat(bytes: Bytes, value: number, at: number, little: boolean): number {
  float32[0] = +value;
  return put32(bytes, halves[0], at, little);
}

function loadWord(bytes: Bytes, at: number, little: boolean): void {
  checkOffset(bytes, at, 8);
  halves[little ? 0 : 1] = load32(bytes, at, little);
  halves[little ? 1 : 0] = load32(bytes, at + 4, little);
}

function storeWord(bytes: Bytes, at: number, little: boolean): number {
  checkOffset(bytes, at, 8);
  store32(bytes, halves[little ? 0 : 1], at, little);
  store32(bytes, halves[little ? 1 : 0], at + 4, little);
  return at + 8;
}

function putBigInt(bytes: Bytes, value: bigint, at: number, little: boolean, min: bigint, max: bigint): number {
  if (value < min || value > max) throw badValue(value, min, max);
  uint64[0] = value & UINT64_MAX;
  return storeWord(bytes, at, little);
}

const UINT64_MAX = 2n ** 64n - 1n;
const INT64_MAX = 2n ** 63n - 1n;
const INT64_MIN = -(2n ** 63n);

export const numberMethods = {
  readUInt8(this: Bytes, offset = 0): number {
    return get8(this, offset);
  },
  readInt8(this: Bytes, offset = 0): number {
    return (get8(this, offset) << 24) >> 24;
  },
  readUInt16LE(this: Bytes, offset = 0): number {
    return get16(this, offset, true);
  },
  readUInt16BE(this: Bytes, offset = 0): number {
    return get16(this, offset, false);
  },
  readInt16LE(this: Bytes, offset = 0): number {
    return (get16(this, offset, true) << 16) >> 16;
  },
  readInt16BE(this: Bytes, offset = 0): number {
    return (get16(this, offset, false) << 16) >> 16;
  },
  readUInt32LE(this: Bytes, offset = 0): number {
    return get32(this, offset, true) >>> 0;
  },
  readUInt32BE(this: Bytes, offset = 0): number {
    return get32(this, offset, false) >>> 0;
  },
  readInt32LE(this: Bytes, offset = 0): number {
    return get32(this, offset, true);
  },
  readInt32BE(this: Bytes, offset = 0): number {
    return get32(this, offset, false);
  },
  readFloatLE(this: Bytes, offset = 0): number {
    return getFloat(this, offset, true);
  },
  readFloatBE(this: Bytes, offset = 0): number {
    return getFloat(this, offset, false);
  },
  readDoubleLE(this: Bytes, offset = 0): number {
    loadWord(this, offset, true);
    return float64[0];
  },
  readDoubleBE(this: Bytes, offset = 0): number {
    loadWord(this, offset, false);
    return float64[0];
  },
  readBigUInt64LE(this: Bytes, offset = 0): bigint {
    loadWord(this, offset, true);
    return uint64[0];
  },
  readBigUInt64BE(this: Bytes, offset = 0): bigint {
    loadWord(this, offset, false);
    return uint64[0];
  },
  readBigInt64LE(this: Bytes, offset = 0): bigint {
    loadWord(this, offset, true);
    return int64[0];
  },
  readBigInt64BE(this: Bytes, offset = 0): bigint {
    loadWord(this, offset, false);
    return int64[0];
  },
  readUIntLE(this: Bytes, offset: number, byteLength: number): number {
    return getWide(this, offset, byteLength, true, false);
  },
  readUIntBE(this: Bytes, offset: number, byteLength: number): number {
    return getWide(this, offset, byteLength, false, false);
  },
  readIntLE(this: Bytes, offset: number, byteLength: number): number {
    return getWide(this, offset, byteLength, true, true);
  },
  readIntBE(this: Bytes, offset: number, byteLength: number): number {
    return getWide(this, offset, byteLength, false, true);
  },
  writeUInt8(this: Bytes, value: number, offset = 0): number {
    return put8(this, value, offset, 0, 0xff);
  },
  writeInt8(this: Bytes, value: number, offset = 0): number {
    return put8(this, value, offset, -0x80, 0x7f);
  },
  writeUInt16LE(this: Bytes, value: number, offset = 0): number {
    return put16(this, checked(value, 0, 0xffff), offset, true);
  },
  writeUInt16BE(this: Bytes, value: number, offset = 0): number {
    return put16(this, checked(value, 0, 0xffff), offset, false);
  },
  writeInt16LE(this: Bytes, value: number, offset = 0): number {
    return put16(this, checked(value, -0x8000, 0x7fff), offset, true);
  },
  writeInt16BE(this: Bytes, value: number, offset = 0): number {
    return put16(this, checked(value, -0x8000, 0x7fff), offset, false);
  },
  writeUInt32LE(this: Bytes, value: number, offset = 0): number {
    return put32(this, checked(value, 0, 0xffffffff), offset, true);
  },
  writeUInt32BE(this: Bytes, value: number, offset = 0): number {
    return put32(this, checked(value, 0, 0xffffffff), offset, false);
  },
  writeInt32LE(this: Bytes, value: number, offset = 0): number {
    return put32(this, checked(value, -0x80000000, 0x7fffffff), offset, true);
  },
  writeInt32BE(this: Bytes, value: number, offset = 0): number {
    return put32(this, checked(value, -0x80000000, 0x7fffffff), offset, false);
  },
  writeFloatLE(this: Bytes, value: number, offset = 0): number {
    return putFloat(this, value, offset, true);
  },
  writeFloatBE(this: Bytes, value: number, offset = 0): number {
    return putFloat(this, value, offset, false);
  },
  writeDoubleLE(this: Bytes, value: number, offset = 0): number {
    float64[0] = +value;
    return storeWord(this, offset, true);
  },
  writeDoubleBE(this: Bytes, value: number, offset = 0): number {
    float64[0] = +value;
    return storeWord(this, offset, false);
  },
  writeBigUInt64LE(this: Bytes, value: bigint, offset = 0): number {
    return putBigInt(this, value, offset, true, 0n, UINT64_MAX);
  },
  writeBigUInt64BE(this: Bytes, value: bigint, offset = 0): number {
    return putBigInt(this, value, offset, false, 0n, UINT64_MAX);
  },
  writeBigInt64LE(this: Bytes, value: bigint, offset = 0): number {
    return putBigInt(this, value, offset, true, INT64_MIN, INT64_MAX);
  },
  writeBigInt64BE(this: Bytes, value: bigint, offset = 0): number {
    return putBigInt(this, value, offset, false, INT64_MIN, INT64_MAX);
  },
  writeUIntLE(this: Bytes, value: number, offset: number, byteLength: number): number {
    return putWide(this, value, offset, byteLength, true, false);
  },
  writeUIntBE(this: Bytes, value: number, offset: number, byteLength: number): number {
    return putWide(this, value, offset, byteLength, false, false);
  },
  writeIntLE(this: Bytes, value: number, offset: number, byteLength: number): number {
    return putWide(this, value, offset, byteLength, true, true);
  },
  writeIntBE(this: Bytes, value: number, offset: number, byteLength: number): number {
    return putWide(this, value, offset, byteLength, false, true);
  },
};

for (const [name, method] of Object.entries(numberMethods)) {
  if (name.includes('UInt')) Reflect.set(numberMethods, name.replace('UInt', 'Uint'), method);
}
