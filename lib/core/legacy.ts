// Old packages run `Server.call(this)` on an object they made, which a `class` refuses. So such a
// class keeps its set-up in `static construct`, and has no constructor, field initializers or
// #private members: it declares fields with `declare`.
import { toFastProperties } from './properties.ts';

interface Shape<T, A extends unknown[]> {
  prototype: T;
  name: string;
  construct(self: never, ...args: A): void;
}

type ArgumentsOf<S> = S extends { construct(self: never, ...args: infer A): void } ? A : never;

export type LegacyConstructor<S extends Shape<object, never>> = Omit<S, 'construct' | 'prototype'> & {
  new (...args: ArgumentsOf<S>): S['prototype'];
  (this: unknown, ...args: ArgumentsOf<S>): S['prototype'];
  prototype: S['prototype'];
  /** Loosely typed so that a subclass may take other arguments. Subclasses use `Base.call(self, ...)`. */
  construct(self: never, ...args: never[]): void;
};

function enumerable(descriptor: PropertyDescriptor): PropertyDescriptor {
  return 'value' in descriptor ? { ...descriptor, enumerable: true } : descriptor;
}

/**
 * Gives `Constructor` the prototype, statics and parent of `shape`, with enumerable methods, as in Node.
 * A class on a hot path writes its own `Constructor`, since V8 shares one function's type feedback
 * between all the constructors that `legacyConstructor` makes.
 */
export function adoptShape<S extends Shape<object, never>>(Constructor: object, shape: S): LegacyConstructor<S> {
  const parent: unknown = Object.getPrototypeOf(shape);
  Object.setPrototypeOf(Constructor, parent as object);
  for (const key of Reflect.ownKeys(shape)) {
    if (key === 'construct' || key === 'length' || key === 'prototype') continue;
    const descriptor = Object.getOwnPropertyDescriptor(shape, key) as PropertyDescriptor;
    Object.defineProperty(Constructor, key, key === 'name' ? descriptor : enumerable(descriptor));
  }
  const prototype = shape.prototype;
  for (const key of Reflect.ownKeys(prototype)) {
    const descriptor = Object.getOwnPropertyDescriptor(prototype, key) as PropertyDescriptor;
    if (key !== 'constructor') Object.defineProperty(prototype, key, enumerable(descriptor));
  }
  Object.assign(prototype, { constructor: Constructor });
  return toFastProperties(Object.assign(Constructor, { prototype })) as unknown as LegacyConstructor<S>;
}

/** A constructor for `shape` that also works without `new`, and on an object that the caller made. */
export function legacyConstructor<S extends Shape<object, never>>(shape: S): LegacyConstructor<S> {
  const construct = shape.construct as (self: unknown, ...args: unknown[]) => void;
  function Legacy(this: unknown, ...args: unknown[]): unknown {
    if (!(this instanceof Legacy)) return Reflect.construct(Legacy, args);
    construct(this, ...args);
    return undefined;
  }
  Object.defineProperty(Legacy, 'length', { value: construct.length - 1 });
  return adoptShape(Legacy, shape);
}
