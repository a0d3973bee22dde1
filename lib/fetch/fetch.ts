// One call to `fetch`: its redirects, its abort, and the way from the response's head to its body.
import { load } from 'eddy:library';
import { kHasEncoding, kHasFraming } from 'native:response_reader';
import type { AbortSignal } from '../events/abort.ts';
import { Body } from './body.ts';
import { fetchFailed, socketError, terminated } from './errors.ts';
import type { HeaderList } from './header-list.ts';
import { Incoming } from './incoming.ts';
import { prepare } from './prepare.ts';
import { type RequestInit, type RequestState, readRequest } from './request.ts';
import { hasNoBody, isRedirectStatus, type Response, type ResponseState, responseOver } from './response.ts';
import { transport } from './transport.ts';
import type { ByteReceiver, Flow, Receiver } from './wire.ts';

/** Frees the connection of a body that is held back and that nobody can read any more. */
const abandoned = new FinalizationRegistry<Incoming>((incoming) => {
  if (incoming.isUnclaimed) incoming.flow.abort(new Error('The response was garbage collected'));
});

/** One request on the wire. */
class Hop implements Receiver, Flow {
  flow: Flow | undefined = undefined;
  /** Undefined while the body is of no interest. */
  target: ByteReceiver | undefined = undefined;
  isOver = false;
  readonly #fetch: Fetch;
  #hasHead = false;

  constructor(fetch: Fetch) {
    this.#fetch = fetch;
  }

  onHead(status: number, statusText: string, headers: HeaderList, hints: number): void {
    this.#hasHead = true;
    this.#fetch.onHead(this, status, statusText, headers, hints);
  }

  onData(bytes: Uint8Array): void {
    this.target?.onData(bytes);
  }

  onEnd(): void {
    this.isOver = true;
    this.#fetch.onOver(this);
    this.target?.onEnd();
  }

  onError(error: unknown): void {
    this.#fetch.onOver(this);
    if (this.#hasHead) this.target?.onError(terminated(error));
    else this.#fetch.fail(fetchFailed(error));
  }

  pause(): void {
    this.flow?.pause();
    this.#fetch.onHeldBack();
  }

  resume(): void {
    this.flow?.resume();
  }

  abort(reason: unknown): void {
    this.#fetch.onOver(this);
    this.flow?.abort(reason);
  }
}

class Fetch {
  readonly #request: RequestState;
  /** Undefined once settled, so that the response can be collected. */
  #outcome: PromiseWithResolvers<Response> | undefined;
  #hop: Hop | undefined = undefined;
  #redirects = 0;
  #isCrossOrigin = false;
  #incoming: Incoming | undefined = undefined;
  #body: Body | undefined = undefined;
  #stopHearingAbort: (() => void) | undefined = undefined;

  constructor(request: RequestState, outcome: PromiseWithResolvers<Response>) {
    this.#request = request;
    this.#outcome = outcome;
    const { signal } = request;
    if (signal?.aborted) {
      this.#abort(signal);
      return;
    }
    if (signal !== undefined)
      this.#stopHearingAbort = load('events/abort').onAbort(signal, () => this.#abort(signal), true);
    this.#trySend();
  }

  /** The network's part is over. What is left of the body looks at the signal itself. */
  onOver(hop: Hop): void {
    if (hop.target !== undefined) this.#stopHearingAbort?.();
  }

  fail(error: unknown): void {
    this.#stopHearingAbort?.();
    this.#outcome?.reject(error);
    this.#outcome = undefined;
    this.#hop?.abort(error);
  }

