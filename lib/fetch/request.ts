import { load } from 'eddy:library';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import type { AbortSignal } from '../events/abort.ts';
import { URL } from '../url/url.ts';
import { defineUncloneable } from '../worker/transferable.ts';
import { type Body, type BodyMixin, defineBodyMixin, toBody } from './body.ts';
import type { Dispatcher } from './dispatcher.ts';
import { HeaderList, isToken } from './header-list.ts';
import { type Headers, headersOver, toHeaderList } from './headers.ts';
import { requireArguments, toByteString, toEnum, validateInit } from './idl.ts';

const CHOICES = {
  mode: ['navigate', 'same-origin', 'no-cors', 'cors'],
  credentials: ['omit', 'same-origin', 'include'],
  cache: ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'],
  redirect: ['follow', 'manual', 'error'],
  referrerPolicy: [
    '',
    'no-referrer',
    'no-referrer-when-downgrade',
    'same-origin',
    'origin',
    'strict-origin',
    'origin-when-cross-origin',
    'strict-origin-when-cross-origin',
    'unsafe-url',
  ],
  duplex: ['half'],
  priority: ['high', 'low', 'auto'],
} as const;

type Choice = keyof typeof CHOICES;
export type Settings = { [K in Choice]: (typeof CHOICES)[K][number] } & {
  referrer: string;
  integrity: string;
  keepalive: boolean;
};
export type RequestInit = { [K in keyof Settings | 'method' | 'headers' | 'body' | 'window']?: unknown } & {
  signal?: AbortSignal | null;
  dispatcher?: Dispatcher;
};

export interface RequestState {
  url: URL;
  method: string;
  headers: HeaderList;
  body: Body | null;
  signal: AbortSignal | undefined;
  dispatcher: Dispatcher | undefined;
  /** Never changed, so that most requests share the defaults. */
  settings: Readonly<Settings>;
}

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  mode: 'cors',
  credentials: 'same-origin',
  cache: 'default',
  redirect: 'follow',
  referrerPolicy: '',
  duplex: 'half',
  priority: 'auto',
  referrer: 'about:client',
  integrity: '',
  keepalive: false,
};

const NORMALIZED_METHODS = new Set(['GET', 'POST', 'PUT', 'DELETE', 'HEAD', 'OPTIONS']);
const CONTEXT = 'Request constructor';

