// Frameworks load this module whether or not they use it, so all but its names waits for first use.
import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import type { SecureServerOptions } from '../http2/secure-server.ts';
import type { RequestListener, ServerOptions } from '../http2/serving.ts';

function createServer(options?: ServerOptions | RequestListener, listener?: RequestListener) {
  if (typeof options === 'function') [options, listener] = [undefined, options];
  return new (load('http2/server').Http2Server)(options, listener);
}

function createSecureServer(options?: SecureServerOptions, listener?: RequestListener) {
  return new (load('http2/secure-server').Http2SecureServer)(options, listener);
}

export default defineLazy(
  { createServer, createSecureServer },
  {
    connect: () => load('http2/client').connect,
    constants: () => load('http2/constants').constants,
    getDefaultSettings: () => load('http2/settings').getDefaultSettings,
    getPackedSettings: () => load('http2/settings').getPackedSettings,
    getUnpackedSettings: () => load('http2/settings').getUnpackedSettings,
    performServerHandshake: () => load('http2/server-session').performServerHandshake,
    sensitiveHeaders: () => load('http2/headers').kSensitive,
    Http2ServerRequest: () => load('http2/request').Http2ServerRequest,
    Http2ServerResponse: () => load('http2/response').Http2ServerResponse,
  },
);
