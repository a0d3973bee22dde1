import { optionValue } from 'native:engine';
import { defineError } from '../core/errors.ts';

const ERR_PROTO_ACCESS = defineError(
  'ERR_PROTO_ACCESS',
  Error,
  'The `Object.prototype.__proto__` accessor has been disabled',
);

function refuse(): never {
  throw ERR_PROTO_ACCESS();
}

/** --disable-proto, for the context whose `Object.prototype` this is. */
export function disableProto(prototype: object = Object.prototype): void {
  if (optionValue('--disable-proto') === 'delete') Reflect.deleteProperty(prototype, '__proto__');
  else Object.defineProperty(prototype, '__proto__', { get: refuse, set: refuse });
}
