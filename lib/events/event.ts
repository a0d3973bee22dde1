import { ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../core/errors.ts';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import { validateObject } from '../core/validate.ts';
import { usage } from '../process/usage.ts';
import type { EventTarget } from './target.ts';

export interface EventInit {
  bubbles?: boolean;
  cancelable?: boolean;
  composed?: boolean;
}

const BUBBLES = 1 << 0;
const CANCELABLE = 1 << 1;
const COMPOSED = 1 << 2;
const CANCELED = 1 << 3;
const PROPAGATION_STOPPED = 1 << 4;
export const STOPPED = 1 << 5;
export const DISPATCHING = 1 << 6;
export const IN_PASSIVE_LISTENER = 1 << 7;
const TRUSTED = 1 << 8;

interface EventState {
  type: string;
  flags: number;
  target: EventTarget | null;
  readonly timeStamp: number;
}

let readState: (value: unknown) => EventState | undefined;

export const isEvent = (value: unknown): value is Event => readState(value) !== undefined;

export function stateOf(event: Event): EventState {
  const state = readState(event);
  if (state === undefined) throw ERR_INVALID_THIS('Event');
  return state;
}

const has = (event: Event, flag: number): boolean => (stateOf(event).flags & flag) !== 0;

/** Marks an event as raised by the runtime itself. */
export function trusted<E extends Event>(event: E): E {
  stateOf(event).flags |= TRUSTED;
  return event;
}

export class Event {
  readonly #state: EventState;

  static {
    readState = (value) => (typeof value === 'object' && value !== null && #state in value ? value.#state : undefined);
  }

  constructor(type: string, init: EventInit | null = null) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    let flags = 0;
    if (init !== null) {
      validateObject(init, 'options');
      flags = (init.bubbles ? BUBBLES : 0) | (init.cancelable ? CANCELABLE : 0) | (init.composed ? COMPOSED : 0);
    }
    this.#state = { type: `${type}`, flags, target: null, timeStamp: usage.uptime() * 1000 };
  }

  initEvent(type: string, bubbles = false, cancelable = false): void {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    if (has(this, DISPATCHING)) return;
    this.#state.type = `${type}`;
    this.#state.flags = (this.#state.flags & COMPOSED) | (bubbles ? BUBBLES : 0) | (cancelable ? CANCELABLE : 0);
  }

  stopImmediatePropagation(): void {
    stateOf(this).flags |= STOPPED | PROPAGATION_STOPPED;
  }

  preventDefault(): void {
    if (has(this, CANCELABLE) && !has(this, IN_PASSIVE_LISTENER)) this.#state.flags |= CANCELED;
  }

  get target(): EventTarget | null {
    return stateOf(this).target;
  }

  get currentTarget(): EventTarget | null {
    return has(this, DISPATCHING) ? this.#state.target : null;
  }

  get srcElement(): EventTarget | null {
    return stateOf(this).target;
  }

  get type(): string {
    return stateOf(this).type;
  }

  get cancelable(): boolean {
    return has(this, CANCELABLE);
  }

  get defaultPrevented(): boolean {
    return has(this, CANCELED);
  }

  get timeStamp(): number {
    return stateOf(this).timeStamp;
  }

  composedPath(): EventTarget[] {
    return has(this, DISPATCHING) ? [this.#state.target as EventTarget] : [];
  }

  get returnValue(): boolean {
    return !has(this, CANCELED);
  }

  get bubbles(): boolean {
    return has(this, BUBBLES);
  }

  get composed(): boolean {
    return has(this, COMPOSED);
  }

  get eventPhase(): number {
    return has(this, DISPATCHING) ? 2 : 0;
  }

  get cancelBubble(): boolean {
    return has(this, PROPAGATION_STOPPED);
  }

  set cancelBubble(value: boolean) {
    stateOf(this).flags |= value ? PROPAGATION_STOPPED : 0;
  }

  stopPropagation(): void {
    stateOf(this).flags |= PROPAGATION_STOPPED;
  }

  get isTrusted(): boolean {
    return has(this, TRUSTED);
  }

  [kInspect](depth: number, options: InspectDepth): string {
    const { type, timeStamp } = stateOf(this);
    const { name } = this.constructor;
    const fields = { type, defaultPrevented: has(this, CANCELED), cancelable: has(this, CANCELABLE), timeStamp };
    return depth < 0 ? name : inspectFields(name, fields, depth, options);
  }
}

export class CustomEvent<T = unknown> extends Event {
  readonly #detail: T | null;

  constructor(type: string, init: (EventInit & { detail?: T }) | null = null) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    super(type, init);
    this.#detail = init?.detail ?? null;
  }

  get detail(): T | null {
    if (!(#detail in Object(this))) throw ERR_INVALID_THIS('CustomEvent');
    return this.#detail;
  }
}

webInterface(Event);
webInterface(CustomEvent);
for (const [value, phase] of ['NONE', 'CAPTURING_PHASE', 'AT_TARGET', 'BUBBLING_PHASE'].entries()) {
  Object.defineProperty(Event, phase, { value, enumerable: true });
}
