import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import type { URL } from '../url/url.ts';
import { defineUncloneable } from '../worker/transferable.ts';
import { Body, type BodyMixin, defineBodyMixin, toBody } from './body.ts';
import { HeaderList } from './header-list.ts';
import { type Headers, headersOver, toHeaderList } from './headers.ts';
import { requireArguments, toByteString, validateInit } from './idl.ts';
import { parseUrl } from './request.ts';

interface ResponseInit {
  status?: unknown;
  statusText?: unknown;
  headers?: unknown;
}

export interface ResponseState {
  status: number;
  statusText: string;
  headers: HeaderList;
  body: Body | null;
  type: 'default' | 'basic' | 'cors' | 'error';
  url: URL | undefined;
  redirected: boolean;
  /** Whether its headers may be changed. */
  isEditable: boolean;
}

export const isRedirectStatus = (status: number): boolean =>
  (status >= 301 && status <= 303) || status === 307 || status === 308;
export const hasNoBody = (status: number): boolean =>
  status < 200 || status === 204 || status === 205 || status === 304;

export function withoutFragment({ href }: URL): string {
  const index = href.indexOf('#');
  return index < 0 ? href : href.slice(0, index);
}

/** Web IDL's `unsigned short`. */
const toStatus = (value: unknown): number => Number(value) & 0xffff;

function readResponse(body: Body | null, init: ResponseInit | null | undefined): ResponseState {
  validateInit(init, 'Response constructor');
  const [given, text] = [init?.headers, init?.statusText];
  const headers = given === undefined ? new HeaderList() : toHeaderList(given);
  const status = init?.status === undefined ? 200 : toStatus(init.status);
  const statusText = text === undefined ? '' : toByteString(text);
  if (status < 200 || status > 599)
    throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  if (statusText !== '' && /[^\t -~\x80-\xff]/.test(statusText)) throw new TypeError('Invalid statusText');
  if (body !== null && hasNoBody(status))
    throw new TypeError(`Response constructor: Invalid response status code ${status}`);
  if (body?.type !== undefined) headers.setIfAbsent('content-type', body.type);
  return { status, statusText, headers, body, type: 'default', url: undefined, redirected: false, isEditable: true };
}

const kAdopt = Symbol('adopt');
const SHOWN = 'status statusText headers body bodyUsed ok redirected type url';

export const responseOver = (state: ResponseState): Response => new Response(kAdopt, state);

export interface Response extends BodyMixin {}

export class Response {
  readonly #state: ResponseState;
  #headers: Headers | undefined = undefined;

  static {
    defineBodyMixin(Response.prototype, (response) => response.#state);
  }

  constructor(body: unknown = null, init: ResponseInit | null | undefined = undefined) {
    this.#state = body === kAdopt ? (init as ResponseState) : readResponse(body === null ? null : toBody(body), init);
  }

  static error(): Response {
    return responseOver({ ...readResponse(null, null), status: 0, type: 'error', isEditable: false });
  }

  static json(data: unknown, init: ResponseInit | undefined = undefined): Response {
    requireArguments(arguments.length, 1, 'Response.json');
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    return responseOver(readResponse(new Body(text, 'application/json'), init));
  }

  static redirect(url: unknown, status: unknown = 302): Response {
    requireArguments(arguments.length, 1, 'Response.redirect');
    const location = parseUrl(`${url}`).href;
    if (!isRedirectStatus(toStatus(status))) throw new RangeError(`Invalid status code ${status}`);
    return responseOver({ ...readResponse(null, { status, headers: { location } }), isEditable: false });
  }

  get type(): string {
    return this.#state.type;
  }

  get url(): string {
    const { url } = this.#state;
    return url === undefined ? '' : withoutFragment(url);
  }

  get redirected(): boolean {
    return this.#state.redirected;
  }

  get status(): number {
    return this.#state.status;
  }

  get ok(): boolean {
    return this.#state.status >= 200 && this.#state.status < 300;
  }

  get statusText(): string {
    return this.#state.statusText;
  }

  get headers(): Headers {
    this.#headers ??= headersOver(this.#state.headers, !this.#state.isEditable);
    return this.#headers;
  }

  clone(): Response {
    const state = this.#state;
    if (state.body?.isUnusable) throw new TypeError('Response.clone: Body has already been consumed.');
    return responseOver({ ...state, headers: state.headers.clone(), body: state.body?.clone() ?? null });
  }

  [kInspect](depth: number, options: InspectDepth): string {
    const fields = SHOWN.split(' ').map((key) => [key, Reflect.get(this, key)]);
    return inspectFields('Response', Object.fromEntries(fields), depth, options);
  }
}

webInterface(Response);
defineUncloneable(Response);
for (const key of ['error', 'json', 'redirect']) Object.defineProperty(Response, key, { enumerable: true });
