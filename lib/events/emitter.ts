import { load } from 'eddy:library';
import { adoptShape } from '../core/legacy.ts';
import { defineHidden } from '../core/properties.ts';
import { validateBoolean, validateFunction, validateNumber } from '../core/validate.ts';

export type EventName = string | symbol;
export type Listener = ((...args: never[]) => unknown) & { listener?: Listener };
export type ListenerList = Listener[] & { warned?: boolean };
/** Packages read this layout: a lone listener stands bare, and several share an array. */
export type Listeners = Record<EventName, Listener | ListenerList | undefined>;

export interface EmitterOptions {
  captureRejections?: boolean;
}

export const errorMonitor: unique symbol = Symbol('events.errorMonitor');
export const captureRejectionSymbol: unique symbol = Symbol.for('nodejs.rejection');
export const kCapture: unique symbol = Symbol('kCapture');

let defaultMaxListeners = 10;
/** While any array of listeners is being called, arrays are replaced rather than edited. Appending is always safe. */
let walks = 0;

/** `_events` with a slot for each event of a stream, so that all streams share one shape. */
export const StreamListeners = function (this: Listeners) {
  this.close = undefined;
  this.error = undefined;
  this.prefinish = undefined;
  this.finish = undefined;
  this.drain = undefined;
  this.data = undefined;
  this.end = undefined;
  this.readable = undefined;
} as unknown as new () => Listeners;
StreamListeners.prototype = Object.create(null);
const streamSlots = new StreamListeners();

const unwrap = (listener: Listener): Listener => listener.listener ?? listener;

function listenersOf(emitter: EventEmitter, name: EventName): Listener[] {
  const found = emitter._events?.[name];
  if (found === undefined) return [];
  return typeof found === 'function' ? [found] : [...found];
}

function add(emitter: EventEmitter, name: EventName, listener: Listener, atFront: boolean): void {
  validateFunction(listener, 'listener');
  if (emitter._events === undefined) forgetAll(emitter);
  else if (emitter._events.newListener !== undefined) emitter.emit('newListener', name, unwrap(listener));
  const events = emitter._events;
  let list = events[name];
  if (list === undefined) {
    events[name] = listener;
    emitter._eventsCount++;
    return;
  }
  if (typeof list === 'function') list = events[name] = atFront ? [listener, list] : [list, listener];
  else if (atFront) editable(events, name, list).unshift(listener);
  else list.push(listener);
  const limit = emitter._maxListeners ?? defaultMaxListeners;
  list = events[name] as ListenerList;
  if (list.length > limit && limit > 0 && !list.warned) {
    list.warned = true;
    load('events/reports').warnOfEmitterLeak(emitter, name, list.length, limit);
  }
}

function editable(events: Listeners, name: EventName, list: ListenerList): ListenerList {
  if (walks === 0) return list;
  const copy: ListenerList = list.slice();
  if (list.warned) copy.warned = true;
  events[name] = copy;
  return copy;
}

function forget(emitter: EventEmitter, name: EventName): void {
  const events = emitter._events;
  emitter._eventsCount--;
  if (events instanceof StreamListeners && name in streamSlots) events[name] = undefined;
  else delete events[name];
}

function forgetAll(emitter: EventEmitter): void {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

function wrapOnce(emitter: EventEmitter, name: EventName, listener: Listener): Listener {
  validateFunction(listener, 'listener');
  let fired = false;
  function onceWrapper(...args: unknown[]): unknown {
    if (fired) return undefined;
    fired = true;
    emitter.removeListener(name, onceWrapper);
    return Reflect.apply(listener, emitter, args);
  }
  onceWrapper.listener = listener;
  return onceWrapper;
}

function captureResult(emitter: EventEmitter, result: unknown, name: EventName, ...args: unknown[]): void {
  if (result !== null && emitter[kCapture]) load('events/reports').watchForRejection(emitter, result, name, args);
}

function callEach(emitter: EventEmitter, list: ListenerList, name: EventName, ...args: unknown[]): void {
  walks++;
  try {
    for (let i = 0, count = list.length; i < count; i++) {
      const result: unknown = Reflect.apply(list[i], emitter, args);
      if (result !== undefined) captureResult(emitter, result, name, ...args);
    }
  } finally {
    walks--;
  }
}

function init(this: Shape, options?: EmitterOptions): void {
  // Listeners that came with the prototype would be shared between all of its instances.
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) forgetAll(this);
  this._maxListeners ||= undefined;
  const capture = options?.captureRejections;
  if (capture) validateBoolean(capture, 'options.captureRejections');
  this[kCapture] = capture || Shape.prototype[kCapture];
}

function Emitter(this: EventEmitter, options?: EmitterOptions): void {
  EventEmitter.init.call(this, options);
}

class Shape {
  declare _events: Listeners;
  declare _eventsCount: number;
  declare _maxListeners: number | undefined;
  declare [kCapture]: boolean;
  declare addListener: (name: EventName, listener: Listener) => this;
  declare off: (name: EventName, listener: Listener) => this;

