import { load } from 'eddy:library';
import { webInterface } from '../core/properties.ts';
import { Event, type EventInit } from '../events/event.ts';
import type { MessagePort } from './port.ts';

export interface MessageEventInit extends EventInit {
  data?: unknown;
  origin?: string;
  lastEventId?: string;
  source?: MessagePort | null;
  ports?: Iterable<MessagePort>;
}

const NO_PORTS: readonly MessagePort[] = Object.freeze([]);

const show = (value: unknown): string => load('util/inspect').inspect(value);
const refuse = (problem: string): Error => new TypeError(`MessageEvent constructor: ${problem}.`);

function toPort(value: unknown, name: string): MessagePort {
  if (load('worker/port').isMessagePort(value)) return value;
  throw refuse(`Expected eventInitDict.${name} ("${show(value)}") to be an instance of MessagePort`);
}

function toPorts(value: Iterable<unknown>): readonly MessagePort[] {
  if (Object(value) !== value || !value[Symbol.iterator]) {
    throw refuse(`eventInitDict.ports (${show(value)}) is not iterable`);
  }
  return Object.freeze(Array.from(value, (port, index) => toPort(port, `ports[${index}]`)));
}

let setData: (event: MessageEvent, data: unknown) => void;

export class MessageEvent extends Event {
  #data: unknown = null;
  #origin = '';
  #lastEventId = '';
  #source: MessagePort | null = null;
  #ports = NO_PORTS;

  static {
    setData = (event, data) => {
      event.#data = data;
    };
  }

  constructor(type: string, init: MessageEventInit | null = null) {
    if (arguments.length === 0) throw refuse('1 argument required, but 0 found');
    super(type, init);
    if (init !== null) this.#fill(init);
  }

  #fill({ data = null, origin = '', lastEventId = '', source = null, ports }: MessageEventInit): void {
    this.#data = data;
    this.#origin = `${origin}`.toWellFormed();
    this.#lastEventId = `${lastEventId}`;
    this.#source = source === null ? null : toPort(source, 'source');
    this.#ports = ports === undefined ? NO_PORTS : toPorts(ports);
  }

  get data(): unknown {
    return this.#data;
  }

  get origin(): string {
    return this.#origin;
  }

  get lastEventId(): string {
    return this.#lastEventId;
  }

  get source(): MessagePort | null {
    return this.#source;
  }

  get ports(): readonly MessagePort[] {
    return this.#ports;
  }

  initMessageEvent(type: string, bubbles = false, cancelable = false, ...rest: unknown[]): void {
    this.initEvent(type, bubbles, cancelable);
    const [data, origin, lastEventId, source, ports] = rest;
    this.#fill({ data, origin, lastEventId, source, ports } as MessageEventInit);
  }
}

webInterface(MessageEvent);

/** Unlike the constructor, this keeps `undefined` as the data. */
export function messageEvent(data: unknown, type: string, ports?: MessagePort[]): MessageEvent {
  const event = new MessageEvent(type, ports === undefined ? null : { ports });
  setData(event, data);
  return event;
}
