import { load } from 'eddy:library';
import {
  defineError,
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE,
  ERR_INVALID_THIS,
  ERR_MISSING_ARGS,
} from '../core/errors.ts';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import { validateAbortSignal } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { emitWarning } from '../process/warnings.ts';
import type { AbortSignal } from './abort.ts';
import { EventEmitter } from './emitter.ts';
import { CustomEvent, DISPATCHING, Event, IN_PASSIVE_LISTENER, isEvent, STOPPED, stateOf, trusted } from './event.ts';

export { CustomEvent, Event, trusted };

export type EventListener = ((event: never) => unknown) | { handleEvent(event: never): unknown };

export interface ListenerOptions {
  capture?: boolean;
  once?: boolean;
  passive?: boolean;
  signal?: AbortSignal;
}

const CAPTURE = 1 << 0;
export const ONCE = 1 << 1;
const PASSIVE = 1 << 2;
/** Added by `on`: takes the bare value rather than an event. */
export const NODE_STYLE = 1 << 3;
/** Runs even after `stopImmediatePropagation`. */
export const UNSTOPPABLE = 1 << 4;
/** The runtime's own: counts towards no warning. */
export const QUIET = 1 << 5;
const REMOVED = 1 << 6;

interface Entry {
  readonly callback: EventListener;
  /** Rises along a list, so that a dispatch can leave out what was added after it began. */
  readonly order: number;
  flags: number;
  previous: Entry | undefined;
  /** A removed entry keeps this, for a dispatch that stands on it. */
  next: Entry | undefined;
  release: (() => void) | undefined;
}

/** Above this many listeners of one type, finding a duplicate uses a map. */
const SCAN_LIMIT = 16;

class ListenerList {
  first: Entry | undefined = undefined;
  last: Entry | undefined = undefined;
  size = 0;
  added = 0;
  warned = false;
  #index: [bubbling: Map<EventListener, Entry>, capturing: Map<EventListener, Entry>] | undefined = undefined;