  declare static construct: (self: never, options?: EmitterOptions) => void;
  declare static defaultMaxListeners: number;
  declare static captureRejections: boolean;
  static usingDomains = false;
  static init = init;
  static readonly errorMonitor: typeof errorMonitor = errorMonitor;
  static readonly captureRejectionSymbol: typeof captureRejectionSymbol = captureRejectionSymbol;

  setMaxListeners(limit: number): this {
    validateNumber(limit, 'setMaxListeners', 0);
    this._maxListeners = limit;
    return this;
  }

  getMaxListeners(): number {
    return this._maxListeners ?? defaultMaxListeners;
  }

  emit(name: EventName, ...args: unknown[]): boolean {
    const events = this._events as Listeners | undefined;
    if (name === 'error') {
      if (events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
      if (events?.error === undefined) throw load('events/reports').unhandledError(this, args[0], emit);
    }
    const found = events?.[name];
    if (found === undefined) return false;
    if (typeof found === 'function') {
      const result: unknown = Reflect.apply(found, this, args);
      if (result !== undefined) captureResult(this, result, name, ...args);
    } else {
      callEach(this, found, name, ...args);
    }
    return true;
  }

  on(name: EventName, listener: Listener): this {
    add(this, name, listener, false);
    return this;
  }

  prependListener(name: EventName, listener: Listener): this {
    add(this, name, listener, true);
    return this;
  }

  once(name: EventName, listener: Listener): this {
    this.on(name, wrapOnce(this, name, listener));
    return this;
  }

  prependOnceListener(name: EventName, listener: Listener): this {
    this.prependListener(name, wrapOnce(this, name, listener));
    return this;
  }

  removeListener(name: EventName, listener: Listener): this {
    validateFunction(listener, 'listener');
    const events = this._events as Listeners | undefined;
    if (events === undefined) return this;
    const found = events[name];
    if (found === undefined) return this;
    if (typeof found === 'function') {
      if (found !== listener && found.listener !== listener) return this;
      forget(this, name);
    } else {
      let index = found.length - 1;
      while (index >= 0 && found[index] !== listener && found[index].listener !== listener) index--;
      if (index < 0) return this;
      if (found.length === 2) events[name] = found[1 - index];
      else editable(events, name, found).splice(index, 1);
    }
    if (events.removeListener !== undefined) this.emit('removeListener', name, unwrap(listener));
    return this;
  }

  removeAllListeners(name?: EventName): this {
    const events = this._events as Listeners | undefined;
    if (events === undefined) return this;
    const isWatched = events.removeListener !== undefined;
    if (arguments.length === 0) {
      if (isWatched) {
        for (const key of Reflect.ownKeys(events)) if (key !== 'removeListener') this.removeAllListeners(key);
        this.removeAllListeners('removeListener');
      }
      forgetAll(this);
    } else if (isWatched) {
      for (const listener of listenersOf(this, name as EventName).reverse()) {
        this.removeListener(name as EventName, listener);
      }
    } else if (events[name as EventName] !== undefined) {
      forget(this, name as EventName);
    }
    return this;
  }

  listeners(name: EventName): Listener[] {
    return listenersOf(this, name).map(unwrap);
  }

  rawListeners(name: EventName): Listener[] {
    return listenersOf(this, name);
  }

  listenerCount(name: EventName, listener?: Listener | null): number {
    const found = this._events?.[name];
    if (found === undefined) return 0;
    if (listener === undefined || listener === null) return typeof found === 'function' ? 1 : found.length;
    return listenersOf(this, name).filter((other) => other === listener || other.listener === listener).length;
  }

  eventNames(): EventName[] {
    const events = this._events;
    return this._eventsCount > 0 ? Reflect.ownKeys(events).filter((name) => events[name] !== undefined) : [];
  }
}

const { emit, on, removeListener } = Shape.prototype;
Object.defineProperty(Shape, 'name', { value: 'EventEmitter' });
Object.defineProperty(on, 'name', { value: 'addListener' });

/**
 * `emitter.emit(name, value)` for a hot event, whose listeners the caller has `found` under a fixed name.
 * V8 cannot specialize the lookup in `emit`, which sees every name. A replaced `emit` is still called.
 */
export function emitFound(emitter: EventEmitter, found: Listeners[string], name: string, value: unknown): void {
  if (emitter.emit !== emit || typeof found === 'object') {
    emitter.emit(name, value);
  } else if (found !== undefined) {
    const result = found.call(emitter, value as never);
    if (result !== undefined) captureResult(emitter, result, name, value);
  }
}

export type EventEmitter = Shape;
export const EventEmitter = adoptShape(Emitter, Shape);

Object.assign(Shape.prototype, { _events: undefined, _eventsCount: 0, _maxListeners: undefined });
Object.assign(Shape.prototype, { addListener: on, off: removeListener });
defineHidden(Shape.prototype, { [kCapture]: false });
Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => Shape.prototype[kCapture],
    set(value: unknown) {
      validateBoolean(value, 'EventEmitter.captureRejections');
      Shape.prototype[kCapture] = value;
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(value: unknown) {
      validateNumber(value, 'defaultMaxListeners', 0);
      defaultMaxListeners = value;
    },
  },
});
