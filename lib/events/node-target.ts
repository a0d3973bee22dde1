// An EventTarget that also answers to EventEmitter's methods, as MessagePort does.
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateNumber, validateString } from '../core/validate.ts';
import { CustomEvent, type Event } from './event.ts';
import {
  addEntry,
  countListeners,
  dispatchLazily,
  type EventListener,
  EventTarget,
  entriesOf,
  kMaxListeners,
  type ListenerOptions,
  listenedTypes,
  NODE_STYLE,
  ONCE,
  removeEntry,
  toEventType,
} from './target.ts';

/** A subclass may define this method, `(value, type)`, to choose the event that `emit` gives to web-style listeners. */
export const kCreateEvent: unique symbol = Symbol('createEvent');

const toCustomEvent = (detail: unknown, type: string): Event => new CustomEvent(type, { detail });

function listen(target: EventTarget, type: string, listener: EventListener, flags: number): void {
  if (Object(listener) !== listener) throw ERR_INVALID_ARG_TYPE('listener', 'EventListener', listener);
  addEntry(target, toEventType(type), listener, NODE_STYLE | flags);
}

export class NodeEventTarget extends EventTarget {
  static defaultMaxListeners = 10;
  [kCreateEvent]?(value: unknown, type: string): Event;

  setMaxListeners(limit: number): this {
    validateNumber(limit, 'setMaxListeners', 0);
    this[kMaxListeners] = limit;
    return this;
  }

  getMaxListeners(): number {
    return this[kMaxListeners];
  }

  eventNames(): string[] {
    return listenedTypes(this);
  }

  listenerCount(type: string): number {
    return countListeners(this, String(type));
  }

  on(type: string, listener: EventListener): this {
    listen(this, type, listener, 0);
    return this;
  }

  addListener(type: string, listener: EventListener): this {
    listen(this, type, listener, 0);
    return this;
  }

  once(type: string, listener: EventListener): this {
    listen(this, type, listener, ONCE);
    return this;
  }

  off(type: string, listener: EventListener, options?: ListenerOptions): this {
    this.removeEventListener(type, listener, options);
    return this;
  }

  removeListener(type: string, listener: EventListener, options?: ListenerOptions): this {
    this.removeEventListener(type, listener, options);
    return this;
  }

  removeAllListeners(type?: string): this {
    for (const name of type === undefined ? listenedTypes(this) : [String(type)]) {
      for (const entry of entriesOf(this, name)) removeEntry(this, name, entry);
    }
    return this;
  }

  emit(type: string, value?: unknown): boolean {
    validateString(type, 'type');
    return dispatchLazily(this, type, value, this[kCreateEvent] ?? toCustomEvent);
  }
}
