// A signal crosses threads only if it was marked to. It stays usable here, and its abort follows over a port.
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { MessageChannel, type MessagePort } from '../worker/port.ts';
import { defineTransferable, kRegistration } from '../worker/transferable.ts';
import { AbortController, type AbortSignal, abortSignal, createSignal, isAbortSignal, onAbort } from './abort.ts';

interface Packed {
  reason?: unknown;
  port?: MessagePort;
}

function pack(signal: AbortSignal, transfer: (part: object) => void): Packed {
  if (signal.aborted) return { reason: signal.reason };
  const { port1, port2 } = new MessageChannel();
  onAbort(signal, () => {
    port1.postMessage(signal.reason);
    port1.close();
  });
  transfer(port2);
  return { port: port2 };
}

function unpack({ reason, port }: Packed): AbortSignal {
  const signal = transferableAbortSignal(createSignal());
  if (port === undefined) abortSignal(signal, reason);
  port?.once('message', (later: unknown) => abortSignal(signal, later));
  port?.unref();
  return signal;
}

// The registration goes on marked instances, not on AbortSignal's prototype.
const Marked = { name: 'AbortSignal', prototype: {} as AbortSignal };
defineTransferable(Marked, 'events/abort-transfer', { pack, unpack });

export function transferableAbortSignal(signal: AbortSignal): AbortSignal {
  if (!isAbortSignal(signal)) throw ERR_INVALID_ARG_TYPE('signal', 'AbortSignal', signal);
  return Object.defineProperty(signal, kRegistration, { value: Reflect.get(Marked.prototype, kRegistration) });
}

export function transferableAbortController(): AbortController {
  const controller = new AbortController();
  transferableAbortSignal(controller.signal);
  return controller;
}
