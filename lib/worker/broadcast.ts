import { openNamed } from 'native:port';
import { ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../core/errors.ts';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import { DOMException } from '../events/dom-exception.ts';
import { defineEventHandler, dispatch, EventTarget } from '../events/target.ts';
import { Endpoint } from './endpoint.ts';
import { messageEvent } from './message-event.ts';
import { kEndpoint } from './port.ts';
import { defineUncloneable } from './transferable.ts';

export class BroadcastChannel extends EventTarget {
  declare readonly [kEndpoint]: Endpoint;
  readonly #name: string;

  static #endpointOf(channel: BroadcastChannel): Endpoint {
    if (!(#name in Object(channel))) throw ERR_INVALID_THIS('BroadcastChannel');
    return channel[kEndpoint];
  }

  constructor(name: string) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('name');
    super();
    this.#name = `${name}`;
    const emit = (type: string) => (value: unknown) => endpoint.isOpen && dispatch(this, messageEvent(value, type));
    const receiver = { onMessage: emit('message'), onMessageError: emit('messageerror') };
    const endpoint: Endpoint = new Endpoint(openNamed(`broadcast ${this.#name}`), receiver);
    Object.defineProperty(this, kEndpoint, { value: endpoint });
    endpoint.track().start().setRef(true);
  }

  get name(): string {
    BroadcastChannel.#endpointOf(this);
    return this.#name;
  }

  close(): void {
    BroadcastChannel.#endpointOf(this).close();
  }

  postMessage(message: unknown): void {
    const endpoint = BroadcastChannel.#endpointOf(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('message');
    if (!endpoint.isOpen) throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    endpoint.post(message);
  }

  ref(): this {
    BroadcastChannel.#endpointOf(this).setRef(true);
    return this;
  }

  unref(): this {
    BroadcastChannel.#endpointOf(this).setRef(false);
    return this;
  }

  override [kInspect](depth: number, options: InspectDepth): string {
    const active = BroadcastChannel.#endpointOf(this).isOpen;
    return depth < 0
      ? 'BroadcastChannel'
      : inspectFields('BroadcastChannel', { name: this.#name, active }, depth, options);
  }
}

webInterface(BroadcastChannel);
defineUncloneable(BroadcastChannel);
defineEventHandler(BroadcastChannel.prototype, 'message');
defineEventHandler(BroadcastChannel.prototype, 'messageerror');
