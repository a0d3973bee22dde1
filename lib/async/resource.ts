import { load } from 'eddy:library';
import { defineError } from '../core/errors.ts';
import { type AnyFunction, validateFunction, validateString } from '../core/validate.ts';
import { currentFrame, type Frame, setFrame, tracking } from '../loop/context.ts';
import { currentId, enter, type Identity, identify, leave } from './execution.ts';

interface ResourceOptions {
  triggerAsyncId?: number;
  requireManualDestroy?: boolean;
}

const ERR_ASYNC_TYPE = defineError(
  'ERR_ASYNC_TYPE',
  TypeError,
  (type: string) => `Invalid name for async "type": ${type}`,
);
const ERR_INVALID_ASYNC_ID = defineError(
  'ERR_INVALID_ASYNC_ID',
  RangeError,
  (id: unknown) => `Invalid triggerAsyncId value: ${id}`,
);

// Symbols rather than private fields, as packages wrap resources in proxies.
const kFrame = Symbol('frame');
const kIdentity = Symbol('identity');

export class AsyncResource {
  declare [kFrame]: Frame | undefined;
  declare [kIdentity]: Identity;

  constructor(type: string, options: number | ResourceOptions = {}) {
    validateString(type, 'type');
    const { triggerAsyncId = currentId(), requireManualDestroy }: ResourceOptions =
      typeof options === 'number' ? { triggerAsyncId: options } : options;
    if (!Number.isSafeInteger(triggerAsyncId) || triggerAsyncId < -1) throw ERR_INVALID_ASYNC_ID(triggerAsyncId);
    this[kFrame] = currentFrame();
    this[kIdentity] = identify(this, triggerAsyncId);
    if (tracking.tracker === undefined) return;
    const { announce, destroyWhenCollected, hasListener } = load('async/tracker');
    if (type === '' && hasListener('init')) throw ERR_ASYNC_TYPE(type);
    announce(this, type, this[kIdentity]);
    if (!requireManualDestroy) destroyWhenCollected(this, this[kIdentity]);
  }

  static bind<F extends AnyFunction>(fn: F, type?: string, thisArg?: unknown): F {
    validateFunction(fn, 'fn');
    return new AsyncResource(type || fn.name || 'bound-anonymous-fn').bind(fn, thisArg);
  }

  runInAsyncScope<A extends unknown[], R>(fn: (...args: A) => R, thisArg?: unknown, ...args: A): R {
    const outer = currentFrame();
    setFrame(this[kFrame]);
    if (tracking.tracker === undefined) enter(this, this[kIdentity]);
    else tracking.tracker.before(this);
    try {
      return Reflect.apply(fn, thisArg, args);
    } finally {
      if (tracking.tracker === undefined) leave(this);
      else tracking.tracker.after(this);
      setFrame(outer);
    }
  }

  emitDestroy(): this {
    tracking.tracker?.destroy(this);
    return this;
  }

  asyncId(): number {
    return this[kIdentity].id;
  }

  triggerAsyncId(): number {
    return this[kIdentity].triggerId;
  }

  bind<F extends AnyFunction>(fn: F, thisArg?: unknown): F {
    validateFunction(fn, 'fn');
    const resource = this;
    function bound(this: unknown, ...args: never[]): unknown {
      return resource.runInAsyncScope(fn, thisArg === undefined ? this : thisArg, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: fn.length }) as F;
  }
}
