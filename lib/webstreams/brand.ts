// Each public class is a handle on a core, which holds the state and which the runtime uses directly.
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } from '../core/errors.ts';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect, webInterface } from '../core/properties.ts';

/** A symbol rather than a private field, as frameworks wrap streams in proxies. */
export const kCore: unique symbol = Symbol('kState');
/** Passed to a constructor in place of its usual arguments, and followed by the core. */
export const kAdopt: unique symbol = Symbol('adopt');

/** On each prototype. Comparing it is faster than an `instanceof` that sees every class. */
const kClass = Symbol('class');

type CoreClass<C> = abstract new (...args: never[]) => C;

export function findCore<C>(value: unknown, Core: CoreClass<C>): C | undefined {
  const core = (value as { [kCore]?: unknown } | undefined)?.[kCore];
  return core instanceof Core ? core : undefined;
}

export function adopted<C>(permit: unknown, core: C | undefined): C {
  if (permit !== kAdopt) throw ERR_ILLEGAL_CONSTRUCTOR();
  return core as C;
}

/** Finds the core behind `this`, where handles of several classes share one class of core. */
export function coreOf<H extends { [kCore]: unknown }>(
  self: H,
  Class: CoreClass<H> & { name: string },
): H[typeof kCore] {
  const core = self?.[kCore];
  if (core === undefined || (self as { [kClass]?: unknown })[kClass] !== Class) throw ERR_INVALID_THIS(Class.name);
  return core;
}

/** Finishes a public class: its Web IDL shape, and what `inspect` shows of it. */
export function publish<H extends object>(
  Class: CoreClass<H> & { name: string; prototype: H },
  fields: (handle: H) => object,
): void {
  webInterface(Class);
  Object.defineProperty(Class.prototype, kClass, { value: Class });
  function inspect(this: H, depth: number, options: InspectDepth): unknown {
    if (!(this instanceof Class)) throw ERR_INVALID_THIS(Class.name);
    return depth < 0 ? this : inspectFields(Class.name, fields(this), depth, options);
  }
  Object.defineProperty(Class.prototype, kInspect, { value: inspect, writable: true, configurable: true });
}
