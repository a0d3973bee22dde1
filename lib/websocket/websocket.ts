import { type Blob, blobContent, blobOver, isBlob } from '../buffer/blob.ts';
import { Buffer } from '../buffer/buffer.ts';
import { bytesOf } from '../buffer/kinds.ts';
import { webInterface } from '../core/properties.ts';
import { channel } from '../diagnostics/channel.ts';
import { DOMException } from '../events/dom-exception.ts';
import { Event, trusted } from '../events/event.ts';
import { defineEventHandler, dispatch, EventTarget } from '../events/target.ts';
import { basicCredentials } from '../fetch/credentials.ts';
import type { Dispatcher } from '../fetch/dispatcher.ts';
import { isToken } from '../fetch/header-list.ts';
import { requireArguments } from '../fetch/idl.ts';
import { parseUrl, type RequestState, readRequest } from '../fetch/request.ts';
import type { Flow } from '../fetch/wire.ts';
import { setImmediate } from '../loop/immediates.ts';
import type { URL } from '../url/url.ts';
import { isAnyArrayBuffer } from '../util/types.ts';
import { MessageEvent } from '../worker/message-event.ts';
import { defineUncloneable } from '../worker/transferable.ts';
import { CloseEvent, ErrorEvent } from './events.ts';
import { type Agreement, shakeHands } from './handshake.ts';
import { ABNORMAL_CLOSURE, Session } from './session.ts';

interface WebSocketInit {
  protocols?: string | Iterable<string>;
  headers?: unknown;
  dispatcher?: Dispatcher;
}

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const { CONNECTING, OPEN, CLOSING, CLOSED } = STATES;
const LONGEST_REASON = 123;

const channels = {
  open: channel('undici:websocket:open'),
  close: channel('undici:websocket:close'),
  error: channel('undici:websocket:socket_error'),
  ping: channel('undici:websocket:ping'),
  pong: channel('undici:websocket:pong'),
};

const syntaxError = (message: string): Error => new DOMException(message, 'SyntaxError');

function toSocketUrl(text: string): URL {
  let url: URL;
  try {
    url = parseUrl(text);
  } catch {
    throw syntaxError('Invalid URL');
  }
  url.protocol = url.protocol.replace(/^http/, 'ws');
  if (url.protocol !== 'ws:' && url.protocol !== 'wss:') throw syntaxError('expected a ws: or wss: url');
  if (url.href.includes('#')) throw syntaxError('hash');
  return url;
}

function toProtocols(given: WebSocketInit['protocols'] = []): string[] {
  const protocols = typeof given === 'object' && given !== null ? Array.from(given, String) : [`${given}`];
  const isDistinct = new Set(protocols.map((name) => name.toLowerCase())).size === protocols.length;
  if (!isDistinct || !protocols.every(isToken)) throw syntaxError('Invalid Sec-WebSocket-Protocol value');
  return protocols;
}

function openingRequest(url: URL, { headers, dispatcher }: WebSocketInit): RequestState {
  const address = url.origin.replace(/^ws/, 'http') + url.pathname + url.search;
  const request = readRequest(address, { headers: headers ?? undefined, dispatcher, cache: 'no-store' });
  const credentials = basicCredentials(url);
  if (credentials !== undefined) request.headers.setIfAbsent('authorization', credentials);
  return request;
}

export class WebSocket extends EventTarget {
  readonly #url: URL;
  #state = CONNECTING;
  #binaryType: 'blob' | 'arraybuffer' = 'blob';
  #handshake: Flow | undefined;
  #agreement: Agreement | undefined;
  #session: Session | undefined;

