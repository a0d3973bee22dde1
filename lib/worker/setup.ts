import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';

defineLazy(globalThis, { structuredClone: () => load('worker/clone').structuredClone });
defineLazy(
  globalThis,
  {
    BroadcastChannel: () => load('worker/broadcast').BroadcastChannel,
    MessageChannel: () => load('worker/port').MessageChannel,
    MessageEvent: () => load('worker/message-event').MessageEvent,
    MessagePort: () => load('worker/port').MessagePort,
  },
  false,
);
