import { load } from 'eddy:library';
import { openChannel, type Port } from 'native:port';
import { ERR_INVALID_THIS } from '../core/errors.ts';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { defineHidden, kInspect, webInterface } from '../core/properties.ts';
import { Event } from '../events/event.ts';
import { kCreateEvent, NodeEventTarget } from '../events/node-target.ts';
import { defineEventHandler, dispatch, dispatchLazily, initEventTarget, kListenersChanged } from '../events/target.ts';
import { Endpoint } from './endpoint.ts';
import {
  dataCloneError,
  ERR_CONSTRUCT_CALL_INVALID,
  ERR_CONSTRUCT_CALL_REQUIRED,
  invalidArgument,
  missingArgument,
} from './errors.ts';
import { NO_TRANSFERS, readTransfers } from './parcel.ts';
import { defineTransferable } from './transferable.ts';

/** On a MessagePort and a BroadcastChannel. */
export const kEndpoint = Symbol('endpoint');

/** What came with the message that is being dispatched. */
let transferred = NO_TRANSFERS;

function toEvent(data: unknown, type: string): Event {
  const ports = transferred.length > 0 ? transferred.filter(isMessagePort) : undefined;
  return load('worker/message-event').messageEvent(data, type, ports);
}

function endpointOf(port: MessagePort): Endpoint {
  const endpoint = port?.[kEndpoint];
  if (endpoint === undefined) throw ERR_INVALID_THIS('MessagePort');
  return endpoint;
}

class PortShape extends NodeEventTarget {
  declare [kEndpoint]: Endpoint;
  declare onmessage: ((event: never) => unknown) | null;
  declare onmessageerror: ((event: never) => unknown) | null;

  postMessage(value: unknown, transferList?: unknown): boolean | undefined {
    const endpoint = endpointOf(this);
    if (transferList === undefined) {
      if (arguments.length === 0) throw missingArgument('Not enough arguments to MessagePort.postMessage');
      return endpoint.post(value) || undefined;
    }
    const transfers = readTransfers(transferList);
    if (transfers.includes(this)) throw dataCloneError('Transfer list contains source port');
    const isPeer = (item: unknown): boolean => isMessagePort(item) && endpoint.handle.isPeerOf(item[kEndpoint].handle);
    if (transfers.some(isPeer)) return endpoint.postIntoItself(value, transfers);
    return endpoint.post(value, transfers) || undefined;
  }

  start(): void {
    endpointOf(this).start();
  }

  close(callback?: () => void): void {
    if (typeof callback === 'function') this.once('close', callback);
    endpointOf(this).close();
  }

  ref(): void {
    endpointOf(this).setRef(true);
  }

  unref(): void {
    endpointOf(this).setRef(false);
  }

  hasRef(): boolean {
    return endpointOf(this).hasRef();
  }

  override [kListenersChanged](type: string, count: number): void {
    if (type === 'message') this[kEndpoint].setWanted(count > 0);
  }

  override [kCreateEvent](value: unknown, type: string): Event {
    const isMessage = type === 'message' || type === 'messageerror';
    return isMessage ? toEvent(value, type) : new (load('events/event').CustomEvent)(type, { detail: value });
  }

  override [kInspect](depth: number, options: InspectDepth): string {
    const endpoint = this[kEndpoint];
    const fields = endpoint?.isOpen ? { active: true, refed: endpoint.hasRef() } : { active: false };
    return inspectFields('MessagePort [EventTarget]', fields, depth, options);
  }
}

export type MessagePort = PortShape;

export const MessagePort = function MessagePort(): never {
  throw ERR_CONSTRUCT_CALL_INVALID();
} as unknown as typeof PortShape;

MessagePort.prototype = PortShape.prototype;
Object.setPrototypeOf(MessagePort, NodeEventTarget);
defineHidden(MessagePort.prototype, { constructor: MessagePort });
webInterface(MessagePort);
defineEventHandler(MessagePort.prototype, 'message');
defineEventHandler(MessagePort.prototype, 'messageerror');

export const isMessagePort = (value: unknown): value is MessagePort =>
  value instanceof MessagePort && value[kEndpoint] !== undefined;

export function portOver(handle: Port): MessagePort {
  const port: MessagePort = Object.create(MessagePort.prototype);
  initEventTarget(port);
  const endpoint = new Endpoint(handle, {
    onMessage(value, objects) {
      transferred = objects;
      dispatchLazily(port, 'message', value, toEvent);
      transferred = NO_TRANSFERS;
    },
    onMessageError: (error) => void dispatchLazily(port, 'messageerror', error, toEvent),
    onClose: () => dispatch(port, new Event('close')),
  });
  Object.defineProperty(port, kEndpoint, { value: endpoint });
  endpoint.track(port);
  return port;
}

defineTransferable(MessagePort, 'worker/port', {
  check(port) {
    if (!endpointOf(port).isOpen) throw dataCloneError('MessagePort in transfer list is already detached');
  },
  pack(port) {
    port[kEndpoint].isOpen = false;
    return port[kEndpoint].handle;
  },
  unpack: portOver,
});

export interface MessageChannel {
  port1: MessagePort;
  port2: MessagePort;
}

export const MessageChannel = function MessageChannel(this: MessageChannel): void {
  if (new.target === undefined) throw ERR_CONSTRUCT_CALL_REQUIRED('Cannot call constructor without `new`');
  [this.port1, this.port2] = openChannel().map(portOver);
} as unknown as new () => MessageChannel;

webInterface(MessageChannel);

export function endpointArgument(port: unknown): Endpoint {
  const endpoint: Endpoint | undefined = Object(port)[kEndpoint];
  if (endpoint === undefined) throw invalidArgument('The "port" argument must be a MessagePort instance');
  return endpoint;
}

export function receiveMessageOnPort(port: unknown): { message: unknown } | undefined {
  return endpointArgument(port).take();
}
