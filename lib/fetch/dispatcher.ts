// Sends a request through an undici dispatcher: programs set proxies, certificates and mocks with them.
import { kHasEncoding, kHasFraming } from 'native:response_reader';
import { Buffer } from '../buffer/buffer.ts';
import type { Duplex } from '../stream/duplex.ts';
import { socketError } from './errors.ts';
import { HeaderList } from './header-list.ts';
import { chunksOf } from './upload.ts';
import type { Flow, Receiver, WireRequest } from './wire.ts';

export interface Dispatcher {
  dispatch(options: object, handler: object): unknown;
  readonly isMockActive?: boolean;
}

type Text = string | Buffer;
type Fields = Text[] | Record<string, Text | Text[] | undefined>;

const toText = (text: Text): string => (typeof text === 'string' ? text : text.toString('latin1'));

function toList(fields: Fields): HeaderList {
  if (Array.isArray(fields)) return HeaderList.fromPairs(fields.map(toText));
  const pairs = Object.entries(fields).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => [name, toText(value)]),
  );
  return HeaderList.fromPairs(pairs);
}

/** Answers to both of undici's handler interfaces: the one with a controller, and the one from before version 7. */
class Handler implements Flow {
  readonly #receiver: Receiver;
  #flow: Flow | undefined;
  #aborted: [reason: unknown] | undefined;
  #isPaused = false;
  #isOver = false;

  constructor(receiver: Receiver) {
    this.#receiver = receiver;
  }

  pause(): void {
    this.#isPaused = true;
    this.#flow?.pause();
  }

  resume(): void {
    this.#isPaused = false;
    if (!this.#isOver) this.#flow?.resume();
  }

  abort(reason: unknown): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#aborted = [reason];
    this.#flow?.abort(reason);
  }

  /** A plain object of closures, since interceptors copy and wrap handlers. */
  callbacks(): object {
    const receiver = this.#receiver;
    const onStart = (flow: Flow): void => {
      this.#flow = flow;
      if (this.#aborted !== undefined) flow.abort(this.#aborted[0]);
    };
    const onHead = (status: number, fields: Fields, statusText = ''): void => {
      if (this.#isOver || (status < 200 && status !== 101)) return;
      const headers = toList(fields);
      const isFramed = (headers.get('content-length') ?? headers.get('transfer-encoding')) !== undefined;
      receiver.onHead(status, statusText, headers, kHasEncoding | (isFramed ? kHasFraming : 0));
    };
    // A copy, since the receiver may detach what it is given.
    const onData = (chunk: Text): void =>
      void (this.#isOver || receiver.onData(new Uint8Array(typeof chunk === 'string' ? Buffer.from(chunk) : chunk)));
    const conclude = (tell: () => void): void => {
      if (this.#isOver) return;
      this.#isOver = true;
      tell();
    };
    const onEnd = (): void => conclude(() => receiver.onEnd());
    const onError = (error: unknown): void => conclude(() => receiver.onError(error));
    const onUpgrade = (status: number, fields: Fields, socket: Duplex): void => {
      onHead(status, fields);
      if (this.#isOver || receiver.onUpgrade === undefined) socket.destroy();
      conclude(() => (receiver.onUpgrade ? receiver.onUpgrade(socket) : receiver.onError(socketError('bad upgrade'))));
    };
    return {
      onRequestStart: onStart,
      onResponseStart: (_: Flow, status: number, fields: Fields, statusText?: string) =>
        onHead(status, fields, statusText),
      onResponseData: (_: Flow, chunk: Text) => onData(chunk),
      onResponseEnd: onEnd,
      onResponseError: (_: Flow, error: unknown) => onError(error),
      onRequestUpgrade: (_: Flow, status: number, fields: Fields, socket: Duplex) => onUpgrade(status, fields, socket),

      onConnect: (abort: Flow['abort']) => onStart({ abort, pause() {}, resume() {} }),
      onHeaders: (status: number, fields: Fields, resume: () => void, statusText?: string) => {
        if (this.#flow !== undefined) this.#flow.resume = resume;
        onHead(status, fields, statusText);
        return true;
      },
      onData: (chunk: Text) => {
        onData(chunk);
        return !this.#isPaused;
      },
      onComplete: onEnd,
      onError,
      onUpgrade,
    };
  }
}

export function dispatch(dispatcher: Dispatcher, request: WireRequest, receiver: Receiver): Flow {
  const { url, method, body, length, upgrade } = request;
  const headers: Record<string, string> = {};
  for (let i = 0; i < request.headers.length; i += 2) {
    Object.defineProperty(headers, request.headers[i], {
      value: request.headers[i + 1],
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
  if (length !== undefined) headers['content-length'] = `${length}`;
  if (request.closesConnection && method !== 'HEAD') headers.connection = 'close';
  const isStreamed = typeof body === 'object' && !ArrayBuffer.isView(body);
  const handler = new Handler(receiver);
  const options = {
    origin: url.origin,
    path: url.pathname + url.search,
    method,
    headers,
    body: isStreamed ? chunksOf(body) : (body ?? null),
    maxRedirections: 0,
    upgrade,
  };
  // In a microtask, so that the caller holds the flow before a mock answers.
  Promise.resolve()
    .then(() => void dispatcher.dispatch(options, handler.callbacks()))
    .catch((error) => receiver.onError(error));
  return handler;
}