export function parseUrl(text: string): URL {
  try {
    // Frameworks that render pages on a server give relative URLs a base this way.
    return new URL(text, Reflect.get(globalThis, kGlobalOrigin));
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${text}`, { cause });
  }
}

const kGlobalOrigin = Symbol.for('undici.globalOrigin.1');

function toMethod(given: unknown): string {
  if (NORMALIZED_METHODS.has(given as string)) return given as string;
  const method = toByteString(given);
  if (!isToken(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  const upper = method.toUpperCase();
  if (/^(?:CONNECT|TRAC[EK])$/.test(upper)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return NORMALIZED_METHODS.has(upper) ? upper : method;
}

function toReferrer(given: unknown): string {
  const text = `${given}`;
  const url = text === '' ? { href: '' } : URL.parse(text, Reflect.get(globalThis, kGlobalOrigin));
  if (url === null) throw new TypeError(`Referrer "${text}" is not a valid URL.`);
  return url.href;
}

function readSettings(base: Readonly<Settings>, init: RequestInit): Readonly<Settings> {
  const { cache, credentials, duplex, integrity, keepalive, mode, priority, redirect, referrer, referrerPolicy } = init;
  if (
    (cache ??
      credentials ??
      duplex ??
      integrity ??
      keepalive ??
      mode ??
      priority ??
      redirect ??
      referrer ??
      referrerPolicy) === undefined
  )
    return base;
  const choose = <K extends Choice>(key: K, value: unknown): Settings[K] =>
    value === undefined ? base[key] : (toEnum<string>(value, CHOICES[key], CONTEXT) as Settings[K]);
  const settings: Settings = {
    mode: choose('mode', mode),
    credentials: choose('credentials', credentials),
    cache: choose('cache', cache),
    redirect: choose('redirect', redirect),
    referrerPolicy: choose('referrerPolicy', referrerPolicy),
    duplex: choose('duplex', duplex),
    priority: choose('priority', priority),
    referrer: referrer === undefined ? base.referrer : toReferrer(referrer),
    integrity: integrity === undefined ? base.integrity : `${integrity}`,
    keepalive: keepalive === undefined ? base.keepalive : Boolean(keepalive),
  };
  if (settings.mode === 'navigate') throw new TypeError(`${CONTEXT}: invalid request mode navigate.`);
  if (settings.cache === 'only-if-cached' && settings.mode !== 'same-origin') {
    throw new TypeError("'only-if-cached' can be set only with 'same-origin' mode");
  }
  return settings;
}

function applyInit(state: RequestState, init: RequestInit): void {
  const { body, dispatcher, headers, method, signal, window } = init;
  if (window !== undefined && window !== null) throw new TypeError(`'window' option '${String(window)}' must be null`);
  state.settings = readSettings(state.settings, init);
  if (method !== undefined) state.method = toMethod(method);
  if (state.settings.mode === 'no-cors' && !/^(?:GET|HEAD|POST)$/.test(state.method)) {
    throw new TypeError(`'${state.method}' is unsupported in no-cors mode.`);
  }
  if (
    signal !== undefined &&
    signal !== null &&
    (typeof signal.aborted !== 'boolean' || typeof signal.addEventListener !== 'function')
  ) {
    throw new TypeError(`RequestInit: Expected signal ("${String(signal)}") to be an instance of AbortSignal.`);
  }
  if (signal !== undefined) state.signal = signal ?? undefined;
  if (dispatcher !== undefined) state.dispatcher = dispatcher ?? undefined;
  if (headers !== undefined) state.headers = toHeaderList(headers);
  if (body === undefined || body === null) return;
  state.body = toBody(body);
  if (state.body.type !== undefined) state.headers.setIfAbsent('content-type', state.body.type);
  if (state.body.stored !== undefined) return;
  if (state.settings.keepalive) throw new TypeError('keepalive');
  if (init.duplex === undefined) throw new TypeError('RequestInit: duplex option is required when sending a body.');
}

/** What `new Request` does, without the object: `fetch` needs only this. */
export function readRequest(input: unknown, init: RequestInit | null | undefined): RequestState {
  validateInit(init, CONTEXT);
  const original = typeof input === 'object' && input !== null ? findState(input) : undefined;
  let state: RequestState;
  if (original === undefined) {
    const url = parseUrl(`${input}`);
    if (url.username !== '' || url.password !== '') {
      throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`);
    }
    state = {
      url,
      method: 'GET',
      headers: new HeaderList(),
      body: null,
      signal: undefined,
      dispatcher: undefined,
      settings: DEFAULT_SETTINGS,
    };
  } else {
    state = { ...original, headers: original.headers.clone() };
  }
  if (init !== undefined && init !== null) applyInit(state, init);
  if (state.body === null) return state;
  if (state.method === 'GET' || state.method === 'HEAD')
    throw new TypeError('Request with GET/HEAD method cannot have body.');
  if (state.body !== original?.body) return state;
  if (state.body.isUnusable)
    throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
  state.body = state.body.handOver();
  return state;
}

const kAdopt = Symbol('adopt');
const SHOWN =
  'method url headers destination referrer referrerPolicy mode credentials cache redirect integrity keepalive isReloadNavigation isHistoryNavigation signal';

let findState: (value: object) => RequestState | undefined;

export interface Request extends BodyMixin {}

export class Request {
  readonly #state: RequestState;
  #headers: Headers | undefined = undefined;
  #signal: AbortSignal | undefined = undefined;

  static {
    findState = (value) => (#state in value ? value.#state : undefined);
    defineBodyMixin(Request.prototype, (request) => request.#state);
    const fixed = { destination: '', isReloadNavigation: false, isHistoryNavigation: false };
    for (const key of [...Object.keys(DEFAULT_SETTINGS), ...Object.keys(fixed)]) {
      function get(this: Request): unknown {
        return Reflect.get(this.#state.settings, key) ?? Reflect.get(fixed, key);
      }
      if (key !== 'priority') Object.defineProperty(Request.prototype, key, { get, configurable: true });
    }
  }

  constructor(input: unknown, init: RequestInit | RequestState | null | undefined = undefined) {
    requireArguments(arguments.length, 1, CONTEXT);
    this.#state = input === kAdopt ? (init as RequestState) : readRequest(input, init);
  }

  get method(): string {
    return this.#state.method;
  }

  get url(): string {
    return this.#state.url.href;
  }

  get headers(): Headers {
    this.#headers ??= headersOver(this.#state.headers, false);
    return this.#headers;
  }

  get signal(): AbortSignal {
    const { signal } = this.#state;
    this.#signal ??=
      signal === undefined ? load('events/abort').createSignal() : load('events/abort').followSignals([signal]);
    return this.#signal;
  }

  clone(): Request {
    const state = this.#state;
    if (state.body?.isUnusable) throw new TypeError('unusable');
    return new Request(kAdopt, { ...state, headers: state.headers.clone(), body: state.body?.clone() ?? null });
  }

  [kInspect](depth: number, options: InspectDepth): string {
    const fields = SHOWN.split(' ').map((key) => [key, Reflect.get(this, key)]);
    return inspectFields('Request', Object.fromEntries(fields), depth, options);
  }
}

webInterface(Request);
defineUncloneable(Request);
