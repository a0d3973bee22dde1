// A signal that can still be aborted from elsewhere (by a timer, or by the sources of `any`) is held weakly
// from there, and is pinned only while it has listeners.
import { load } from 'eddy:library';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS } from '../core/errors.ts';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import { validateAbortSignal, validateFunction, validateUint32 } from '../core/validate.ts';
import { queueMicrotask } from '../loop/ticks.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { Event, trusted } from './event.ts';
import {
  addEntry,
  countListeners,
  defineEventHandler,
  dispatchLazily,
  EventTarget,
  isEventTarget,
  kListenersChanged,
  kMaxListeners,
  ONCE,
  QUIET,
  removeEntry,
  UNSTOPPABLE,
} from './target.ts';

/** What a signal from `timeout` or `any` depends on. It outlives the signal, so that the links can be undone. */
class Origin {
  readonly signal: WeakRef<AbortSignal>;
  /** Set while an abort would be noticed, which makes the signal reachable from its sources or its timer. */
  pinned: AbortSignal | undefined = undefined;
  sources: AbortSignal[] = [];
  timer: unknown = undefined;

  constructor(signal: AbortSignal) {
    this.signal = new WeakRef(signal);
    signal[kOrigin] = this;
    collected.register(signal, new WeakRef(this));
  }

  release(): void {
    clearTimeout(this.timer);
    this.pinned = undefined;
    for (const source of this.sources.splice(0)) {
      source[kDependants]?.delete(this);
      updatePin(source);
    }
  }
}

const kReason = Symbol('kReason');
const kOrigin = Symbol('kOrigin');
const kDependants = Symbol('kDependants');
const kPermit = Symbol('permit');

// Its values are weak, since a link leads to listeners, which may well refer to the object being watched.
const collected = new FinalizationRegistry<WeakRef<{ release(): void }>>((link) => link.deref()?.release());
const domException = (message: string, name: string): Error =>
  new (load('events/dom-exception').DOMException)(message, name);
const defaultReason = (): Error => domException('This operation was aborted', 'AbortError');
const abortEvent = (): Event => trusted(new Event('abort'));

export const isAbortSignal = (value: unknown): value is AbortSignal =>
  typeof value === 'object' && value !== null && kReason in value;

function reasonOf(signal: AbortSignal): unknown {
  if (!isAbortSignal(signal)) throw ERR_INVALID_THIS('AbortSignal');
  return signal[kReason];
}

export const createSignal = (): AbortSignal => new AbortSignal(kPermit);

export function abortSignal(signal: AbortSignal, reason: unknown = defaultReason()): void {
  if (signal[kReason] !== undefined) return;
  // Every dependant reads as aborted before any listener runs.
  const affected = [signal];
  for (const origin of signal[kDependants] ?? []) {
    const dependant = origin.signal.deref();
    if (dependant !== undefined && dependant[kReason] === undefined) affected.push(dependant);
  }
  signal[kDependants] = undefined;
  for (const each of affected) {
    each[kReason] = reason;
    each[kOrigin]?.release();
  }
  for (const each of affected) dispatchLazily(each, 'abort', undefined, abortEvent);
}

function expire(origin: Origin): void {
  const signal = origin.signal.deref();
  if (signal) abortSignal(signal, domException('The operation was aborted due to timeout', 'TimeoutError'));
}

function updatePin(signal: AbortSignal): void {
  const origin = signal[kOrigin];
  if (origin === undefined || signal[kReason] !== undefined) return;
  origin.pinned = countListeners(signal, 'abort') > 0 || signal[kDependants]?.size ? signal : undefined;
}

/** A signal that aborts when any of `signals` does. */
export function followSignals(signals: readonly AbortSignal[]): AbortSignal {
  const signal = createSignal();
  const early = signals.find((source) => source.aborted);
  if (early !== undefined) {
    signal[kReason] = early.reason;
    return signal;
  }
  const origin = new Origin(signal);
  for (const source of signals) {
    if (!isAbortSignal(source)) {
      const foreign: AbortSignal = source;
      whileAlive(foreign, signal, (follower) => abortSignal(follower, foreign.reason));
      continue;
    }
    const roots = source[kOrigin]?.sources;
    for (const root of roots?.length ? roots : [source]) {
      root[kDependants] ??= new Set();
      if (!root[kDependants].has(origin)) origin.sources.push(root);
      root[kDependants].add(origin);
      updatePin(root);
    }
  }
  return signal;
}

