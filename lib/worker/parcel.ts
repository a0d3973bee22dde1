// The part of structured cloning that knows lib/'s classes and the rules of a transfer list.

import { type Library, load } from 'eddy:library';
import { hooks, Parcel, setRegistrationKey } from 'native:message';
import { process } from '../process/process.ts';
import { isArrayBuffer } from '../util/types.ts';
import { dataCloneError, invalidArgument } from './errors.ts';
import { findRegistration, isMarkedAsUntransferable, kRegistration, type Registration } from './transferable.ts';

export { clone, markAsUncloneable } from 'native:message';

type Packed = [file: keyof Library, name: string, data: unknown];

export const NO_TRANSFERS: readonly unknown[] = Object.freeze([]);

/** A context of `vm` in which messages are made. */
export interface Place {
  /** Any object of the context. */
  anchor: object;
  /** Gives what stands there for an instance of one of lib/'s classes, or throws. */
  adopt(instance: object): object;
}

export const arrivals = {
  /** The objects that were transferred with the message read last. Whoever reads it empties this. */
  objects: NO_TRANSFERS,
  /** Set while a message is read for another context. */
  place: undefined as Place | undefined,
};

const registrationOf = (value: unknown): Registration | null | undefined => Object(value)[kRegistration];

function pack(instance: object, transfer: (part: object) => void): Packed {
  const { file, name, codec } = registrationOf(instance) as Registration;
  return [file, name, codec.pack(instance as never, transfer)];
}

// To V8 `process.env` is a host object, but it arrives as a plain one.
const PLAIN = '';

function packInstance(instance: object): Packed {
  if (instance === process.env) return ['worker/parcel', PLAIN, { ...instance }];
  const registration = registrationOf(instance);
  if (!registration) throw dataCloneError('Cannot clone object of unsupported type.');
  if (registration.mustTransfer) {
    throw dataCloneError('Object that needs transfer was found in message but not listed in transferList');
  }
  registration.codec.check?.(instance as never);
  return pack(instance, () => {});
}

function unpackInstance(packed: unknown): object {
  const [file, name, data] = packed as Packed;
  if (name === PLAIN) return data as object;
  load(file);
  const instance = (findRegistration(file, name) as Registration).codec.unpack(data);
  return arrivals.place?.adopt(instance) ?? instance;
}

function unpackTransferred(packed: unknown): object[] {
  const objects = (packed as Packed[]).map(unpackInstance);
  arrivals.objects = objects;
  return objects;
}

function throwCloneError(message: string): never {
  throw dataCloneError(message);
}

setRegistrationKey(kRegistration);
Object.assign(hooks, { packInstance, unpackInstance, unpackTransferred, throwCloneError });

function checkTransferable(item: unknown): void {
  if (isMarkedAsUntransferable(item)) throw dataCloneError('Cannot transfer object of unsupported type.');
  if (isArrayBuffer(item)) return;
  const registration = registrationOf(item);
  if (!registration?.mustTransfer) throw dataCloneError('Found invalid value in transferList.');
  registration.codec.check?.(item as never);
}

function refuseDuplicates(transfers: readonly unknown[]): void {
  if (transfers.length < 2 || new Set(transfers).size === transfers.length) return;
  const repeated = transfers.find((item, index) => transfers.indexOf(item) !== index);
  throw dataCloneError(`Transfer list contains duplicate ${registrationOf(repeated)?.name ?? 'ArrayBuffer'}`);
}

/** Clones `value` and takes over what `transfers` lists. If it throws, nothing has been taken. */
export function wrap(value: unknown, transfers: readonly unknown[]): Parcel {
  transfers.forEach(checkTransferable);
  refuseDuplicates(transfers);
  const objects = transfers.filter((item) => !isArrayBuffer(item)) as object[];
  const parcel = new Parcel(value, transfers.filter(isArrayBuffer), objects);
  if (objects.length > 0) {
    const parts: object[] = [];
    const packed = objects.map((object) => pack(object, (part) => parts.push(part)));
    parcel.enclose(wrap(packed, parts));
  }
  return parcel;
}

/** The items of an iterable object, or undefined for anything else. */
export function readIterable(value: unknown): readonly unknown[] | undefined {
  if (Array.isArray(value)) return value;
  if (Object(value) !== value || typeof Object(value)[Symbol.iterator] !== 'function') return undefined;
  const iterator = (value as Iterable<unknown>)[Symbol.iterator]();
  return typeof iterator?.next === 'function' ? Array.from({ [Symbol.iterator]: () => iterator }) : undefined;
}

/** The second argument of `postMessage`: a list, or options that hold one. */
export function readTransfers(argument: unknown): readonly unknown[] {
  if (argument === undefined || argument === null) return NO_TRANSFERS;
  if (Object(argument) !== argument) throw invalidArgument('Optional transferList argument must be an iterable');
  const list = readIterable(argument);
  if (list !== undefined) return list;
  const { transfer } = argument as { transfer?: unknown };
  const listed = transfer === undefined ? NO_TRANSFERS : readIterable(transfer);
  if (listed === undefined) throw invalidArgument('Optional options.transfer argument must be an iterable');
  return listed;
}
