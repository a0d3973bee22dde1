// Groups of channels that together describe one operation.
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateFunction } from '../core/validate.ts';
import { emitWarning } from '../process/warnings.ts';
import { Channel, collectableChannel, type Subscriber } from './channel.ts';

interface Context {
  result?: unknown;
  error?: unknown;
}

class ChannelGroup<Event extends string> {
  readonly #members: [Event, Channel][];

  constructor(events: Event[], source: string | Record<Event, Channel>, className: string) {
    if (typeof source !== 'string' && typeof source !== 'object') {
      throw ERR_INVALID_ARG_TYPE('nameOrChannels', ['string', 'object', className], source);
    }
    this.#members = events.map((event) => {
      const member = typeof source === 'string' ? collectableChannel(`tracing:${source}:${event}`) : source[event];
      if (Object.getPrototypeOf(member) !== Channel.prototype) {
        throw ERR_INVALID_ARG_TYPE(`nameOrChannels.${event}`, 'Channel', member);
      }
      Object.defineProperty(this, event, { value: member });
      return [event, member];
    });
  }

  get hasSubscribers(): boolean {
    return this.#members.some(([, member]) => member.hasSubscribers);
  }

  subscribe(handlers: Partial<Record<Event, Subscriber>>): void {
    for (const [event, member] of this.#members) if (handlers[event]) member.subscribe(handlers[event]);
  }

  unsubscribe(handlers: Partial<Record<Event, Subscriber>>): boolean {
    return this.#members
      .map(([event, member]) => !handlers[event] || member.unsubscribe(handlers[event]))
      .every(Boolean);
  }
}

function between<R>(start: Channel, end: Channel, context: Context, body: () => R): R {
  return start.runStores(context, () => {
    try {
      return body();
    } finally {
      end.publish(context);
    }
  });
}

export class BoundedChannel extends ChannelGroup<'start' | 'end'> {
  declare readonly start: Channel;
  declare readonly end: Channel;

  constructor(source: string | Record<'start' | 'end', Channel>) {
    super(['start', 'end'], source, 'BoundedChannel');
  }

  withScope(context: Context = {}): Disposable {
    let stores = this.hasSubscribers ? this.start.withStoreScope(context) : undefined;
    return {
      [Symbol.dispose]: () => {
        if (stores !== undefined) this.end.publish(context);
        stores?.[Symbol.dispose]();
        stores = undefined;
      },
    };
  }

  run<A extends unknown[], R>(context: Context | undefined, fn: (...args: A) => R, thisArg?: unknown, ...args: A): R {
    return between(this.start, this.end, context ?? {}, () => Reflect.apply(fn, thisArg, args));
  }
}

type TracingEvent = 'start' | 'end' | 'asyncStart' | 'asyncEnd' | 'error';

export class TracingChannel extends ChannelGroup<TracingEvent> {
  declare readonly start: Channel;
  declare readonly end: Channel;
  declare readonly asyncStart: Channel;
  declare readonly asyncEnd: Channel;
  declare readonly error: Channel;

  constructor(source: string | Record<TracingEvent, Channel>) {
    super(['start', 'end', 'asyncStart', 'asyncEnd', 'error'], source, 'TracingChannel');
  }

  traceSync<A extends unknown[], R>(fn: (...args: A) => R, context: object = {}, thisArg?: unknown, ...args: A): R {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    return this.#trace(context, () => Object.assign(context, { result: Reflect.apply(fn, thisArg, args) }).result);
  }

  tracePromise<A extends unknown[], R>(fn: (...args: A) => R, context: object = {}, thisArg?: unknown, ...args: A): R {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const fulfilled = (result: unknown): unknown => {
      Object.assign(context, { result });
      return between(this.asyncStart, this.asyncEnd, context, () => result);
    };
    const rejected = (error: unknown): never => {
      this.#fail(context, error);
      return between(this.asyncStart, this.asyncEnd, context, () => {
        throw error;
      });
    };
    return this.#trace(context, () => {
      const result: R = Reflect.apply(fn, thisArg, args);
      if (typeof Object(result).then === 'function') return (result as Promise<unknown>).then(fulfilled, rejected) as R;
      emitWarning(
        `tracePromise was called with the function '${fn.name || '<anonymous>'}', which returned a non-thenable.`,
      );
      return Object.assign(context, { result }).result;
    });
  }

  traceCallback<R>(
    fn: (...args: unknown[]) => R,
    position = -1,
    context: Context = {},
    thisArg?: unknown,
    ...args: unknown[]
  ): R {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const callback = args.at(position);
    validateFunction(callback, 'callback');
    const tracing = this;
    args.splice(position, 1, function traced(this: unknown, ...outcome: unknown[]) {
      if (outcome[0]) tracing.#fail(context, outcome[0]);
      else context.result = outcome[1];
      return between(tracing.asyncStart, tracing.asyncEnd, context, () => Reflect.apply(callback, this, outcome));
    });
    return this.#trace(context, () => Reflect.apply(fn, thisArg, args));
  }

  #trace<R>(context: Context, body: () => R): R {
    return between(this.start, this.end, context, () => {
      try {
        return body();
      } catch (error) {
        this.#fail(context, error);
        throw error;
      }
    });
  }

  #fail(context: Context, error: unknown): void {
    context.error = error;
    this.error.publish(context);
  }
}