  find(callback: EventListener, capture: number): Entry | undefined {
    if (this.#index !== undefined) return this.#index[capture].get(callback);
    let entry = this.first;
    while (entry !== undefined && (entry.callback !== callback || (entry.flags & CAPTURE) !== capture))
      entry = entry.next;
    return entry;
  }

  append(callback: EventListener, flags: number): Entry {
    const entry = { callback, order: this.added++, flags, previous: this.last, next: undefined, release: undefined };
    if (this.last === undefined) this.first = entry;
    else this.last.next = entry;
    this.last = entry;
    if (++this.size > SCAN_LIMIT && this.#index === undefined) {
      this.#index = [new Map(), new Map()];
      for (let each = this.first; each; each = each.next) this.#index[each.flags & CAPTURE].set(each.callback, each);
    }
    this.#index?.[flags & CAPTURE].set(callback, entry);
    return entry;
  }

  remove(entry: Entry): void {
    const { previous, next } = entry;
    if (previous === undefined) this.first = next;
    else previous.next = next;
    if (next === undefined) this.last = previous;
    else next.previous = previous;
    entry.previous = undefined;
    entry.flags |= REMOVED;
    this.#index?.[entry.flags & CAPTURE].delete(entry.callback);
    this.size--;
  }
}

const ERR_EVENT_RECURSION = defineError(
  'ERR_EVENT_RECURSION',
  Error,
  (type: string) => `The event "${type}" is already being dispatched`,
);

// Symbols rather than private fields, as frameworks wrap targets in proxies.
const kLists = Symbol('kEvents');
const kHandlers = Symbol('kHandlers');
export const kMaxListeners: unique symbol = Symbol('events.maxEventTargetListeners');
/** A subclass may define this method, `(type, count)`, to learn of each listener that comes or goes. */
export const kListenersChanged: unique symbol = Symbol('listenersChanged');

export function isEventTarget(value: unknown): value is EventTarget {
  return typeof value === 'object' && value !== null && kLists in value;
}

function validateTarget(self: unknown): void {
  if (!isEventTarget(self)) throw ERR_INVALID_THIS('EventTarget');
}

export function toEventType(type: unknown): string {
  if (typeof type === 'symbol') throw ERR_INVALID_ARG_VALUE('value', type);
  return `${type}`;
}

/** Null is allowed, and is no listener. */
function isListener(listener: unknown): listener is EventListener {
  if (listener === null || listener === undefined) return false;
  if (typeof listener === 'function' || typeof listener === 'object') return true;
  throw ERR_INVALID_ARG_TYPE('listener', 'EventListener', listener);
}

export function addEntry(target: EventTarget, type: string, callback: EventListener, flags: number): Entry | undefined {
  target[kLists] ??= new Map();
  let list = target[kLists].get(type);
  if (list === undefined) {
    list = new ListenerList();
    target[kLists].set(type, list);
  } else if (list.find(callback, flags & CAPTURE) !== undefined) {
    return undefined;
  }
  const entry = list.append(callback, flags);
  const limit = target[kMaxListeners];
  if (list.size > limit && limit > 0 && !list.warned && (flags & QUIET) === 0) {
    list.warned = true;
    load('events/reports').warnOfTargetLeak(target, type, list.size, limit);
  }
  target[kListenersChanged]?.(type, list.size);
  return entry;
}

export function removeEntry(target: EventTarget, type: string, entry: Entry | undefined): void {
  if (entry === undefined || (entry.flags & REMOVED) !== 0) return;
  const lists = target[kLists] as Map<string, ListenerList>;
  const list = lists.get(type) as ListenerList;
  list.remove(entry);
  if (list.size === 0) lists.delete(type);
  entry.release?.();
  target[kListenersChanged]?.(type, list.size);
}

export const countListeners = (target: EventTarget, type: string): number => target[kLists]?.get(type)?.size ?? 0;
export const listenedTypes = (target: EventTarget): string[] => [...(target[kLists]?.keys() ?? [])];

export function entriesOf(target: EventTarget, type: string): Entry[] {
  const entries = [];
  for (let entry = target[kLists]?.get(type)?.first; entry; entry = entry.next) entries.push(entry);
  return entries;
}

function rethrow(error: unknown): never {
  throw error;
}

const raiseLater = (error: unknown): void => nextTick(rethrow, error);

function invoke(target: EventTarget, callback: EventListener, argument: unknown): void {
  try {
    const result =
      typeof callback === 'function'
        ? callback.call(target, argument as never)
        : callback.handleEvent?.(argument as never);
    if (result === undefined || result === null) return;
    const { then } = result as PromiseLike<unknown>;
    if (typeof then === 'function') then.call(result, undefined, raiseLater);
  } catch (error) {
    raiseLater(error);
  }
}

/** Calls the listeners of `type`. Those added by `on` get `value`; the event is made only if another kind needs it. */
export function dispatchLazily<V>(
  target: EventTarget,
  type: string,
  value: V,
  makeEvent: (value: V, type: string) => Event,
): boolean {
  const list = target[kLists]?.get(type);
  if (list === undefined) return false;
  const end = list.added;
  let event: Event | undefined;
  let state: ReturnType<typeof stateOf> | undefined;
  for (let entry = list.first; entry !== undefined && entry.order < end; entry = entry.next) {
    const { flags } = entry;
    if ((flags & REMOVED) !== 0 || (state !== undefined && state.flags & STOPPED && !(flags & UNSTOPPABLE))) continue;
    if (flags & ONCE) removeEntry(target, type, entry);
    if (flags & NODE_STYLE) {
      invoke(target, entry.callback, value);
      continue;
    }
    if (state === undefined) {
      event = makeEvent(value, type);
      state = stateOf(event);
      state.target = target;
    }
    state.flags |= flags & PASSIVE ? DISPATCHING | IN_PASSIVE_LISTENER : DISPATCHING;
    invoke(target, entry.callback, event);
    state.flags &= ~IN_PASSIVE_LISTENER;
  }
  if (state !== undefined) state.flags &= ~DISPATCHING;
  return true;
}

const itself = (event: Event): Event => event;

/** `dispatchEvent` for the runtime's own events, which a patched method must not intercept. */
export function dispatch(target: EventTarget, event: Event): void {
  const state = stateOf(event);
  state.target = target;
  dispatchLazily(target, state.type, event, itself);
}

/** Makes a target of an object that did not pass through the constructor. */
export function initEventTarget(target: EventTarget): void {
  target[kLists] = undefined;
  target[kMaxListeners] = EventEmitter.defaultMaxListeners;
}

export class EventTarget {
  declare [kLists]: Map<string, ListenerList> | undefined;
  declare [kHandlers]: Map<string, unknown> | undefined;
  declare [kMaxListeners]: number;
  [kListenersChanged]?(type: string, count: number): void;

