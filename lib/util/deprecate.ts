import { type AnyFunction, validateString } from '../core/validate.ts';
import { process } from '../process/process.ts';
import { emitWarning } from '../process/warnings.ts';

const announcedCodes = new Set<string>();

/** Wraps a function or class so that its first use gives a warning. One code warns once in all. */
export function deprecate<F extends AnyFunction | (new (...args: never[]) => unknown)>(
  original: F,
  message: string,
  code?: string,
  { modifyPrototype = true }: { modifyPrototype?: boolean } = {},
): F {
  if (code !== undefined) validateString(code, 'code');
  let silent = false;
  function announce(): void {
    silent = true;
    if (code === undefined) {
      emitWarning(message, 'DeprecationWarning', deprecated);
    } else if (!announcedCodes.has(code)) {
      announcedCodes.add(code);
      emitWarning(message, 'DeprecationWarning', code, deprecated);
    }
  }
  function deprecated(this: unknown, ...args: unknown[]): unknown {
    if (!silent && !process.noDeprecation) announce();
    return new.target ? Reflect.construct(original, args, new.target) : Reflect.apply(original, this, args);
  }
  if (modifyPrototype) {
    Object.setPrototypeOf(deprecated, original);
    if (original.prototype) deprecated.prototype = original.prototype;
    Object.defineProperty(deprecated, 'length', { value: original.length });
  }
  return deprecated as unknown as F;
}
