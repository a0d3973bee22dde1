import { legacyConstructor } from '../core/legacy.ts';

export type Listener = (...args: never[]) => unknown;

export type EventEmitter = InstanceType<typeof EventEmitter>;
export const EventEmitter = legacyConstructor(
  class EventEmitter {
    declare _events: Record<string | symbol, Listener[]>;

    static construct(self: EventEmitter): void {
      self._events = Object.create(null);
    }

    on(name: string | symbol, listener: Listener): this {
      this._events[name] = [...(this._events[name] ?? []), listener];
      return this;
    }

    listenerCount(name: string | symbol): number {
      return this._events[name]?.length ?? 0;
    }

    emit(name: string | symbol, ...args: unknown[]): boolean {
      for (const listener of this._events[name] ?? []) Reflect.apply(listener, this, args);
      return this.listenerCount(name) > 0;
    }
  },
);