  constructor() {
    initEventTarget(this);
  }

  addEventListener(
    type: string,
    listener: EventListener | null,
    options: ListenerOptions | boolean | null = null,
  ): void {
    validateTarget(this);
    if (arguments.length < 2) throw ERR_MISSING_ARGS('type', 'listener');
    let flags = options === true ? CAPTURE : 0;
    let signal: AbortSignal | undefined;
    if (options !== null && typeof options !== 'boolean') {
      if (Object(options) !== options) throw ERR_INVALID_ARG_TYPE('options', 'Object', options);
      flags = (options.once ? ONCE : 0) | (options.capture ? CAPTURE : 0) | (options.passive ? PASSIVE : 0);
      signal = options.signal;
      validateAbortSignal(signal, 'options.signal');
    }
    if (!isListener(listener)) {
      const warning = new Error(`addEventListener called with ${listener} which has no effect.`);
      emitWarning(Object.assign(warning, { name: 'AddEventListenerArgumentTypeWarning', target: this, type }));
      return;
    }
    const name = toEventType(type);
    if (signal?.aborted) return;
    const entry = addEntry(this, name, listener, flags);
    if (entry !== undefined && signal !== undefined) {
      entry.release = load('events/abort').whileAlive(signal, this, removeWhenAborted(name, new WeakRef(entry)));
    }
  }

  removeEventListener(
    type: string,
    listener: EventListener | null,
    options: ListenerOptions | boolean | null = null,
  ): void {
    validateTarget(this);
    if (arguments.length < 2) throw ERR_MISSING_ARGS('type', 'listener');
    if (!isListener(listener)) return;
    const name = toEventType(type);
    const capture = (typeof options === 'boolean' ? options : options?.capture) ? CAPTURE : 0;
    removeEntry(this, name, this[kLists]?.get(name)?.find(listener, capture));
  }

  dispatchEvent(event: Event): boolean {
    validateTarget(this);
    if (arguments.length < 1) throw ERR_MISSING_ARGS('event');
    if (!isEvent(event)) throw ERR_INVALID_ARG_TYPE('event', 'Event', event);
    if (stateOf(event).flags & DISPATCHING) throw ERR_EVENT_RECURSION(event.type);
    dispatch(this, event);
    return !event.defaultPrevented;
  }

  [kInspect](depth: number, options: InspectDepth): string {
    return depth < 0 ? this.constructor.name : inspectFields(this.constructor.name, {}, depth, options);
  }
}

/** The entry is held weakly, as its listener may well refer to the target. */
const removeWhenAborted = (type: string, entry: WeakRef<Entry>) => (target: EventTarget) =>
  removeEntry(target, type, entry.deref());

webInterface(EventTarget);

/** Defines `on<name>` on a prototype. The handler keeps its place among the listeners until it is cleared. */
export function defineEventHandler(prototype: EventTarget, name: string, type = name): void {
  function eventHandler(this: EventTarget, event: Event): unknown {
    const handler = this[kHandlers]?.get(type);
    return typeof handler === 'function' ? handler.call(this, event) : undefined;
  }
  function get(this: EventTarget): unknown {
    validateTarget(this);
    return this[kHandlers]?.get(type) ?? null;
  }
  function set(this: EventTarget, handler: unknown): void {
    validateTarget(this);
    this[kHandlers] ??= new Map();
    this[kHandlers].set(type, Object(handler) === handler ? handler : null);
    if (typeof handler === 'function') addEntry(this, type, eventHandler, 0);
    else removeEntry(this, type, this[kLists]?.get(type)?.find(eventHandler, 0));
  }
  Object.defineProperty(get, 'name', { value: `get on${name}` });
  Object.defineProperty(set, 'name', { value: `set on${name}` });
  Object.defineProperty(prototype, `on${name}`, { get, set, enumerable: true, configurable: true });
}
