import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { defineLazy } from '../core/properties.ts';
import { onStart } from '../core/startup.ts';

defineLazy(
  globalThis,
  {
    CloseEvent: () => load('websocket/events').CloseEvent,
    ErrorEvent: () => load('websocket/events').ErrorEvent,
    WebSocket: () => load('websocket/websocket').WebSocket,
  },
  false,
);

onStart(() => {
  if (!hasOption('--no-experimental-websocket')) return;
  for (const name of ['WebSocket', 'CloseEvent']) Reflect.deleteProperty(globalThis, name);
});
