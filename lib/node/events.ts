import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import { EventEmitter } from '../events/emitter.ts';
import * as introspect from '../events/introspect.ts';

export default defineLazy(Object.assign(EventEmitter, introspect, { EventEmitter }), {
  once: () => load('events/once').once,
  on: () => load('events/once').on,
  addAbortListener: () => load('events/abort').addAbortListener,
  EventEmitterAsyncResource: () => load('events/async-emitter').EventEmitterAsyncResource,
});