  constructor(url: unknown, second: WebSocketInit | WebSocketInit['protocols'] = []) {
    requireArguments(arguments.length, 1, 'WebSocket constructor');
    super();
    const isInit = typeof second === 'object' && second !== null && !(Symbol.iterator in second);
    const init = (isInit ? second : { protocols: second ?? [] }) as WebSocketInit;
    this.#url = toSocketUrl(`${url}`);
    const protocols = toProtocols(init.protocols);
    const request = openingRequest(this.#url, init);
    const fail = (error: unknown): void => this.#failToOpen(error);
    try {
      this.#handshake = shakeHands(request, protocols, (agreement) => this.#open(agreement), fail);
    } catch (error) {
      fail(error);
    }
  }

  get url(): string {
    return this.#url.href;
  }

  get readyState(): number {
    return this.#state;
  }

  get bufferedAmount(): number {
    return this.#session?.bufferedAmount ?? 0;
  }

  get extensions(): string {
    return this.#agreement?.extensions ?? '';
  }

  get protocol(): string {
    return this.#agreement?.protocol ?? '';
  }

  get binaryType(): string {
    return this.#binaryType;
  }

  set binaryType(type: string) {
    this.#binaryType = type === 'arraybuffer' ? type : 'blob';
  }

  send(data: string | ArrayBufferLike | ArrayBufferView | Blob): void {
    requireArguments(arguments.length, 1, 'WebSocket.send');
    if (this.#state === CONNECTING) throw new DOMException('Sent before connected.', 'InvalidStateError');
    const session = this.#state === OPEN ? this.#session : undefined;
    if (typeof data !== 'string' && (ArrayBuffer.isView(data) || isAnyArrayBuffer(data))) {
      session?.send(bytesOf(data), data.byteLength);
    } else if (isBlob(data)) {
      session?.send(blobContent(data), data.size);
    } else {
      const text = `${data}`;
      session?.send(text, Buffer.byteLength(text));
    }
  }

  close(givenCode: number | undefined = undefined, givenReason: string | undefined = undefined): void {
    const code = givenCode === undefined ? undefined : Math.round(Number(givenCode));
    const reason = givenReason === undefined ? '' : `${givenReason}`;
    if (code !== undefined && code !== 1000 && !(code >= 3000 && code <= 4999))
      throw new DOMException('invalid code', 'InvalidAccessError');
    const size = Buffer.byteLength(reason);
    if (size > LONGEST_REASON) throw syntaxError(`Reason must be less than ${LONGEST_REASON} bytes; received ${size}`);
    if (this.#state === OPEN) {
      this.#session?.close(code ?? (reason === '' ? undefined : 1000), reason);
    } else if (this.#state === CONNECTING) {
      const error = new Error('Connection was closed before it was established.');
      this.#state = CLOSING;
      this.#handshake?.abort(error);
      this.#failToOpen(error);
    }
  }

  /** Later, since the program may not have had the chance to listen yet. */
  #failToOpen(error: unknown): void {
    setImmediate(() => this.#onClosed(ABNORMAL_CLOSURE, '', error));
  }

  #open(agreement: Agreement): void {
    const { socket, protocol, extensions, headers } = agreement;
    const { origin } = this.#url;
    this.#agreement = agreement;
    this.#state = OPEN;
    this.#session = new Session(socket, extensions !== '', {
      onMessage: (payload) => {
        if (this.#state !== OPEN) return;
        const data =
          typeof payload === 'string' || this.#binaryType === 'arraybuffer'
            ? payload
            : blobOver([new Uint8Array(payload)]);
        dispatch(this, trusted(new MessageEvent('message', { data, origin })));
      },
      onControl: (kind, payload) => channels[kind].publish({ payload, websocket: this }),
      onClosing: () => {
        this.#state = CLOSING;
      },
      onClosed: (code, reason, error) => this.#onClosed(code, reason, error),
    });
    dispatch(this, trusted(new Event('open')));
    if (!channels.open.hasSubscribers) return;
    const handshakeResponse = {
      status: 101,
      statusText: 'Switching Protocols',
      headers: Object.fromEntries(headers.sorted()),
    };
    const address: unknown = Reflect.get(socket, 'address')?.call(socket);
    channels.open.publish({ address, protocol, extensions, websocket: this, handshakeResponse });
  }

  #onClosed(code: number, reason: string, cause: unknown): void {
    if (this.#state === CLOSED) return;
    this.#state = CLOSED;
    if (cause !== undefined) {
      const error = new TypeError((cause as Error).message, { cause });
      channels.error.publish(cause);
      dispatch(this, trusted(new ErrorEvent('error', { error, message: error.message })));
    }
    dispatch(this, trusted(new CloseEvent('close', { wasClean: cause === undefined, code, reason })));
    channels.close.publish({ websocket: this, code, reason });
  }
}

webInterface(WebSocket);
defineUncloneable(WebSocket);
for (const name of ['open', 'error', 'close', 'message']) defineEventHandler(WebSocket.prototype, name);
for (const [name, value] of Object.entries(STATES)) {
  for (const holder of [WebSocket, WebSocket.prototype])
    Object.defineProperty(holder, name, { value, enumerable: true });
}