  onHead(hop: Hop, status: number, statusText: string, headers: HeaderList, hints: number): void {
    try {
      if (isRedirectStatus(status) && this.#redirect(status, headers)) return;
      if (status === 101) throw socketError('bad upgrade');
      if (status === 407) throw new Error('proxy authentication required');
      const body = this.#request.method === 'HEAD' || hasNoBody(status) ? null : this.#receiveBody(hop, headers, hints);
      this.#respond(status, statusText, headers, body);
    } catch (error) {
      this.fail(fetchFailed(error));
    }
  }

  onHeldBack(): void {
    if (this.#body !== undefined) abandoned.register(this.#body, this.#incoming as Incoming);
    this.#body = undefined;
  }

  #trySend(): void {
    try {
      this.#send();
    } catch (error) {
      this.fail(fetchFailed(error));
    }
  }

  #abort(signal: AbortSignal): void {
    const reason =
      signal.reason ?? new (load('events/dom-exception').DOMException)('This operation was aborted', 'AbortError');
    const { body } = this.#request;
    if (body !== null && body.stored === undefined && !body.stream.locked) body.stream.cancel(reason).catch(() => {});
    this.#hop?.target?.onError(reason);
    this.fail(reason);
  }

  #send(): void {
    const request = this.#request;
    const { protocol } = request.url;
    if (protocol === 'http:' || protocol === 'https:') {
      const hop = new Hop(this);
      this.#hop = hop;
      hop.flow = transport(prepare(request), request.dispatcher, hop);
    } else {
      const { status, statusText, headers, body } = load('fetch/local').fetchLocally(request);
      this.#respond(status, statusText, headers, request.method === 'HEAD' ? null : body);
    }
  }

  /** Returns whether the redirect is being followed. */
  #redirect(status: number, headers: HeaderList): boolean {
    const request = this.#request;
    if (request.settings.redirect === 'error') throw new Error('unexpected redirect');
    const location = headers.get('location');
    if (request.settings.redirect === 'manual' || location === undefined) return false;
    const { MAX_REDIRECTS, redirect } = load('fetch/redirect');
    if (++this.#redirects > MAX_REDIRECTS) throw new Error('redirect count exceeded');
    const { origin } = request.url;
    redirect(request, status, location);
    this.#isCrossOrigin ||= request.url.origin !== origin;
    if (this.#isCrossOrigin && request.settings.mode === 'same-origin')
      throw new Error('request mode cannot be "same-origin"');
    // By the microtask, a short response is complete and its connection is free. Any other is given up.
    Promise.resolve().then(() => {
      if (this.#hop?.isOver === false) this.#hop.abort(socketError('closed'));
      if (this.#outcome !== undefined) this.#trySend();
    });
    return true;
  }

  #receiveBody(hop: Hop, headers: HeaderList, hints: number): Body {
    const incoming = new Incoming(hop, this.#request.signal);
    const encoding = hints & kHasEncoding ? headers.get('content-encoding') : undefined;
    hop.target = encoding
      ? load('fetch/decoding').decodeInto(incoming, encoding, (hints & kHasFraming) !== 0)
      : incoming;
    this.#incoming = incoming;
    this.#body = new Body(undefined, undefined, undefined, incoming);
    return this.#body;
  }

  #respond(status: number, statusText: string, headers: HeaderList, body: Body | null): void {
    const { url, settings } = this.#request;
    const type = this.#isCrossOrigin ? 'cors' : 'basic';
    const state: ResponseState = {
      status,
      statusText,
      headers,
      body,
      type,
      url,
      redirected: this.#redirects > 0,
      isEditable: false,
    };
    if (this.#incoming === undefined) this.#stopHearingAbort?.();
    if (settings.integrity === '') {
      this.#succeed(state);
    } else {
      load('fetch/integrity')
        .verify(state, settings.integrity)
        .then(
          (verified) => this.#succeed(verified),
          (error) => this.fail(fetchFailed(error)),
        );
    }
  }

  #succeed(state: ResponseState): void {
    this.#outcome?.resolve(responseOver(state));
    this.#outcome = undefined;
  }
}

export function fetch(input: unknown, init: RequestInit | undefined): Promise<Response> {
  const outcome = Promise.withResolvers<Response>();
  try {
    new Fetch(readRequest(input, init), outcome);
  } catch (error) {
    outcome.reject(error);
  }
  return outcome.promise;
}
