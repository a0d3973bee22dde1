import { legacyConstructor } from '../core/legacy.ts';
import { validateObject } from '../core/validate.ts';
import {
  connectionListener,
  type HttpServerOptions,
  httpServerMethods,
  initHttpServer,
  type RequestListener,
} from '../http/server.ts';
import { Server as TlsServer, type TlsServerOptions } from '../tls/server.ts';
import type { TLSSocket } from '../tls/socket.ts';

function onHandshakeError(this: TlsServer, error: Error, socket: TLSSocket): void {
  if (!this.emit('clientError', error, socket)) socket.destroy(error);
}

export const Server = legacyConstructor(
  class Server extends TlsServer {
    static override construct(
      self: Server,
      first?: (TlsServerOptions & HttpServerOptions) | RequestListener | null,
      second?: RequestListener,
    ): void {
      const options = typeof first === 'function' ? {} : (first ?? {});
      const onRequest = typeof first === 'function' ? first : second;
      validateObject(options, 'options');
      const hasProtocols = 'ALPNProtocols' in options || 'ALPNCallback' in options;
      TlsServer.call(self, { noDelay: true, ALPNProtocols: hasProtocols ? undefined : ['http/1.1'], ...options });
      initHttpServer(self, options);
      self.on('secureConnection', connectionListener).on('tlsClientError', onHandshakeError);
      if (onRequest) self.on('request', onRequest);
    }
  },
);
Object.assign(Server.prototype, httpServerMethods);
