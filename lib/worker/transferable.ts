// How a class takes part in structured cloning. Beside the class, in the file that `file` names:
//
//   defineCloneable(Blob, 'buffer/blob', { pack: (blob) => blob.parts, unpack: (parts) => new Blob(parts) });
//
// The packed data is cloned in the instance's place. It may hold other such classes, and native
// objects that override `share`. The receiving thread loads `file` to find `unpack`.
import type { Library } from 'eddy:library';

export interface Codec<T = never, Data = unknown> {
  /** Pass to `transfer` each port or buffer in the data that must move along with it. */
  pack(instance: T, transfer: (part: object) => void): Data;
  unpack(data: Data): object;
  /** Throws if the instance cannot be sent now. Called for a whole transfer list before any of it is packed. */
  check?(instance: T): void;
}

export interface Registration {
  file: keyof Library;
  name: string;
  mustTransfer: boolean;
  codec: Codec;
}

interface Class<T> {
  name: string;
  prototype: T;
}

/** On the prototype of a class that takes part: its registration. */
export const kRegistration = Symbol('registration');

const registrations = new Map<string, Registration>();

function register(Class: Class<object>, registration: Registration): void {
  registrations.set(`${registration.file} ${registration.name}`, registration);
  Object.defineProperty(Class.prototype, kRegistration, { value: registration });
}

export function findRegistration(file: string, name: string): Registration | undefined {
  return registrations.get(`${file} ${name}`);
}

export function defineCloneable<T extends object, D>(Class: Class<T>, file: keyof Library, codec: Codec<T, D>): void {
  register(Class, { file, name: Class.name, mustTransfer: false, codec });
}

/** An instance crosses only when it is in the transfer list. `pack` leaves it unusable. */
export function defineTransferable<T extends object, D>(
  Class: Class<T>,
  file: keyof Library,
  codec: Codec<T, D>,
): void {
  register(Class, { file, name: Class.name, mustTransfer: true, codec });
}

/** Cloning an instance throws, rather than giving a plain object. */
export function defineUncloneable(Class: Class<object>): void {
  Object.defineProperty(Class.prototype, kRegistration, { value: null });
}

// A constructor that returns its argument lets a subclass put a private field on any object.
const Adopter = function (target: object) {
  return target;
} as unknown as new (
  target: object,
) => object;

class Untransferable extends Adopter {
  #marked = true;
  static has = (target: object): boolean => #marked in target && target.#marked;
}

export function isMarkedAsUntransferable(value: unknown): boolean {
  return Object(value) === value && Untransferable.has(value as object);
}

export function markAsUntransferable(value: unknown): void {
  if (Object(value) === value && !Untransferable.has(value as object)) new Untransferable(value as object);
}
