import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';

defineLazy(
  globalThis,
  {
    AbortController: () => load('events/abort').AbortController,
    AbortSignal: () => load('events/abort').AbortSignal,
    CustomEvent: () => load('events/event').CustomEvent,
    DOMException: () => load('events/dom-exception').DOMException,
    Event: () => load('events/event').Event,
    EventTarget: () => load('events/target').EventTarget,
    QuotaExceededError: () => load('events/dom-exception').QuotaExceededError,
  },
  false,
);
