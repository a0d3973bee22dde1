// moveMessagePortToContext. Code in the context must not reach an object of this one, so it gets a port
// made of its own objects, which drives the endpoint through a closure.
import type { Port } from 'native:port';
import { defineError } from '../core/errors.ts';
import vm from '../node/vm.ts';
import { Endpoint } from './endpoint.ts';
import { ERR_CLOSED_MESSAGE_PORT, invalidArgument } from './errors.ts';
import { clone, readTransfers } from './parcel.ts';
import { endpointArgument, isMessagePort, kEndpoint } from './port.ts';

type Command = 'postMessage' | 'start' | 'close' | 'ref' | 'unref' | 'hasRef';
type Driver = (command: Command, value: unknown, transferList: unknown) => unknown;
type Problem = { name: string; message: string; code?: unknown };

const ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE = defineError(
  'ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE',
  Error,
  'A message object could not be deserialized successfully in the target vm.Context',
);

/** Its text is evaluated in the context, so it may use nothing from this file. */
function makeFace(drive: Driver, commands: Command[]) {
  class DOMException extends Error {}
  class MessagePort {}
  const toError = ({ name, message, code }: Problem): Error =>
    Object.assign(new (name === 'DataCloneError' ? DOMException : Error)(message), { name, code });
  for (const command of commands) {
    Reflect.set(MessagePort.prototype, command, (value: unknown, transferList: unknown) => {
      try {
        return drive(command, value, transferList);
      } catch (error) {
        throw error instanceof Object ? error : toError(error as Problem);
      }
    });
  }
  const port = new MessagePort();
  function emit(type: string, data: unknown, ports: readonly unknown[]): void {
    const handler: unknown = Reflect.get(port, `on${type}`);
    if (typeof handler === 'function') handler.call(port, { type, data, ports: [...ports], target: port });
  }
  return { port, emit, toError };
}

function portIn(context: object, endpoint: Endpoint): object {
  const make = vm.runInContext(`(${makeFace})`, context) as typeof makeFace;
  const drive: Driver = (command, value, transferList) => {
    if (command === 'postMessage') moved.post(value, readTransfers(transferList));
    else if (command === 'start' || command === 'close') moved[command]();
    else if (command !== 'hasRef') moved.setRef(command === 'ref');
    return command === 'hasRef' ? moved.hasRef() : undefined;
  };
  const { port, emit, toError } = make(drive, ['postMessage', 'start', 'close', 'ref', 'unref', 'hasRef']);
  endpoint.isOpen = false;
  const moved: Endpoint = new Endpoint(clone(endpoint.handle) as Port, {
    onMessage: (value, ports) => emit('message', value, ports),
    onMessageError: (error) => emit('messageerror', toError(error as Problem), []),
  });
  moved.place = {
    anchor: port,
    adopt(instance) {
      if (isMessagePort(instance)) return portIn(context, instance[kEndpoint]);
      throw ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE();
    },
  };
  return port;
}

export function moveMessagePortToContext(port: unknown, context: object): object {
  const endpoint = endpointArgument(port);
  if (!endpoint.isOpen) throw ERR_CLOSED_MESSAGE_PORT();
  if (Object(context) !== context || !vm.isContext(context)) throw invalidArgument('Invalid context argument');
  return portIn(context, endpoint);
}
