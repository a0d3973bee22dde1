import { Buffer } from '../buffer/buffer.ts';
import { webInterface } from '../core/properties.ts';
import { AbortController } from '../events/abort.ts';
import { DOMException } from '../events/dom-exception.ts';
import { Event, trusted } from '../events/event.ts';
import { defineEventHandler, dispatch, EventTarget } from '../events/target.ts';
import { clearTimeout, setTimeout, TIMEOUT_MAX, type Timeout } from '../loop/timers.ts';
import { URL } from '../url/url.ts';
import { TextDecoderStream } from '../webstreams/text.ts';
import { MessageEvent } from '../worker/message-event.ts';
import type { Dispatcher } from './dispatcher.ts';
import { EventStreamParser } from './event-stream.ts';
import { fetch } from './fetch.ts';
import { requireArguments } from './idl.ts';
import { mediaTypeOf } from './media-type.ts';

interface EventSourceInit {
  withCredentials?: boolean;
  dispatcher?: Dispatcher;
}

const STATES = { CONNECTING: 0, OPEN: 1, CLOSED: 2 };
const { CONNECTING, OPEN, CLOSED } = STATES;

export class EventSource extends EventTarget {
  readonly #url: URL;
  readonly #init: EventSourceInit;
  readonly #parser = new EventStreamParser();
  readonly #controller = new AbortController();
  #state = CONNECTING;
  #timer: Timeout | undefined;

  constructor(url: unknown, init: EventSourceInit | null = null) {
    requireArguments(arguments.length, 1, 'EventSource constructor');
    super();
    const parsed = URL.parse(url);
    if (parsed === null) throw new DOMException('Invalid URL', 'SyntaxError');
    this.#url = parsed;
    this.#init = { withCredentials: Boolean(init?.withCredentials), dispatcher: init?.dispatcher };
    this.#connect();
  }

  get url(): string {
    return this.#url.href;
  }

  get readyState(): number {
    return this.#state;
  }

  get withCredentials(): boolean {
    return this.#init.withCredentials === true;
  }

  close(): void {
    this.#state = CLOSED;
    clearTimeout(this.#timer);
    this.#controller.abort();
  }

  async #connect(): Promise<void> {
    // A network error is worth another try.
    const mayRetry = await this.#receive().catch(() => true);
    if (this.#state === CLOSED) return;
    if (mayRetry) {
      this.#state = CONNECTING;
      this.#timer = setTimeout(() => this.#connect(), Math.min(this.#parser.retry, TIMEOUT_MAX));
    } else {
      this.close();
    }
    dispatch(this, trusted(new Event('error')));
  }

  /** Resolves when the response ends: to false if it was no event stream. */
  async #receive(): Promise<boolean> {
    const parser = this.#parser;
    const headers = [['accept', 'text/event-stream']];
    if (parser.lastEventId !== '') headers.push(['last-event-id', Buffer.from(parser.lastEventId).toString('latin1')]);
    const { signal } = this.#controller;
    const response = await fetch(this.#url, { headers, signal, cache: 'no-store', dispatcher: this.#init.dispatcher });
    const { essence } = mediaTypeOf(response.headers.get('content-type') ?? undefined) ?? {};
    if (signal.aborted || response.status !== 200 || essence !== 'text/event-stream' || response.body === null)
      return false;
    this.#state = OPEN;
    dispatch(this, trusted(new Event('open')));
    const { origin } = new URL(response.url);
    parser.reset();
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      for (const { type, data } of parser.feed(text as string)) {
        if (!signal.aborted)
          dispatch(this, trusted(new MessageEvent(type, { data, origin, lastEventId: parser.lastEventId })));
      }
    }
    return true;
  }
}

webInterface(EventSource);
for (const name of ['open', 'message', 'error']) defineEventHandler(EventSource.prototype, name);
for (const [name, value] of Object.entries(STATES)) {
  for (const holder of [EventSource, EventSource.prototype])
    Object.defineProperty(holder, name, { value, enumerable: true });
}
