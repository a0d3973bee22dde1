import { type AnyFunction, validateObject } from '../core/validate.ts';
import { currentFrame, type Frame, setFrame } from '../loop/context.ts';
import { AsyncResource } from './resource.ts';

function entryOf(frame: Frame | undefined, storage: object): Frame | undefined {
  let entry = frame;
  while (entry !== undefined && entry.storage !== storage) entry = entry.rest;
  return entry;
}

function without(frame: Frame | undefined, storage: object): Frame | undefined {
  if (frame === undefined || frame.storage === storage) return frame?.rest;
  const rest = without(frame.rest, storage);
  return rest === frame.rest ? frame : { storage: frame.storage, value: frame.value, rest };
}

/** Makes `entry` the storage's own, and keeps the values of all the others. */
function restore(storage: object, entry: Frame | undefined): void {
  const rest = without(currentFrame(), storage);
  setFrame(entry === undefined ? rest : { storage, value: entry.value, rest });
}

class RunScope {
  #leave: (() => void) | undefined;

  constructor(storage: object) {
    const outer = entryOf(currentFrame(), storage);
    this.#leave = () => restore(storage, outer);
  }

  dispose(): void {
    this.#leave?.();
    this.#leave = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export class AsyncLocalStorage<T = unknown> {
  readonly #defaultValue: T | undefined;
  readonly #name: string;

  constructor(options: { defaultValue?: T; name?: string } = {}) {
    validateObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  static bind<F extends AnyFunction>(fn: F): F {
    return AsyncResource.bind(fn);
  }

  static snapshot(): <A extends unknown[], R>(fn: (...args: A) => R, ...args: A) => R {
    return AsyncResource.bind((fn, ...args) => fn(...args));
  }

  get name(): string {
    return this.#name;
  }

  disable(): void {
    // In place, so that callbacks already scheduled from this context lose the value too.
    const entry = entryOf(currentFrame(), this);
    if (entry !== undefined) Object.assign(entry, { value: this.#defaultValue });
    restore(this, undefined);
  }

  enterWith(value: T): void {
    setFrame({ storage: this, value, rest: without(currentFrame(), this) });
  }

  run<A extends unknown[], R>(value: T, fn: (...args: A) => R, ...args: A): R {
    const outer = currentFrame();
    const inner = { storage: this, value, rest: without(outer, this) };
    setFrame(inner);
    try {
      return Reflect.apply(fn, null, args);
    } finally {
      // `fn` may have called enterWith on another storage, and that lasts.
      if (currentFrame() === inner) setFrame(outer);
      else restore(this, entryOf(outer, this));
    }
  }

  exit<A extends unknown[], R>(fn: (...args: A) => R, ...args: A): R {
    return this.run(undefined as T, fn, ...args);
  }

  getStore(): T | undefined {
    const entry = entryOf(currentFrame(), this);
    return entry === undefined ? this.#defaultValue : (entry.value as T);
  }

  withScope(value: T): RunScope {
    const scope = new RunScope(this);
    this.enterWith(value);
    return scope;
  }
}
