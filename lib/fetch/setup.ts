import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { defineLazy } from '../core/properties.ts';
import { onStart } from '../core/startup.ts';
import type { RequestInit } from './request.ts';
import type { Response } from './response.ts';

let start: typeof import('./fetch.ts').fetch | undefined;

function fetch(input: unknown, init: RequestInit | undefined = undefined): Promise<Response> {
  if (arguments.length === 0)
    return Promise.reject(new TypeError('globalThis.fetch: 1 argument required, but 0 found.'));
  start ??= load('fetch/fetch').fetch;
  return start(input, init);
}

Object.assign(globalThis, { fetch });
defineLazy(
  globalThis,
  {
    FormData: () => load('fetch/form-data').FormData,
    Headers: () => load('fetch/headers').Headers,
    Request: () => load('fetch/request').Request,
    Response: () => load('fetch/response').Response,
  },
  false,
);

onStart(() => {
  if (!hasOption('--experimental-eventsource')) return;
  defineLazy(globalThis, { EventSource: () => load('fetch/event-source').EventSource }, false);
});
