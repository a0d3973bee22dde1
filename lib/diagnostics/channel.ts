// Named channels. Publishing to one that nobody hears costs a check of `hasSubscribers`.
import { load } from 'eddy:library';
import type { AsyncLocalStorage } from '../async/storage.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateFunction } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { raiseUncaught } from '../process/uncaught.ts';
import type { TracingChannel } from './tracing.ts';

type Name = string | symbol;
export type Subscriber = (message: unknown, name: Name) => void;
type Transform = (message: unknown) => unknown;

const byName = new Map<Name, Pick<WeakRef<Channel>, 'deref'>>();
// A channel that someone hears must outlive every reference to it.
const heard = new Set<Channel>();
let collected: FinalizationRegistry<Name> | undefined;

/** A listener's failure must not reach the code that publishes. */
const raiseLater = (error: unknown): void => nextTick(() => raiseUncaught(error));

export class Channel {
  readonly name: Name;
  #subscribers: Subscriber[] = [];
  #stores: Map<AsyncLocalStorage, Transform | undefined> | undefined;
  #heard = false;

  constructor(name: Name) {
    this.name = name;
  }

  get hasSubscribers(): boolean {
    return this.#heard;
  }

  subscribe(subscriber: Subscriber): void {
    validateFunction(subscriber, 'subscription');
    this.#subscribers = [...this.#subscribers, subscriber];
    this.#update();
  }

  unsubscribe(subscriber: Subscriber): boolean {
    const index = this.#subscribers.indexOf(subscriber);
    if (index < 0) return false;
    this.#subscribers = this.#subscribers.toSpliced(index, 1);
    this.#update();
    return true;
  }

  bindStore(store: AsyncLocalStorage, transform?: Transform): void {
    this.#stores ??= new Map();
    this.#stores.set(store, transform);
    this.#update();
  }

  unbindStore(store: AsyncLocalStorage): boolean {
    const wasBound = this.#stores?.delete(store) ?? false;
    this.#update();
    return wasBound;
  }

  publish(message: unknown): void {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        raiseLater(error);
      }
    }
  }

  withStoreScope(message: unknown): Disposable {
    const scopes: Disposable[] = [];
    for (const [store, transform] of this.#stores ?? []) {
      try {
        scopes.unshift(store.withScope(transform ? transform(message) : message));
      } catch (error) {
        raiseLater(error);
      }
    }
    this.publish(message);
    return {
      [Symbol.dispose]() {
        for (const scope of scopes) scope[Symbol.dispose]();
      },
    };
  }

  runStores<A extends unknown[], R>(message: unknown, fn: (...args: A) => R, thisArg?: unknown, ...args: A): R {
    const scope = this.#heard ? this.withStoreScope(message) : undefined;
    try {
      return Reflect.apply(fn, thisArg, args);
    } finally {
      scope?.[Symbol.dispose]();
    }
  }

  #update(): void {
    this.#heard = this.#subscribers.length > 0 || Boolean(this.#stores?.size);
    if (this.#heard) heard.add(this);
    else heard.delete(this);
  }
}

function find(name: Name): Channel | undefined {
  if (typeof name !== 'string' && typeof name !== 'symbol') {
    throw ERR_INVALID_ARG_TYPE('channel', ['string', 'symbol'], name);
  }
  return byName.get(name)?.deref();
}

/** For Eddy's own channels, which are never collected. */
export function channel(name: Name): Channel {
  const kept = find(name) ?? new Channel(name);
  byName.set(name, { deref: () => kept });
  return kept;
}

/** For a program's channels: the name is forgotten with the channel. */
export function collectableChannel(name: Name): Channel {
  const known = find(name);
  if (known !== undefined) return known;
  const made = new Channel(name);
  byName.set(name, new WeakRef(made));
  collected ??= new FinalizationRegistry((gone) => find(gone) ?? byName.delete(gone));
  collected.register(made, name);
  return made;
}

export function hasSubscribers(name: Name): boolean {
  return byName.get(name)?.deref()?.hasSubscribers ?? false;
}

export function tracingChannel(nameOrChannels: ConstructorParameters<typeof TracingChannel>[0]): TracingChannel {
  return new (load('diagnostics/tracing').TracingChannel)(nameOrChannels);
}
