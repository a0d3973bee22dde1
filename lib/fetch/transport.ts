import { load } from 'eddy:library';
import type { Dispatcher } from './dispatcher.ts';
import { send } from './pool.ts';
import type { Flow, Receiver, WireRequest } from './wire.ts';

// Where undici's `setGlobalDispatcher` puts one: from version 8, and before it.
const kDispatcher = Symbol.for('undici.globalDispatcher.2');
const kOlderDispatcher = Symbol.for('undici.globalDispatcher.1');
const globals = globalThis as unknown as Record<symbol, Dispatcher | undefined>;

/** Sends a request through the dispatcher that the program chose, or else on Eddy's own connections. */
export function transport(request: WireRequest, chosen: Dispatcher | undefined, receiver: Receiver): Flow {
  const dispatcher = chosen ?? globals[kDispatcher] ?? globals[kOlderDispatcher];
  return dispatcher === undefined
    ? send(request, receiver)
    : load('fetch/dispatcher').dispatch(dispatcher, request, receiver);
}
