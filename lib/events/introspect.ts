// The functions of `node:events` that take an emitter or an EventTarget alike.
import { load } from 'eddy:library';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateNumber } from '../core/validate.ts';
import { EventEmitter, type EventName } from './emitter.ts';
import type { EventTarget } from './target.ts';

type Source = EventEmitter | EventTarget;

const answersTo = (source: Source, method: keyof EventEmitter): source is EventEmitter =>
  typeof (source as EventEmitter | undefined)?.[method] === 'function';

function targets(source: unknown, name = 'emitter'): typeof import('./target.ts') {
  const library = load('events/target');
  if (!library.isEventTarget(source)) throw ERR_INVALID_ARG_TYPE(name, ['EventEmitter', 'EventTarget'], source);
  return library;
}

export function getEventListeners(source: Source, name: EventName): unknown[] {
  if (answersTo(source, 'listeners')) return source.listeners(name);
  return targets(source)
    .entriesOf(source, name as string)
    .map(({ callback }) => callback);
}

export function listenerCount(source: Source, name: EventName): number {
  if (answersTo(source, 'listenerCount')) return source.listenerCount(name);
  return targets(source).countListeners(source, name as string);
}

export function getMaxListeners(source: Source): number {
  if (answersTo(source, 'getMaxListeners')) return source.getMaxListeners();
  const key: typeof import('./target.ts').kMaxListeners = targets(source).kMaxListeners;
  return source[key];
}

export function setMaxListeners(limit = EventEmitter.defaultMaxListeners, ...sources: Source[]): void {
  validateNumber(limit, 'setMaxListeners', 0);
  if (sources.length === 0) EventEmitter.defaultMaxListeners = limit;
  for (const source of sources) {
    if (answersTo(source, 'setMaxListeners')) source.setMaxListeners(limit);
    else Reflect.set(source, targets(source, 'eventTargets').kMaxListeners, limit);
  }
}
