// A signal from `any` is known to its sources only while it has listeners. Without any, it looks at them when it is
// asked, so a long-lived source holds nothing for the many short-lived signals that follow it.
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

/** The timer of a signal from `timeout`, which holds the signal only while an abort would be noticed. */
class Deadline {
  pinned: AbortSignal | undefined = undefined;
  readonly #signal: WeakRef<AbortSignal>;
  readonly #timer: unknown;

  constructor(signal: AbortSignal, delay: number) {
    this.#signal = new WeakRef(signal);
    this.#timer = setTimeout(Deadline.#expire, delay, this).unref();
    collected.register(signal, new WeakRef(this));
  }

  static #expire(deadline: Deadline): void {
    const signal = deadline.#signal.deref();
    if (signal) abortSignal(signal, domException('The operation was aborted due to timeout', 'TimeoutError'));
  }

  release(): void {
    clearTimeout(this.#timer);
  }
}

const kReason = Symbol('kReason');
const kOrder = Symbol('kOrder');
const kSources = Symbol('kSources');
const kDeadline = Symbol('kDeadline');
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

/** Counts signals made and aborted, to order them. */
let clock = 0;

function settle(signal: AbortSignal, reason: unknown): void {
  for (const source of signal[kSources] ?? []) follow(source, signal, false);
  signal[kReason] = reason;
  signal[kSources] = undefined;
}

function reasonOf(signal: AbortSignal): unknown {
  if (!isAbortSignal(signal)) throw ERR_INVALID_THIS('AbortSignal');
  const sources = signal[kSources];
  if (sources === undefined) return signal[kReason];
  let first: AbortSignal | undefined;
  for (const source of sources) {
    if (source[kReason] !== undefined && (first === undefined || source[kOrder] < first[kOrder])) first = source;
  }
  if (first !== undefined) settle(signal, first[kReason]);
  return signal[kReason];
}

export const createSignal = (): AbortSignal => new AbortSignal(kPermit);

export function abortSignal(signal: AbortSignal, reason: unknown = defaultReason()): void {
  if (reasonOf(signal) !== undefined) return;
  const dependants = [...(signal[kDependants] ?? [])].sort((a, b) => a[kOrder] - b[kOrder]);
  signal[kOrder] = ++clock;
  // Every dependant reads as aborted before any listener runs.
  for (const each of [signal, ...dependants]) settle(each, reason);
  for (const each of [signal, ...dependants]) dispatchLazily(each, 'abort', undefined, abortEvent);
}

function updatePin(signal: AbortSignal): void {
  const deadline = signal[kDeadline];
  if (deadline === undefined) return;
  deadline.pinned = countListeners(signal, 'abort') > 0 || signal[kDependants]?.size ? signal : undefined;
}

function follow(source: AbortSignal, dependant: AbortSignal, isListening: boolean): void {
  if (isListening) source[kDependants] ??= new Set();
  if (isListening) source[kDependants]?.add(dependant);
  else source[kDependants]?.delete(dependant);
  updatePin(source);
}

/** One of ours that aborts with a polyfill's signal. */
function adoptForeign(foreign: AbortSignal): AbortSignal {
  const signal = createSignal();
  onAbort(foreign, () => abortSignal(signal, foreign.reason));
  return signal;
}

/** A signal that aborts when any of `signals` does. */
export function followSignals(signals: readonly AbortSignal[]): AbortSignal {
  const signal = createSignal();
  const sources: AbortSignal[] = [];
  for (const given of signals) {
    if (given.aborted) return AbortSignal.abort(given.reason);
    const source = isAbortSignal(given) ? given : adoptForeign(given);
    for (const root of source[kSources] ?? [source]) sources.push(root);
  }
  signal[kSources] = sources.length > signals.length ? [...new Set(sources)] : sources;
  signal[kOrder] = ++clock;
  return signal;
}

export class AbortSignal extends EventTarget {
  /** Undefined until aborted: an undefined reason is replaced by the default. */
  declare [kReason]: unknown;
  /** When it was aborted; or, for a signal from `any`, when it was made. */
  declare [kOrder]: number;
  /** Never themselves from `any`. */
  declare [kSources]: AbortSignal[] | undefined;
  declare [kDeadline]: Deadline | undefined;
  declare [kDependants]: Set<AbortSignal> | undefined;
  declare onabort: ((event: Event) => unknown) | null;

  constructor(permit: unknown = null) {
    if (permit !== kPermit) throw ERR_ILLEGAL_CONSTRUCTOR();
    super();
    this[kMaxListeners] = 0;
    this[kReason] = undefined;
    this[kOrder] = 0;
    this[kSources] = undefined;
    this[kDeadline] = undefined;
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
    signal[kDeadline] = new Deadline(signal, delay);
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

  override [kListenersChanged](type: string, count: number): void {
    if (type !== 'abort' || count > 1 || reasonOf(this) !== undefined) return;
    for (const source of this[kSources] ?? []) follow(source, this, count > 0);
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
export function onAbort(signal: AbortSignal, listener: (event: Event) => void, isQuiet = false): () => void {
  if (isEventTarget(signal)) {
    const entry = addEntry(signal, 'abort', listener, ONCE | UNSTOPPABLE | (isQuiet ? QUIET : 0));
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
    this.#stopListening = onAbort(signal, fire, true);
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
