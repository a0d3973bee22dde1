import { defineError, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBoolean } from '../core/validate.ts';
import { currentId, currentResource, currentTriggerId } from './execution.ts';
import { addListener, type Listener, removeListener, startTracking } from './tracker.ts';

type HookOptions = Partial<Omit<Listener, 'owner'>>;

const ERR_ASYNC_CALLBACK = defineError('ERR_ASYNC_CALLBACK', TypeError, (name: string) => `${name} must be a function`);

class AsyncHook {
  readonly #listener: Listener;

  constructor({ init, before, after, destroy, promiseResolve, trackPromises = true }: HookOptions) {
    const callbacks = { init, before, after, destroy, promiseResolve };
    for (const [name, callback] of Object.entries(callbacks)) {
      if (callback !== undefined && typeof callback !== 'function') throw ERR_ASYNC_CALLBACK(`hook.${name}`);
    }
    validateBoolean(trackPromises, 'trackPromises');
    if (!trackPromises && promiseResolve) {
      throw ERR_INVALID_ARG_VALUE('trackPromises', trackPromises, 'must not be false when promiseResolve is enabled');
    }
    this.#listener = { owner: this, trackPromises, ...callbacks };
  }

  enable(): this {
    addListener(this.#listener);
    return this;
  }

  disable(): this {
    removeListener(this.#listener);
    return this;
  }
}

export function createHook(options: HookOptions): AsyncHook {
  return new AsyncHook(options);
}

export function executionAsyncId(): number {
  startTracking();
  return currentId();
}

export function triggerAsyncId(): number {
  startTracking();
  return currentTriggerId();
}

export function executionAsyncResource(): object {
  startTracking();
  return currentResource();
}

const RESOURCE_TYPES = `NONE DIRHANDLE DNSCHANNEL FILEHANDLE FSEVENTWRAP FSREQCALLBACK FSREQPROMISE GETADDRINFOREQWRAP
  GETNAMEINFOREQWRAP HTTP2SESSION HTTP2STREAM HTTPINCOMINGMESSAGE HTTPCLIENTREQUEST JSSTREAM MESSAGEPORT
  PIPECONNECTWRAP PIPESERVERWRAP PIPEWRAP PROCESSWRAP PROMISE QUERYWRAP SHUTDOWNWRAP SIGNALWRAP STATWATCHER
  TCPCONNECTWRAP TCPSERVERWRAP TCPWRAP TTYWRAP UDPSENDWRAP UDPWRAP WORKER WRITEWRAP ZLIB CHECKPRIMEREQUEST
  PBKDF2REQUEST KEYPAIRGENREQUEST KEYGENREQUEST ARGON2REQUEST CIPHERREQUEST DERIVEBITSREQUEST HASHREQUEST
  RANDOMBYTESREQUEST RANDOMPRIMEREQUEST SCRYPTREQUEST SIGNREQUEST TLSWRAP VERIFYREQUEST`.split(/\s+/);

export const asyncWrapProviders: Readonly<Record<string, number>> = Object.freeze(
  Object.setPrototypeOf(Object.fromEntries(RESOURCE_TYPES.map((type, index) => [type, index])), null),
);
