// The small members of `node:util`.
import { load } from 'eddy:library';
import { markAsHandled } from 'native:introspect';
import { ERR_INVALID_ARG_TYPE, ERR_NOT_IMPLEMENTED } from '../core/errors.ts';
import { defineHidden } from '../core/properties.ts';
import { validateAbortSignal } from '../core/validate.ts';
import type { AbortSignal } from '../events/abort.ts';
import { isPromise } from './types.ts';

type Class = { prototype: object };

export function inherits(child: Class, parent: Class): void {
  if (child === undefined || child === null) throw ERR_INVALID_ARG_TYPE('ctor', 'Function', child);
  if (parent === undefined || parent === null) throw ERR_INVALID_ARG_TYPE('superCtor', 'Function', parent);
  if (parent.prototype === undefined) throw ERR_INVALID_ARG_TYPE('superCtor.prototype', 'Object', parent.prototype);
  defineHidden(child, { super_: parent });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

export function _extend(target: Record<string, unknown>, source: unknown): object {
  if (typeof source !== 'object' || source === null) return target;
  for (const [key, value] of Object.entries(source).reverse()) target[key] = value;
  return target;
}

export function setTraceSigInt(): never {
  throw ERR_NOT_IMPLEMENTED('util.setTraceSigInt');
}

export const toUSVString = (input: unknown): string => `${input}`.toWellFormed();

export function markPromiseAsHandled(promise: Promise<unknown>): void {
  if (!isPromise(promise)) throw ERR_INVALID_ARG_TYPE('promise', 'Promise', promise);
  markAsHandled(promise);
}

/** Stays pending for ever if `resource` is collected first. */
export async function aborted(signal: AbortSignal, resource: object): Promise<void> {
  if (signal === undefined) throw ERR_INVALID_ARG_TYPE('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  if (Object(resource) !== resource) throw ERR_INVALID_ARG_TYPE('resource', 'Object', resource);
  if (signal.aborted) return;
  const { promise, resolve } = Promise.withResolvers<void>();
  load('events/abort').whileAlive(signal, resource, resolve.bind(undefined, undefined));
  return promise;
}