export class AbortSignal extends EventTarget {
  /** Undefined until aborted: an undefined reason is replaced by the default. */
  declare [kReason]: unknown;
  declare [kOrigin]: Origin | undefined;
  declare [kDependants]: Set<Origin> | undefined;
  declare onabort: ((event: Event) => unknown) | null;

  constructor(permit: unknown = null) {
    if (permit !== kPermit) throw ERR_ILLEGAL_CONSTRUCTOR();
    super();
    this[kMaxListeners] = 0;
    this[kReason] = undefined;
    this[kOrigin] = undefined;
    this[kDependants] = undefined;
  }

  static abort(reason: unknown = defaultReason()): AbortSignal {
    const signal = createSignal();
    signal[kReason] = reason;
    return signal;
  }

  static timeout(delay: number): AbortSignal {
    validateUint32(delay, 'delay');
    const signal = createSignal();
    const origin = new Origin(signal);
    origin.timer = setTimeout(expire, delay, origin).unref();
    return signal;
  }

  static any(signals: Iterable<AbortSignal>): AbortSignal {
    if (typeof signals !== 'object' || typeof signals?.[Symbol.iterator] !== 'function') {
      throw Object.assign(new TypeError('signals cannot be converted to sequence.'), { code: 'ERR_INVALID_ARG_TYPE' });
    }
    const list = [...signals];
    const stray = list.findIndex((signal) => !isAbortSignal(signal));
    if (stray >= 0) {
      throw Object.assign(new TypeError(`signals[${stray}] is not of type AbortSignal.`), {
        code: 'ERR_INVALID_ARG_TYPE',
      });
    }
    return followSignals(list);
  }

  get aborted(): boolean {
    return reasonOf(this) !== undefined;
  }

  get reason(): unknown {
    return reasonOf(this);
  }

  throwIfAborted(): void {
    if (reasonOf(this) !== undefined) throw this[kReason];
  }

  override [kListenersChanged](): void {
    updatePin(this);
  }

  override [kInspect](depth: number, options: InspectDepth): string {
    return inspectFields(this.constructor.name, { aborted: this.aborted }, depth, options);
  }
}

export class AbortController {
  #signal: AbortSignal | undefined;

  get signal(): AbortSignal {
    this.#signal ??= createSignal();
    return this.#signal;
  }

  abort(reason: unknown = undefined): void {
    this.#signal ??= createSignal();
    if (this.#signal[kReason] === undefined) abortSignal(this.#signal, reason);
  }

  [kInspect](depth: number, options: InspectDepth): string {
    return inspectFields(this.constructor.name, { signal: this.signal }, depth, options);
  }
}

webInterface(AbortSignal);
webInterface(AbortController);
defineEventHandler(AbortSignal.prototype, 'abort');

/** Calls `listener` when `signal` aborts, whatever other listeners do. Returns a function that stops listening. */
export function onAbort(signal: AbortSignal, listener: (event: Event) => void, flags = 0): () => void {
  if (isEventTarget(signal)) {
    const entry = addEntry(signal, 'abort', listener, ONCE | UNSTOPPABLE | flags);
    return () => removeEntry(signal, 'abort', entry);
  }
  const polyfill: AbortSignal = signal;
  polyfill.addEventListener('abort', listener, { once: true });
  return () => polyfill.removeEventListener('abort', listener);
}

class WeakListener<T extends object> {
  readonly #owner: WeakRef<T>;
  readonly #stopListening: () => void;

  constructor(signal: AbortSignal, owner: WeakRef<T>, listener: (owner: T) => void) {
    const fire = (): void => {
      const found = this.#owner.deref();
      if (found !== undefined) listener(found);
    };
    this.#owner = owner;
    this.#stopListening = onAbort(signal, fire, QUIET);
  }

  readonly release = (): void => {
    collected.unregister(this);
    this.#stopListening();
  };
}

/** Like `onAbort`, but does not keep `owner` alive, and stops listening once it is collected. */
export function whileAlive<T extends object>(signal: AbortSignal, owner: T, listener: (owner: T) => void): () => void {
  const weak = new WeakListener(signal, new WeakRef(owner), listener);
  collected.register(owner, new WeakRef(weak), weak);
  return weak.release;
}

/** `events.addAbortListener`. */
export function addAbortListener(signal: AbortSignal, listener: (event: Event) => void): Disposable {
  if (signal === undefined) throw ERR_INVALID_ARG_TYPE('signal', 'AbortSignal', signal);
  validateAbortSignal(signal, 'signal');
  validateFunction(listener, 'listener');
  if (!signal.aborted) return { [Symbol.dispose]: onAbort(signal, listener) };
  queueMicrotask(listener as () => void);
  return { [Symbol.dispose]() {} };
}
