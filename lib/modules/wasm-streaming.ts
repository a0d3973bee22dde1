// `WebAssembly.compileStreaming` and `instantiateStreaming`. They compile once the whole body has come.
import { defineError, ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { Response } from '../fetch/response.ts';

declare const WebAssembly: Record<'compile' | 'instantiate', (bytes: unknown, ...rest: unknown[]) => Promise<object>>;

const ERR_WEBASSEMBLY_RESPONSE = defineError(
  'ERR_WEBASSEMBLY_RESPONSE',
  TypeError,
  (fault: string) => `WebAssembly response ${fault}`,
);

async function bytesOf(source: unknown): Promise<unknown> {
  const response = await source;
  if (!(response instanceof Response))
    throw ERR_INVALID_ARG_TYPE('source', ['Response', 'Promise resolving to Response'], response);
  const type = response.headers.get('content-type');
  if (type !== 'application/wasm') throw ERR_WEBASSEMBLY_RESPONSE(`has unsupported MIME type '${type}'`);
  if (!response.ok) throw ERR_WEBASSEMBLY_RESPONSE(`has status code ${response.status}`);
  if (response.bodyUsed) throw ERR_WEBASSEMBLY_RESPONSE('body has already been used');
  return response.arrayBuffer();
}

export async function compile(source: unknown, options: unknown[]): Promise<object> {
  return WebAssembly.compile(await bytesOf(source), ...options).catch((error: Error) => {
    throw Object.assign(error, { message: error.message.replace('.compile()', '.compileStreaming()') });
  });
}

export async function instantiate(source: unknown, rest: unknown[]): Promise<object> {
  return WebAssembly.instantiate(await bytesOf(source), ...rest);
}
