// Web IDL's conversions of arguments. `where` starts an error's message.
import { bytesOf } from '../../buffer/kinds.ts';
import { isArrayBuffer, isSharedArrayBuffer } from '../../util/types.ts';
import { invalidType, invalidValue } from '../errors.ts';
import type { Jwk } from '../jwk.ts';
import { findSlots, type Slots } from './crypto-key.ts';
import { missingMember, pastRange } from './errors.ts';

export type Converter<T> = (value: unknown, where: string) => T;

export const USAGES = [
  ...['encrypt', 'decrypt', 'sign', 'verify', 'deriveKey', 'deriveBits', 'wrapKey', 'unwrapKey'],
  ...['encapsulateKey', 'encapsulateBits', 'decapsulateKey', 'decapsulateBits'],
];

export const isObject = (value: unknown): value is object => Object(value) === value;

export const text: Converter<string> = (value, where) => {
  if (typeof value === 'symbol') throw invalidType(`${where} is a Symbol and cannot be converted to a string.`);
  return `${value}`;
};

function whole(most: number): Converter<number> {
  return (value, where) => {
    if (typeof value === 'bigint' || typeof value === 'symbol') {
      throw invalidType(`${where} cannot be converted to a number.`);
    }
    const number = Math.trunc(Number(value)) + 0;
    if (!Number.isFinite(number)) throw invalidType(`${where} is not a finite number.`);
    if (number < 0 || number > most) throw pastRange(`${where} is outside the expected range of 0 to ${most}.`);
    return number;
  };
}

export const octet = whole(0xff);
export const short = whole(0xffff);
export const long = whole(0xffffffff);

export const bytes: Converter<Uint8Array> = (value, where) => {
  if (isArrayBuffer(value)) return bytesOf(value as ArrayBuffer);
  if (!ArrayBuffer.isView(value)) {
    throw invalidType(`${where} is not instance of ArrayBuffer, Buffer, TypedArray, or DataView.`);
  }
  if (isSharedArrayBuffer(value.buffer)) {
    throw invalidType(`${where} is a view on a SharedArrayBuffer, which is not allowed.`);
  }
  return bytesOf(value);
};

/** For what is read later than the call, by which time the caller may have changed it. */
export const copiedBytes: Converter<Uint8Array> = (value, where) => new Uint8Array(bytes(value, where));

export const key: Converter<Slots> = (value, where) => {
  const slots = findSlots(value);
  if (slots === undefined) throw invalidType(`${where} is not of type CryptoKey.`);
  return slots;
};

function enumeration(name: string, choices: string[]): Converter<string> {
  return (value, where) => {
    const choice = text(value, where);
    if (!choices.includes(choice))
      throw invalidValue(`${where} '${choice}' is not a valid enum value of type ${name}.`);
    return choice;
  };
}

function sequence<T>(item: Converter<T>): Converter<T[]> {
  return (value, where) => {
    if (!isObject(value) || !(Symbol.iterator in value)) throw invalidType(`${where} cannot be converted to sequence.`);
    return Array.from(value as Iterable<unknown>, (each, index) => item(each, `${where}[${index}]`));
  };
}

const FORMATS = ['raw', 'raw-public', 'raw-seed', 'raw-secret', 'raw-private', 'spki', 'pkcs8', 'jwk'];

export const format = enumeration('KeyFormat', FORMATS);

const usageList = sequence(enumeration('KeyUsage', USAGES));

/** Each once, in the standard's order. */
export const usages: Converter<string[]> = (value, where) => {
  const listed = usageList(value, where);
  return USAGES.filter((usage) => listed.includes(usage));
};

export type Dictionary<T> = (source: object, prefix: string, subject: string) => T;

type Members = Record<string, Converter<unknown>>;
type Converted<M extends Members> = { [K in keyof M]: ReturnType<M[K]> };

export function dictionary<R extends Members, O extends Members = Record<never, never>>(
  name: string,
  required: R,
  optional?: O,
): Dictionary<Converted<R> & Partial<Converted<O>>> {
  const members: Members = { ...required, ...optional };
  const keys = Object.keys(members).sort();
  return (source, prefix, subject) => {
    const result: Record<string, unknown> = {};
    for (const member of keys) {
      const value: unknown = Reflect.get(source, member);
      if (value === undefined && member in required) {
        throw missingMember(
          `${prefix}${subject} cannot be converted to '${name}' because '${member}' is required in '${name}'.`,
        );
      }
      result[member] = value === undefined ? undefined : members[member](value, `${prefix}${member} in ${subject}`);
    }
    return result as Converted<R> & Partial<Converted<O>>;
  };
}

const JWK_TEXTS = ['kty', 'use', 'alg', 'crv', 'x', 'y', 'd', 'n', 'e', 'p', 'q', 'dp', 'dq', 'qi', 'k', 'pub', 'priv'];
const jwkMembers = dictionary(
  'JsonWebKey',
  {},
  { ...Object.fromEntries(JWK_TEXTS.map((name) => [name, text])), key_ops: sequence(text), ext: Boolean },
);

export const jwk: Converter<Jwk> = (value, where) => {
  if (ArrayBuffer.isView(value) || isArrayBuffer(value) || (!isObject(value) && (value ?? undefined) !== undefined)) {
    throw invalidType(`${where} cannot be converted to JsonWebKey.`);
  }
  return jwkMembers(value ?? {}, '', where) as Jwk;
};

export const identifier: Converter<string | object> = (value, where) => (isObject(value) ? value : text(value, where));
